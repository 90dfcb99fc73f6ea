"""An open project as the window sees it: commands go in, change flags come out."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QTimer, Signal

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.services.classification import Classifier, what_is_missing
from dcri_desktop.services.drafts import Draft, save_draft
from dcri_desktop.services.preview import Command
from dcri_desktop.services.project import Outcome, Project
from dcri_desktop.services.results import Results
from dcri_desktop.ui.tasks import Lane, Tasks

# A draft that only learned a few more answers is kept now and then, not after every key.
_KEEP_DRAFT_AFTER_MS = 60_000


class Session(QObject):
    changed = Signal(object)  # Change
    announced = Signal(object)  # Outcome

    def __init__(self, project: Project, draft: Draft | None, tasks: Tasks) -> None:
        super().__init__()
        self.project = project  # the file lane's own: the window reads `state` instead
        self.path = cast(Path, project.path)
        self.tasks = tasks
        self.classifier = Classifier()
        self.results = Results.of(project.state, draft)
        self.is_fitting = False
        self.is_paused = False
        self.obstacle = ""  # why there are no suggestions
        self._kept_draft = draft
        self._keeper = QTimer(self, singleShot=True, interval=_KEEP_DRAFT_AFTER_MS)
        self._keeper.timeout.connect(self._keep_draft)
        self.classify()

    @property
    def state(self) -> ProjectState:
        return self.results.state

    @property
    def current_draft(self) -> Draft | None:
        """The draft, if it has learned from everything in the project."""
        draft = self.results.draft
        return draft if draft and draft.is_current(self.state) else None

    @property
    def model_note(self) -> str:
        if self.is_fitting:
            return "Updating the suggestions"
        if self.is_paused:
            return "Labelling paused"
        return "Suggestions up to date" if self.results.draft else "No suggestions yet"

    def do(self, command: Command, ended: Callable[[bool], None] | None = None) -> None:
        """Runs a command after those before it. `ended` is told whether it went through."""

        def work(progress: Progress) -> tuple[Outcome, ProjectState]:
            return command(self.project, progress), self.project.state

        def done(result: tuple[Outcome, ProjectState]) -> None:
            self._adopt(*result)
            if ended:
                ended(True)

        def failed(error: UserError | Cancelled) -> None:
            if isinstance(error, UserError):
                self.tasks.refused.emit(str(error))
            else:
                self.announced.emit(Outcome(Change.NONE, "Cancelled. Nothing was changed"))
            if ended:
                ended(False)

        self.tasks.start(Lane.FILE, work, done, failed)

    def _adopt(self, outcome: Outcome, state: ProjectState) -> None:
        had_draft = self.results.draft
        self.results = Results.of(state, had_draft)
        changes = outcome.changes
        if changes & MODEL_INPUTS:
            self._start_fit()
        if self.results.draft is not had_draft:
            changes |= Change.SUGGESTIONS
        self.changed.emit(changes)
        if outcome.summary:
            self.announced.emit(outcome)

    def classify(self) -> None:
        self._start_fit()
        self.changed.emit(Change.SUGGESTIONS)

    def _start_fit(self) -> None:
        state = self.state
        self.tasks.drop("fit")
        self.obstacle, self.is_paused = what_is_missing(state), False
        self.is_fitting = not self.obstacle and self.current_draft is None
        if self.obstacle:
            self.results = Results(state, None)
        elif self.is_fitting:
            self.tasks.start(
                Lane.MODEL,
                lambda progress: self.classifier.classify(state, progress),
                self._fitted,
                self._not_fitted,
                topic="fit",
            )

    def _fitted(self, draft: Draft) -> None:
        is_first = self.results.draft is None
        self.is_fitting = False
        self.results = Results.of(self.state, draft)
        if is_first:
            self._keep_draft()
        elif not self._keeper.isActive():
            self._keeper.start()
        self.changed.emit(Change.SUGGESTIONS)

    def _not_fitted(self, error: UserError | Cancelled) -> None:
        self.is_fitting = False
        self.is_paused = isinstance(error, Cancelled)
        if not self.is_paused:
            self.obstacle = str(error)
            self.results = Results(self.state, None)
        self.changed.emit(Change.SUGGESTIONS)

    def _keep_draft(self) -> None:
        draft = self.current_draft
        if draft and draft is not self._kept_draft:
            self._kept_draft = draft
            self.do(lambda project, _: Outcome(save_draft(project, draft).changes, ""))

    def close(self) -> None:
        self._keeper.stop()
        self._keep_draft()
        self.tasks.finish()
        self.project.close()
