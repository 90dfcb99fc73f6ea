"""An open project, and the one way to change it."""

import getpass
import platform
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.records import Setting
from dcri_desktop.domain.settings import Settings
from dcri_desktop.domain.state import ProjectState, Revision
from dcri_desktop.domain.trail import Action, Entry, Trail
from dcri_desktop.store.project_file import ProjectFile

SUFFIX = ".dcri"
_NO_RECORDS = Revision()


@dataclass(frozen=True)
class Actor:
    """Who acts, and by which clock."""

    user: str
    clock: Callable[[], datetime] = lambda: datetime.now().astimezone()

    @staticmethod
    def of_this_computer() -> "Actor":
        return Actor(getpass.getuser())

    def entry(
        self, entry_id: int, action: Action, summary: str, details: Iterable[str], changes: Change
    ) -> Entry:
        at = self.clock().isoformat(timespec="seconds")
        return Entry(entry_id, at, self.user, action, summary, "\n".join(details), changes)


@dataclass(frozen=True)
class Outcome:
    """What a command did."""

    changes: Change
    summary: str
    problems: tuple[str, ...] = ()  # what it had to leave out, and why


class Project:
    """For one thread at a time. Its `state` is a snapshot that any thread may keep."""

    def __init__(self, actor: Actor, file: ProjectFile | None, state: ProjectState) -> None:
        self.actor = actor
        self.state = state
        self._file = file

    @staticmethod
    def create(path: Path, actor: Actor, settings: Settings) -> "Project":
        values = [Setting(*item) for item in asdict(settings).items()]
        details = [f"{name}: {value}" for name, value in values]
        entry = actor.entry(1, Action.CREATE, "Created the project", details, Change.SETTINGS)
        ProjectFile.create(path, entry, Revision(settings=values))
        return Project.open(path, actor)

    @staticmethod
    def open(path: Path, actor: Actor, progress: Progress = unwatched) -> "Project":
        file = ProjectFile(path, f"{actor.user} on {platform.node()}")
        try:
            return Project(actor, file, file.read_state(progress))
        except BaseException:
            file.close()
            raise

    @staticmethod
    def unsaved(actor: Actor, settings: Settings) -> "Project":
        """A project with no file, for one run of the command line."""
        return Project(actor, None, ProjectState(settings))

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def read_only_because(self) -> str:
        return self._file.read_only_because if self._file else ""

    def close(self) -> None:
        if self._file:
            self._file.close()

    def commit(
        self,
        action: Action,
        summary: str,
        details: Iterable[str] = (),
        revision: Revision = _NO_RECORDS,
        cache: Mapping[str, bytes] | None = None,
        progress: Progress = unwatched,
    ) -> Outcome:
        """Stores the records and their audit entry together, or neither."""
        trail = self.state.trail
        entry = self.actor.entry(trail.next_id, action, summary, details, revision.changes)
        if self._file:
            entry = self._file.append(entry, revision, cache, progress)
        self.state = replace(self.state.applied(revision), trail=trail.extended([entry]))
        return Outcome(entry.changes | Change.TRAIL, summary)

    def record_export(self, summary: str, details: Iterable[str] = ()) -> Outcome:
        """Someone who may only read can still export, but leaves no entry."""
        if self.read_only_because:
            return Outcome(Change.NONE, summary)
        return self.commit(Action.EXPORT, summary, details)

    def undo(self) -> Outcome:
        return self._act_on(self.state.trail.to_undo, Action.UNDO, "Undid")

    def redo(self) -> Outcome:
        return self._act_on(self.state.trail.to_redo, Action.REDO, "Redid")

    def _act_on(self, target: Entry | None, action: Action, verb: str) -> Outcome:
        if target is None or self._file is None:
            raise UserError(f"There is nothing to {action.lower()}.")
        trail: Trail = self.state.trail
        summary = f"{verb} entry {target.id}: {target.summary}"
        entry = self.actor.entry(trail.next_id, action, summary, [target.details], Change.NONE)
        entry = entry._replace(target=target.id)
        # Read first: if that fails, file and state still agree.
        state = self._file.reread(self.state, target.changes, trail.extended([entry]))
        self.state = replace(state, trail=trail.extended([self._file.append(entry, _NO_RECORDS)]))
        return Outcome(target.changes | Change.TRAIL, f"{verb}: {target.summary}")

    def cached(self, name: str) -> bytes | None:
        return self._file.cached(name) if self._file else None

    def original(self, sha256: str) -> bytes:
        """A file that the project keeps."""
        content = self._file.original(sha256) if self._file else None
        if content is None:
            raise UserError(
                "A file that the project should hold is missing. Check its audit trail."
            )
        return content

    def kept_vectors(self) -> dict[bytes, bytes]:
        return self._file.vectors() if self._file else {}

    def keep_vectors(self, vectors: Mapping[bytes, bytes]) -> None:
        if vectors and self._file and not self.read_only_because:
            self._file.keep_vectors(vectors)
