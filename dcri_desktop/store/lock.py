"""One writer to a project at a time.

The lock is an open transaction on a small database beside the project. The operating system ends
it with the process, so it cannot go stale, and it works wherever the project's own locking does.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from dcri_desktop.store.errors import primary_code


class Locked(Exception):
    """The message says why this opener may only read."""


class WriterLock:
    def __init__(self, project: Path, holder: str) -> None:
        self._path = project.with_name(f"{project.name}.lock")
        try:
            self._connection = self._acquire_afresh(holder)
        except (sqlite3.Error, OSError) as error:
            if isinstance(error, sqlite3.Error) and primary_code(error) == sqlite3.SQLITE_BUSY:
                raise Locked(f"{self._holder()} has it open") from error
            raise Locked(f"“{self._path.name}” cannot be written beside it") from error

    def _acquire_afresh(self, holder: str) -> sqlite3.Connection:
        try:
            return self._acquire(holder)
        except sqlite3.Error as error:
            if primary_code(error) not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
        self._path.unlink()  # half written when the power went
        return self._acquire(holder)

    def _acquire(self, holder: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, timeout=0.2, isolation_level=None, check_same_thread=False
        )
        try:
            # Nothing here needs to outlive the process.
            connection.executescript(
                """PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
                CREATE TABLE IF NOT EXISTS holder (id INTEGER PRIMARY KEY, name TEXT)"""
            )
            connection.execute("REPLACE INTO holder VALUES (1, ?)", (holder,))
            connection.execute("BEGIN IMMEDIATE")  # bars writers; readers still see the name
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _holder(self) -> str:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._path, timeout=0.2)) as reader:
            for (name,) in reader.execute("SELECT name FROM holder"):
                return str(name)
        return "someone else"

    def release(self) -> None:
        self._connection.close()
        with suppress(OSError):  # a lock file left behind holds nobody up
            self._path.unlink()
