"""The files in folders of references and of reports."""

import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dcri_desktop.domain.errors import UserError

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx"})


def find_references(folder: Path) -> dict[str, list[Path]]:
    """Each class's files, readable or not, so that none is skipped in silence.

    An empty subfolder is a class without files.
    """
    spellings: dict[str, str] = {}
    references: dict[str, list[Path]] = {}
    with _explained(folder):
        # Asked outright, since systems differ in the error that listing a file gives.
        if not stat.S_ISDIR(folder.stat().st_mode):
            raise UserError(
                f"{folder} is not a folder. "
                "Choose a folder with a file or a subfolder for each class."
            )
        for entry in _entries(folder):
            # macOS stores an accent as a separate character; a typed label has it composed.
            name = unicodedata.normalize("NFC", entry.name if entry.is_dir() else entry.stem)
            name = spellings.setdefault(name.casefold(), name)
            references.setdefault(name, []).extend(_files(entry, set()))
    return {name: references[name] for name in sorted(references)}


def find_files(path: Path) -> list[Path]:
    """A folder's files at any depth, or the one file that `path` is."""
    with _explained(path):
        return list(_files(path, set()))


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise UserError(f"The folder {folder} was not found. Check its name.") from error
    except OSError as error:
        raise UserError(
            f"{error.filename} could not be read ({error.strerror}). "
            "Check that you have permission to open it."
        ) from error


def _entries(folder: Path) -> list[Path]:
    """Sorted by name, because paths sort differently on Windows."""
    return [
        entry
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name)
        if not entry.name.startswith((".", "~$")) and entry.name.casefold() not in _SYSTEM_NAMES
    ]


def _files(entry: Path, visited: set[Path]) -> Iterator[Path]:
    if not entry.is_dir():
        yield entry
    elif entry.resolve() not in visited:  # a link can lead back to a folder above it
        visited.add(entry.resolve())
        for child in _entries(entry):
            yield from _files(child, visited)
