"""How long work reports on itself and learns that it should stop."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_AT_ONCE = 1000
_Item = TypeVar("_Item")

Progress = Callable[[str, float], None]
"""Takes the step's name and its share done, 0 to 1. Raises `Cancelled` to stop the work."""


def unwatched(step: str, share: float) -> None:
    """The `Progress` of work that nobody watches."""


def part_of(progress: Progress, step: str, number: int, total: int) -> Progress:
    """The `Progress` of part `number`, from 0, of `total` equal parts."""
    return lambda _, share: progress(step, (number + share) / total)


def watched(items: Sequence[_Item], progress: Progress, step: str) -> Iterator[_Item]:
    """The items, with a report after every few."""
    for start in range(0, len(items), _AT_ONCE):
        progress(step, start / len(items))
        yield from items[start : start + _AT_ONCE]
