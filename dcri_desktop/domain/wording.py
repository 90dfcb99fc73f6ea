"""Small helpers for the sentences that users read."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """'1 report', '1,200 reports', '2 classes', '3 entries'."""
    if number == 1:
        return f"1 {noun}"
    if noun.endswith("y"):
        return f"{number:,} {noun[:-1]}ies"
    return f"{number:,} {noun}{'es' if noun.endswith('s') else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """'“A”, “B” and 3 more'."""
    shown = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
