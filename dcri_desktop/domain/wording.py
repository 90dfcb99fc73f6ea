"""Small helpers for the sentences that users read."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """'1 report', '1,200 reports', '2 classes', '3 entries'."""
    if number == 1:
        return f"1 {noun}"
    if noun.endswith("y"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}{'es' if noun.endswith(('s', 'ch')) else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """'“A”, “B” and 3 more'."""
    shown = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return joined(shown)


def joined(parts: Sequence[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)
