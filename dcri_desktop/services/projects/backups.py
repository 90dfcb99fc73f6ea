"""Checked copies of a project, in a folder beside it, and the way back from one."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from dcri_desktop.domain.actor import Actor
from dcri_desktop.domain.errors import Damaged, UserError
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.trail import Action
from dcri_desktop.services.installation import SUFFIX
from dcri_desktop.services.projects.project import Project
from dcri_desktop.store.copies import building
from dcri_desktop.store.errors import explained
from dcri_desktop.store.lock import Locked, WriterLock
from dcri_desktop.store.project_file import ProjectFile

BACKUP_SUFFIX = ".dcri-backup"  # not a project's, so that nobody works on in a backup
_NAME = re.compile(r"(\d{8}T\d{6}Z) entry (\d+) of (\w{8})")
_LATEST, _DAYS, _MONTHS = 5, 7, 12


class Backup(NamedTuple):
    at: datetime
    entry: int  # the last of its trail
    origin: str  # the start of its first entry's hash, which tells projects of one name apart
    path: Path


def backup_folder(project: Path) -> Path:
    return project.with_name(f"{project.stem} backups")


def project_behind(backup: Path) -> Path:
    return backup.parent.with_name(f"{backup.parent.name.removesuffix(' backups')}{SUFFIX}")


def backups_of(project: Path) -> list[Backup]:
    """The newest first."""
    found = []
    with suppress(OSError):
        for path in backup_folder(project).glob(f"*{BACKUP_SUFFIX}"):
            if match := _NAME.fullmatch(path.stem):
                with suppress(ValueError):
                    at = datetime.fromisoformat(match[1])
                    found.append(Backup(at, int(match[2]), match[3], path))
    return sorted(found, reverse=True)


def back_up(project: Path, now: datetime, progress: Progress = unwatched) -> Backup:
    """A copy that fails its check is dropped, and then no older backup makes way for it."""
    folder, at = backup_folder(project), now.astimezone(UTC).replace(microsecond=0)
    with explained(folder), ExitStack() as held:
        latest, file = folder / "latest", held.enter_context(closing(ProjectFile(project, None)))
        folder.mkdir(exist_ok=True)
        try:
            held.callback(WriterLock(latest, "another backup").release)
        except Locked as error:
            raise UserError(f"“{folder.name}” cannot be used just now: {error}.") from error
        with building(latest) as copy:
            file.copy_to(copy, progress)
            entry, origin = _checked(copy, project.name, progress)
        name = f"{at:%Y%m%dT%H%M%SZ} entry {entry} of {origin}{BACKUP_SUFFIX}"
        made = Backup(at, entry, origin, latest.replace(folder / name))
        # One with later entries is all that is left of them, if an older file was put back.
        older = [b for b in backups_of(project) if b.origin == origin and b.entry <= entry]
        kept = _worth_keeping([made, *(backup for backup in older if backup.entry < entry)])
        for backup in {*older} - kept:
            backup.path.unlink()
    return made


def _checked(copy: Path, name: str, progress: Progress) -> tuple[int, str]:
    with closing(ProjectFile(copy, holder=None)) as file:
        if breaks := file.find_breaks(progress):
            raise Damaged(f"“{name}” does not match its audit trail. {breaks[0]}")
        entries = file.read_entries()
    return entries[-1].id, entries[0].hash[:8]


def _worth_keeping(newest_first: Sequence[Backup]) -> set[Backup]:
    kept = set(newest_first[:_LATEST])
    for period, most in (("%F", _DAYS), ("%Y-%m", _MONTHS)):
        last_of = {f"{backup.at:{period}}": backup for backup in reversed(newest_first)}
        kept |= {last_of[name] for name in sorted(last_of)[-most:]}
    return kept


def restore(backup: Path, project: Path, actor: Actor, progress: Progress = unwatched) -> Path:
    """Makes a new project beside `project`, which is left as it is."""
    names = (f"{project.stem} (restored{f' {n}' if n > 1 else ''}){SUFFIX}" for n in count(1))
    target = next(path for path in map(project.with_name, names) if not path.exists())
    with explained(target), building(target) as copy:
        with closing(ProjectFile(backup, holder=None, may_be_older=True)) as file:
            file.copy_to(copy, progress)
        with closing(Project.open(copy, actor)) as restored:
            _checked(copy, backup.name, progress)
            restored.note(Action.RESTORE, f"Restored “{project.name}” from “{backup.name}”")
    return target
