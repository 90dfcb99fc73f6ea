"""An open project as the window sees it: commands go in, change flags come out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, QTimer, Signal

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.errors import Cancelled, ReasonNeeded, UserError
from dcri_desktop.domain.progress import Progress, part_of
from dcri_desktop.domain.settings import METHODS
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.services.model.classification import Classifier, what_is_missing
from dcri_desktop.services.model.drafts import Draft, save_draft
from dcri_desktop.services.model.results import Results
from dcri_desktop.services.model.vectors import Vectors
from dcri_desktop.services.people.sign_in import sign_out
from dcri_desktop.services.projects.project import Command, Outcome, Project
from dcri_desktop.services.records.released_model import record_released_labels
from dcri_desktop.services.trends.recurrence import Finder
from dcri_desktop.ui.preferences import Preferences
from dcri_desktop.ui.release_in_force import ReleaseInForce
from dcri_desktop.ui.tasks import Lane, Tasks

# A draft that only learned a few more answers is kept now and then, not after every key.
_KEEP_DRAFT_AFTER_MS = 60_000
_KEEP_VECTORS_EVERY_MS = 3000


class Session(QObject):
    changed = Signal(object)  # Change
    announced = Signal(object)  # Outcome
    reason_needed = Signal(str, object)  # the change, and what to call with a reason or with none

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
        self.release = ReleaseInForce(project, tasks, self.classifier, self._follow_release)
        self.shows_draft = False  # set for the pane in view
        self.working = self.official = Results.of(project.state, draft)
        self._is_fitting = False
        self.is_paused = False
        self.lacks_sentence_model = False
        self._obstacle = ""  # why there are no suggestions
        self._is_kept = True  # whether the file has the working draft
        self._is_cold = draft is not None  # opened, and not fitted since
        self._keeper = QTimer(self, singleShot=True, interval=_KEEP_DRAFT_AFTER_MS)
        self._keeper.timeout.connect(self._keep_draft)
        self._vector_keeper = QTimer(self, interval=_KEEP_VECTORS_EVERY_MS)
        self._vector_keeper.timeout.connect(self._keep_vectors)
        self._vector_keeper.start()
        self.classify()

    @property
    def state(self) -> ProjectState:
        return self.working.state

    @property
    def results(self) -> Results:
        """`working` has the draft's suggestions; `official` the release's, if there is one."""
        return self.working if self.shows_draft else self.official

    @contextmanager
    def showing(self, *, draft: bool) -> Iterator[None]:
        before, self.shows_draft = self.shows_draft, draft
        try:
            yield
        finally:
            self.shows_draft = before

    def _lay(self, state: ProjectState, draft: Draft | None) -> None:
        self.release.follow(state)
        self.working = Results.of(state, draft, self.release.labels)
        self.official = (
            Results.of(state, self.release.labels) if self.release.name else self.working
        )

    @property
    def _shows_release(self) -> bool:
        return bool(self.release.name) and not self.shows_draft

    @property
    def is_fitting(self) -> bool:
        return self.release.is_working if self._shows_release else self._is_fitting

    @property
    def obstacle(self) -> str:
        return self.release.obstacle if self._shows_release else self._obstacle

    @property
    def current_draft(self) -> Draft | None:
        """The draft, if it has learned from everything in the project."""
        draft = self.working.draft
        return draft if draft and draft.is_current(self.state) else None

    @property
    def model_note(self) -> str:
        draft = self.working.draft
        if self._shows_release:
            return f"Showing {self.release.name}{', labelling' * self.release.is_working}"
        method = f"{METHODS[draft.method]} · " if draft else ""
        if self.release.name:
            method = f"Showing the draft, not {self.release.name} · {method}"
        if self._is_fitting or self.tasks.is_running("vectors"):
            return f"{method}{'updating' if draft else 'Labelling'}"
        if self.is_paused:
            return f"{method}{'paused' if draft else 'Labelling paused'}"
        return f"{method}up to date" if draft else "No suggestions yet"

    def do(
        self,
        command: Command,
        ended: Callable[[bool], None] | None = None,
        refused: Callable[[str], None] | None = None,
        reason: str = "",
    ) -> None:
        """Runs a command after those before it. `ended` is told whether it went through."""
        end, after = ended or _pass, []

        def work(progress: Progress) -> Outcome:
            try:
                with self.project.because(reason):
                    return command(self.project, progress)
            finally:
                after.append(self.project.state)

        def done(outcome: Outcome) -> None:
            self._adopt(outcome, after[0])
            end(True)

        def with_reason(given: str) -> None:
            self.do(command, ended, refused, given) if given else end(False)

        def failed(error: UserError | Cancelled) -> None:
            if after[0] is not self.state:  # a wrong password leaves an entry
                self._adopt(Outcome(Change.TRAIL, ""), after[0])
            if isinstance(error, ReasonNeeded):
                self.reason_needed.emit(error.change, with_reason)
                return
            if isinstance(error, UserError):
                (refused or self.tasks.refused.emit)(str(error))
            else:
                self.announced.emit(Outcome.nothing("Cancelled. Nothing was changed"))
            end(False)

        self.tasks.start(Lane.FILE, work, done, failed)

    def _adopt(self, outcome: Outcome, state: ProjectState) -> None:
        had_drafts = self.working.draft, self.official.draft
        self._lay(state, self.working.draft)
        changes = outcome.changes
        if changes & MODEL_INPUTS & ~Change.LABELS:
            self.tasks.drop("warm up")
        if changes & MODEL_INPUTS:
            self._start_fit()
        if self.working.draft is not had_drafts[0] or self.official.draft is not had_drafts[1]:
            changes |= Change.SUGGESTIONS
        self.changed.emit(changes)
        if outcome.summary:
            self.announced.emit(outcome)

    def _follow_release(self) -> None:
        self._lay(self.state, self.working.draft)
        self.record_released_labels()
        self.changed.emit(Change.SUGGESTIONS)

    def record_released_labels(self) -> None:
        if labels := self.release.labels:
            self.do(lambda project, _: Outcome(record_released_labels(project, labels).changes, ""))

    def classify(self) -> None:
        self._start_fit()
        self.changed.emit(Change.SUGGESTIONS)

    def warm_up(self) -> None:
        """Does the part of a fit that no answer changes, while the first report is being read."""
        state, draft = self.state, self.current_draft
        if self._is_cold and draft and draft.is_final(state) and draft.method in ("full", "words"):
            self._is_cold = False

            def work(progress: Progress) -> None:
                unseen = part_of(progress, "", 0, 1)  # the status bar shows only named steps
                self.classifier.classify(state, unseen, wait_for_vectors=False)

            self.tasks.start(Lane.MODEL, work, _pass, _pass, "warm up")

    def _start_fit(self, *, even_if_current: bool = False) -> None:
        state = self.state
        self.release.try_again()
        self._lay(state, self.working.draft)
        self.tasks.drop("fit")
        self._obstacle, self.is_paused = what_is_missing(state), False
        self._is_fitting = not self._obstacle and (even_if_current or self.current_draft is None)
        if self._obstacle:
            self._lay(state, None)
        elif self._is_fitting:
            work = partial(self.classifier.classify, state, wait_for_vectors=False)
            self.tasks.start(Lane.MODEL, work, self._fitted, self._not_fitted, "fit")
        else:
            self._refine()

    def _fitted(self, draft: Draft) -> None:
        before = self.working.draft
        self._is_fitting = self._is_kept = self._is_cold = False
        self._lay(self.state, draft)
        if before is None or before.method != draft.method:
            self._keep_draft()
        elif not self._keeper.isActive():
            self._keeper.start()
        self._refine()
        self.changed.emit(Change.SUGGESTIONS)
        if before and before.method != draft.method:
            news = f"The suggestions now come from: {METHODS[draft.method]}"
            self.announced.emit(Outcome.nothing(news))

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
        self._is_fitting = False
        self.is_paused = isinstance(error, Cancelled)
        if not self.is_paused:
            self._obstacle = str(error)
            self._lay(self.state, None)
        self.changed.emit(Change.SUGGESTIONS)

    def _keep_draft(self) -> None:
        draft = self.current_draft
        if draft and not self._is_kept:
            self._is_kept = True
            self.do(lambda project, _: Outcome(save_draft(project, draft).changes, ""))

    def close(self) -> None:
        self._keeper.stop()
        self._vector_keeper.stop()
        self._keep_vectors()
        self._keep_draft()
        self.tasks.start(Lane.FILE, lambda _: sign_out(self.project), _pass, _pass)
        self.tasks.finish()
        self.project.close()


def _pass(result: object) -> None:
    pass
