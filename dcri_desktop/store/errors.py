"""Tells database errors that come from the surroundings from those that are bugs."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dcri_desktop.domain.errors import Damaged, NoProject, UserError

NOT_A_PROJECT = "is not a DCRI Desktop project. Choose a .dcri file, or start a new project."
DAMAGED = "is damaged, and has been left as it is. Restore it from a backup."

_CAUSES = {
    sqlite3.SQLITE_NOTADB: NOT_A_PROJECT,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_FULL: "could not be written: the disk is full. Free some space and try again.",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again.",
    sqlite3.SQLITE_READONLY: "could not be written: it is read-only, or has been moved. "
    "Close it, and open it from a folder that you can write to.",
    sqlite3.SQLITE_CANTOPEN: "could not be opened. Check that its folder exists and that you may "
    "write there.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check the drive or the network "
    "connection and try again.",
}


def primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Raises a `UserError` about `path` for what a user can mend, and lets bugs through."""
    try:
        yield
    except sqlite3.Error as error:
        if primary_code(error) not in _CAUSES:
            raise
        cause = _CAUSES[primary_code(error)]
        kind = {DAMAGED: Damaged, NOT_A_PROJECT: NoProject}.get(cause, UserError)
        raise kind(f"“{path.name}” {cause}") from error
    except OSError as error:
        raise UserError(f"“{path.name}” could not be used: {error.strerror}.") from error


@contextmanager
def distrusting(path: Path) -> Iterator[None]:
    """Rows that were edited outside the program can fail in any way as they are read."""
    try:
        yield
    except (sqlite3.OperationalError, ValueError, TypeError, LookupError, AttributeError) as error:
        if isinstance(error, sqlite3.Error) and primary_code(error) in _CAUSES:
            raise
        raise Damaged(
            f"“{path.name}” has been changed outside DCRI Desktop, and cannot be read. It has been "
            "left as it is. Restore it from a backup."
        ) from error
