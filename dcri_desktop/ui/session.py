"""An open project as the window sees it: commands go in, change flags come out."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QTimer, Signal

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.settings import METHODS
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.services.classification import Classifier, what_is_missing
from dcri_desktop.services.drafts import Draft, save_draft
from dcri_desktop.services.preview import Command
from dcri_desktop.services.project import Outcome, Project
from dcri_desktop.services.recurrence import Finder
from dcri_desktop.services.results import Results
from dcri_desktop.services.vectors import Vectors
from dcri_desktop.ui.preferences import Preferences
from dcri_desktop.ui.tasks import Lane, Tasks

# A draft that only learned a few more answers is kept now and then, not after every key.
_KEEP_DRAFT_AFTER_MS = 60_000
_KEEP_VECTORS_EVERY_MS = 3000


class Session(QObject):
    changed = Signal(object)  # Change
    announced = Signal(object)  # Outcome

    def __init__(
        self,
        project: Project,
        draft: Draft | None,
        vectors: Vectors,
        tasks: Tasks,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self.project = project  # the file lane's own: the window reads `state` instead
        self.path = cast(Path, project.path)
        self.tasks = tasks
        self.preferences = preferences
        self.classifier = Classifier(vectors)
        self.finder = Finder(self.classifier)
        self.results = Results.of(project.state, draft)
        self.is_fitting = False
        self.is_paused = False
        self.lacks_sentence_model = False
        self.obstacle = ""  # why there are no suggestions
        self._kept_draft = draft
        self._keeper = QTimer(self, singleShot=True, interval=_KEEP_DRAFT_AFTER_MS)
        self._keeper.timeout.connect(self._keep_draft)
        self._vector_keeper = QTimer(self, interval=_KEEP_VECTORS_EVERY_MS)
        self._vector_keeper.timeout.connect(self._keep_vectors)
        self._vector_keeper.start()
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
        draft = self.results.draft
        method = f"{METHODS[draft.method]} · " if draft else ""
        if self.is_fitting or self.tasks.is_running("vectors"):
            return f"{method}{'updating' if draft else 'Labelling'}"
        if self.is_paused:
            return f"{method}{'paused' if draft else 'Labelling paused'}"
        return f"{method}up to date" if draft else "No suggestions yet"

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

    def _start_fit(self, *, even_if_current: bool = False) -> None:
        state = self.state
        self.tasks.drop("fit")
        self.obstacle, self.is_paused = what_is_missing(state), False
        self.is_fitting = not self.obstacle and (even_if_current or self.current_draft is None)
        if self.obstacle:
            self.results = Results(state, None)
        elif self.is_fitting:
            work = partial(self.classifier.classify, state, wait_for_vectors=False)
            self.tasks.start(Lane.MODEL, work, self._fitted, self._not_fitted, topic="fit")
        else:
            self._refine()

    def _fitted(self, draft: Draft) -> None:
        before = self.results.draft
        self.is_fitting = False
        self.results = Results.of(self.state, draft)
        if before is None or before.method != draft.method:
            self._keep_draft()
        elif not self._keeper.isActive():
            self._keeper.start()
        self._refine()
        self.changed.emit(Change.SUGGESTIONS)
        if before and before.method != draft.method:
            news = f"The suggestions now come from: {METHODS[draft.method]}"
            self.announced.emit(Outcome(Change.NONE, news))

    def _refine(self) -> None:
        """Where `words` stands in for `full`, works out the sentence vectors and fits again."""
        draft = self.current_draft
        if draft is None or draft.is_final(self.state):
            self.tasks.drop("vectors")
            self.lacks_sentence_model = False
        elif not self.tasks.is_running("vectors"):
            work = partial(self.classifier.prepare_vectors, self.state)
            self.tasks.start(Lane.VECTORS, work, self._refined, self._not_refined, topic="vectors")

    def _refined(self, has_vectors: bool) -> None:
        self.lacks_sentence_model = not has_vectors
        if has_vectors:
            self._keep_vectors()
            self._start_fit(even_if_current=True)
        self.changed.emit(Change.SUGGESTIONS)

    def _not_refined(self, error: UserError | Cancelled) -> None:
        self.is_paused = True
        self.changed.emit(Change.SUGGESTIONS)

    def _keep_vectors(self) -> None:
        if unsaved := self.classifier.vectors.take_unsaved():
            # They can be worked out again, so a failure here is not worth a message.
            self.tasks.start(Lane.FILE, lambda _: self.project.keep_vectors(unsaved), _pass, _pass)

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
        self._vector_keeper.stop()
        self._keep_vectors()
        self._keep_draft()
        self.tasks.finish()
        self.project.close()


def _pass(result: object) -> None:
    pass
