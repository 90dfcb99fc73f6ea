"""The user and the clock, which are always passed in."""

import getpass
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.trail import Action, Entry


@dataclass(frozen=True)
class Actor:
    """Who acts, and by which clock."""

    user: str
    clock: Callable[[], datetime] = lambda: datetime.now().astimezone()

    @staticmethod
    def of_this_computer() -> "Actor":
        return Actor(getpass.getuser())

    def now(self) -> str:
        return self.clock().isoformat(timespec="seconds")

    def entry(
        self, entry_id: int, action: Action, summary: str, details: Iterable[str], changes: Change
    ) -> Entry:
        return Entry(entry_id, self.now(), self.user, action, summary, "\n".join(details), changes)
