"""The audit trail, which is also the undo history."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from dcri_desktop.domain.changes import Change


class Action(StrEnum):
    CREATE = "Create"
    SETTINGS = "Settings"
    IMPORT = "Import"
    CLASS = "Class"
    REFERENCE = "Reference"
    LABEL = "Label"
    TEST_LABEL = "Test label"
    DEFER = "Defer"
    TERM = "Term"
    SAVE = "Save"
    CLASSIFY = "Classify"
    EXPORT = "Export"
    UNDO = "Undo"
    REDO = "Redo"


_CANNOT_BE_UNDONE = {Action.CREATE, Action.CLASSIFY, Action.EXPORT}


class Entry(NamedTuple):
    id: int  # 1, 2, 3, ... with no gaps
    at: str  # ISO, with the time zone
    user: str
    action: str
    summary: str
    details: str  # one line for each thing changed
    changes: Change  # the parts of the project that it wrote rows to
    target: int | None = None  # the entry that an undo or redo acts on
    content_hash: str = ""
    hash: str = ""


@dataclass(frozen=True)
class Trail:
    entries: tuple[Entry, ...] = ()
    undoable: tuple[int, ...] = ()  # entry ids, the next to undo last
    redoable: tuple[int, ...] = ()
    undone: frozenset[int] = frozenset()  # entries whose rows are not in force

    def extended(self, entries: Iterable[Entry]) -> "Trail":
        added = tuple(entries)
        undoable, redoable, undone = list(self.undoable), list(self.redoable), set(self.undone)
        for entry in added:
            if entry.action == Action.UNDO:
                redoable.append(undoable.pop())
                undone.add(redoable[-1])
            elif entry.action == Action.REDO:
                undoable.append(redoable.pop())
                undone.remove(undoable[-1])
            elif entry.action not in _CANNOT_BE_UNDONE:
                undoable.append(entry.id)
                redoable.clear()
        return Trail(self.entries + added, tuple(undoable), tuple(redoable), frozenset(undone))

    @property
    def next_id(self) -> int:
        return len(self.entries) + 1

    @property
    def to_undo(self) -> Entry | None:
        return self.entry(self.undoable[-1]) if self.undoable else None

    @property
    def to_redo(self) -> Entry | None:
        return self.entry(self.redoable[-1]) if self.redoable else None

    def entry(self, entry_id: int) -> Entry:
        return self.entries[entry_id - 1]

    def stamp(self, parts: Change) -> int:
        """The last entry in force that touched `parts`.

        Undo works from the top and a new change ends redo, so equal stamps mean equal content.
        """
        wanted = parts.value
        for entry_id in reversed(self.undoable):
            if self.entries[entry_id - 1].changes.value & wanted:
                return entry_id
        return 0
