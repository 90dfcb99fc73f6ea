"""The reports on offer in Review. The model may reorder them, but never under the hand."""

from collections.abc import Iterable
from itertools import chain, islice

LENGTH = 50
_HELD_AHEAD = 2  # after the current report: the eye has already moved on to them


class Worklist:
    def __init__(self) -> None:
        self.keys: list[str] = []
        self.at = 0

    @property
    def current(self) -> str | None:
        return self.keys[self.at] if self.keys else None

    def refill(self, queue: Iterable[str], is_open: Iterable[str]) -> None:
        """Keeps the top of the list while it `is_open`, and takes the rest from `queue`."""
        current, still_open = self.current, set(is_open)
        held = [key for key in self.keys[: self.at + 1 + _HELD_AHEAD] if key in still_open]
        fresh = (key for key in queue if key not in held)
        self.keys = list(islice(chain(held, fresh), max(LENGTH, len(held) + _HELD_AHEAD)))
        self._move_to(self.keys.index(current) if current in self.keys else self.at)

    def take_current(self) -> None:
        del self.keys[self.at]
        self._move_to(self.at)

    def put_back(self, key: str) -> None:
        self.keys = [other for other in self.keys if other != key]
        self.at = min(self.at, len(self.keys))
        self.keys.insert(self.at, key)

    def _move_to(self, place: int) -> None:
        self.at = max(min(place, len(self.keys) - 1), 0)
