"""Putting a whole database file in place, so that a crash leaves the old one or the new one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dcri_desktop.domain.progress import Progress
from dcri_desktop.store.connection import connect

_PAGES_AT_ONCE = 2000  # a writer waits for no more than these


@contextmanager
def building(path: Path) -> Iterator[Path]:
    """Yields a name to build under. Unless that raises, the file then becomes `path`."""
    unfinished = path.with_name(f"{path.name}.unfinished")
    _clear(unfinished)
    try:
        yield unfinished
        unfinished.replace(path)
        _sync(path.parent)
    finally:
        with suppress(OSError):
            _clear(unfinished)


def _clear(path: Path) -> None:
    # SQLite would play a killed run's journal into the next file of that name.
    for leftover in (path, path.with_name(f"{path.name}-journal")):
        leftover.unlink(missing_ok=True)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and journals its renames
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def copy_database(source: sqlite3.Connection, target: Path, progress: Progress) -> None:
    with closing(connect(target)) as copy:
        source.backup(
            copy,
            pages=_PAGES_AT_ONCE,
            progress=lambda _, left, total: progress(
                "Copying the project", 1 - left / (total or 1)
            ),
        )
