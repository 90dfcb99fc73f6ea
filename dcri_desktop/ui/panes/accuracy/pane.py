"""Accuracy: claimed only from labels that the model never learned from."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.accuracy import Score, score
from dcri_desktop.services.blind_check import end_check
from dcri_desktop.services.exporting import EXAMPLE_CAVEAT
from dcri_desktop.services.results import Ints, Results
from dcri_desktop.services.search import Selection
from dcri_desktop.ui.dialogs.blind_sample import ask_to_draw
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.dialogs.messages import confirm
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.accuracy.confidence import Confidence
from dcri_desktop.ui.panes.accuracy.figures import Figures
from dcri_desktop.ui.panes.accuracy.models import Models
from dcri_desktop.ui.panes.accuracy.rounds import Rounds
from dcri_desktop.ui.panes.pane import Pane, Step, StepCard
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.widgets.basics import (
    MenuButton,
    Notice,
    button,
    column,
    holding,
    scrolling,
    tabs,
)
from dcri_desktop.ui.widgets.report_reader import readable_date

_TABS = ("Results", "Confidence", "Rounds and sizes", "Compare models")
_MARGINS = (0.10, 0.05, 0.03, 0.02)


class AccuracyPane(Pane):
    place = Place.ACCURACY
    listens_to = Pane.listens_to | Change.TEST_LABELS | Change.SAVED

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._results = session.results
        self.notice, self.unmeasured = Notice(), StepCard()
        self.figures = Figures(session, go, self._open)
        self.confidence = Confidence(session, self._open)
        self.rounds, self.models = Rounds(go, self._open), Models(session, self._open)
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
        is_blind = tested.rows is results.blind_rows
        source = "drawn at random and labelled blind" if is_blind else "with imported test labels"
        measured = f"Measured on {counted(len(tested.rows), 'report')} {source}"
        self.subtitle.setText(measured if len(tested.rows) else "Not measured")
        self._tab_pages.setCurrentIndex(page)
        if page == 1:
            self.confidence.show_score(results, tested)
        elif page == 2:
            self.rounds.show_results(results)
        elif page == 3:
            self.models.refresh()
        elif len(tested.rows):
            self.notice.say(" ".join(_scope(results, tested, is_blind=is_blind)))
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
            self.go(Place.REVIEW, "Blind check")

    def _end_check(self) -> None:
        confirm(
            self,
            "Its answers become confirmed labels that the model learns from. They then no longer "
            "measure the accuracy, and you can draw a fresh sample.",
            "End the blind check",
            lambda: self.session.do(lambda project, _: end_check(project)),
        )


def _scope(results: Results, tested: Score, *, is_blind: bool) -> list[str]:
    """Which reports the figures speak for."""
    state = results.state
    sentences = [EXAMPLE_CAVEAT] if state.settings.is_example else []
    if is_blind:
        first = next(iter(state.blind_sample.values()))
        sentences.append(
            f"The sample speaks for the {counted(first.population or 0, 'report')} that were "
            f"unconfirmed on {readable_date(state.trail.entry(first.entry).at)}, not for later "
            "imports."
        )
        if waiting := len(state.blind_sample) - len(tested.rows):
            sentences.append(f"{waiting:,} of it still to be labelled.")
        for margin in [m for m in _MARGINS if tested.overall.more_for(m)][:2]:
            sentences.append(
                f"±{margin * 100:.0f} points needs about {tested.overall.more_for(margin):,} more "
                "checks."
            )
    else:
        if len(state.test_labels) < len(state.reports):
            sentences.append(
                "These figures hold for other reports only if the test labels were drawn at random."
            )
        if left_out := len(state.test_labels) - len(tested.rows):
            sentences.append(
                f"Not counted: {counted(left_out, 'report')} that a person has since labelled."
            )
    return sentences
