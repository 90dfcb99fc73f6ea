"""Checking that a project is as its audit trail says."""

from contextlib import closing
from pathlib import Path

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.store.project_file import ProjectFile


def verify(path: Path, progress: Progress = unwatched) -> list[str]:
    """What is wrong with the file, in plain words. It is only read, so it may be in use."""
    with closing(ProjectFile(path, holder=None)) as file:
        return file.find_breaks(progress)
