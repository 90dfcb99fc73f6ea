"""Accuracy: claimed only from labels that the model never learned from."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.settings import EXAMPLE_CAVEAT
from dcri_desktop.services.labelling.blind_check import end_check
from dcri_desktop.services.model.accuracy import basis_in_words, scope_in_words, score
from dcri_desktop.services.model.results import Ints
from dcri_desktop.services.model.search import Selection
from dcri_desktop.ui.dialogs.blind_sample import ask_to_draw
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.dialogs.messages import confirm
from dcri_desktop.ui.navigation import Navigate, Place, QueueName
from dcri_desktop.ui.panes.accuracy.confidence import Confidence
from dcri_desktop.ui.panes.accuracy.figures import Figures
from dcri_desktop.ui.panes.accuracy.models import Models
from dcri_desktop.ui.panes.accuracy.rounds import Rounds
from dcri_desktop.ui.panes.pane import Pane
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.widgets.basics import MenuButton, Notice, button, tabs
from dcri_desktop.ui.widgets.layouts import column, holding, scrolling
from dcri_desktop.ui.widgets.steps import Step, StepCard

_TABS = ("Results", "Confidence", "Rounds and sizes", "Compare models")


class AccuracyPane(Pane):
    place = Place.ACCURACY
    listens_to = Pane.listens_to | Change.TEST_LABELS | Change.SAVED

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._results = session.results
        self.notice, self.unmeasured = Notice(), StepCard()
        self.figures = Figures(session, go, self._open)
        self.confidence = Confidence(session, self._open)
        self.rounds, self.models = Rounds(session, go, self._open), Models(session, self._open)
        self.tabs = tabs("Views of the accuracy", _TABS, self.refresh)
        self._tab_pages = QStackedWidget()
        for page in (
            scrolling(column(self.notice, self.figures)),
            scrolling(column(self.confidence)),
            self.rounds,
            self.models,
            self.unmeasured,
        ):
            self._tab_pages.addWidget(page)
        self.blind = MenuButton("Blind check", self._offer_blind_check)
        self.lay_out(
            holding(column(self.tabs, self._tab_pages, gap=10)),
            button("Import test labels…", partial(flows.import_labels, for_testing=True)),
            self.blind,
        )

    def empty_state(self) -> Step | None:
        return self.step_to_suggestions()

    def refresh(self) -> None:
        results = self._results = self.session.results
        tested, page = score(results), self.tabs.currentIndex()
        self.subtitle.setText(
            f"Measured on {basis_in_words(results)}" if len(tested.rows) else "Not measured"
        )
        self._tab_pages.setCurrentIndex(page)
        if page == 1:
            self.confidence.show_score(results, tested)
        elif page == 2:
            self.rounds.show_results(results)
        elif page == 3:
            self.models.refresh()
        elif len(tested.rows):
            caveats = [EXAMPLE_CAVEAT] if results.state.settings.is_example else []
            self.notice.say(" ".join([*caveats, *scope_in_words(results)]))
            self.figures.show_score(results, tested)
        else:
            self._tab_pages.setCurrentWidget(self.unmeasured)
            self.unmeasured.show_step(
                Step(
                    "The accuracy has not been measured",
                    "Answers given in Review cannot tell: they are the hardest reports, and the "
                    "model learns from them. Label a random sample blind to find out.",
                    "Go on with the blind check"
                    if results.state.blind_sample
                    else "Start a blind check…",
                    self._go_to_check if results.state.blind_sample else self._draw,
                )
            )

    def _open(self, caption: str, rows: Ints) -> None:
        self.go(Place.REPORTS, Selection.of(caption, self._results, rows))

    def _offer_blind_check(self) -> None:
        menu, has_sample = self.blind.menu(), bool(self.session.state.blind_sample)
        menu.addAction("Draw more reports…" if has_sample else "Draw a sample…", self._draw)
        menu.addAction("Go on labelling the sample", self._go_to_check).setEnabled(has_sample)
        menu.addAction("End the check…", self._end_check).setEnabled(has_sample)

    def _draw(self) -> None:
        ask_to_draw(self, self.session, self._go_to_check)

    def _go_to_check(self, is_drawn: bool = True) -> None:
        if is_drawn:
            self.go(Place.REVIEW, QueueName.BLIND_CHECK)

    def _end_check(self) -> None:
        confirm(
            self,
            "Its answers become confirmed labels that the model learns from. They then no longer "
            "measure the accuracy, and you can draw a fresh sample.",
            "End the blind check",
            lambda: self.session.do(lambda project, _: end_check(project)),
        )
