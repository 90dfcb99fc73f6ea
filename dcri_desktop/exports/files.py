"""Writes any export so that it appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from dcri_desktop.domain.errors import UserError


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=".dcri-", dir=path.parent) as folder:
            yield Path(folder, "unfinished")
            Path(folder, "unfinished").replace(path)
    except OSError as error:
        raise UserError(
            f"“{path.name}” could not be written: {error.strerror}. If it is open in another "
            "program, close it there; otherwise choose another folder."
        ) from error
