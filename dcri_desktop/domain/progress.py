"""How long work reports on itself and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes the step's name and its share done, 0 to 1. Raises `Cancelled` to stop the work."""


def unwatched(step: str, share: float) -> None:
    """The `Progress` of work that nobody watches."""


def part_of(progress: Progress, step: str, number: int, total: int) -> Progress:
    """The `Progress` of part `number`, from 0, of `total` equal parts."""
    return lambda _, share: progress(step, (number + share) / total)
