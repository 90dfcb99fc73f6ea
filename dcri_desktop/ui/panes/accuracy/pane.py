"""How the labels settled, and how right they are where test labels can tell."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame, QWidget

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.accuracy import Accuracy, Share, measure
from dcri_desktop.services.exporting import EXAMPLE_CAVEAT
from dcri_desktop.services.results import Ints, Results, Standing
from dcri_desktop.services.search import ReportQuery, Selection
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.pane import Pane, Step
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell, class_cell, number_cell
from dcri_desktop.ui.tables.views import CellTable
from dcri_desktop.ui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Notice,
    Tile,
    button,
    card,
    column,
    holding,
    label,
    row,
    scrolling,
)
from dcri_desktop.ui.widgets.charts import CountChart, Point, ShareChart
from dcri_desktop.ui.widgets.class_sizes import ClassSizes

_MOST_ROWS_UNSCROLLED = 12
_FEWEST_TO_JUDGE = 10


def _titled(title: str, remark: str, content: QWidget) -> QFrame:
    muted = ElidedLabel(remark, "muted")
    return card(row(label(title, "heading"), muted, gap=8, grow=muted), content, grow=content)


def _pair(left: QWidget, right: QWidget) -> QWidget:
    layout = row(left, right)
    layout.setStretch(0, 2)
    layout.setStretch(1, 3)
    return holding(layout)


class AccuracyPane(Pane):
    place = Place.ACCURACY
    listens_to = Pane.listens_to | Change.TEST_LABELS

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._results = session.results
        self._accuracy: Accuracy | None = None
        self._weakest = 0
        self.notice = Notice()
        self.right = Tile("Suggestions that are right", self._open_overall)
        self.weakest = Tile("Weakest class", lambda: self._open_class(self._weakest))
        undecided = ReportQuery(standings=(Standing.UNDECIDED,))
        self.undecided = Tile("Undecided", partial(go, Place.REPORTS, undecided))
        self.by_round = ShareChart("Accuracy after each round")
        self.by_round.opened.connect(self._open_wrong_in_round)
        self.confusion = CellTable("Confusion matrix", links=True, matrix=True)
        self.confusion.setSelectionBehavior(self.confusion.SelectionBehavior.SelectItems)
        self.confusion.opened.connect(self._open_confused)
        self.per_class = CellTable("Figures for each class", links=True)
        self.per_class.opened.connect(lambda place, _: self._open_class(place))
        self.moved = CountChart("Labels changed in each round")
        self.moved.opened.connect(self._open_moved)
        self.sizes = ClassSizes(go)

        self.tested_parts = [
            _pair(
                _titled("Accuracy, round by round", "with its 95% interval", self.by_round),
                _titled("Where it goes wrong", "rows: test label · click a cell", self.confusion),
            ),
            card(self.per_class, margin=6),
        ]
        body = column(
            self.notice,
            row(self.right, self.weakest, self.undecided),
            *self.tested_parts,
            _pair(
                _titled("Labels changed in each round", "click a bar", self.moved),
                _titled("Class sizes", "", self.sizes),
            ),
            STRETCH,
        )
        self.lay_out(scrolling(body), button("Import test labels…", self._import))

    def empty_state(self) -> Step | None:
        return self.step_to_suggestions()

    def refresh(self) -> None:
        results = self._results = self.session.results
        accuracy = self._accuracy = measure(results)
        if accuracy is None:
            return
        waiting = results.count(Standing.UNDECIDED)
        self.undecided.show_figure(
            f"{waiting / len(results.labels):.0%}", f"{counted(waiting, 'report')} for a person"
        )
        self.moved.show_points(
            [
                Point(r.name, len(r.moved), f"{r.name}: {counted(len(r.moved), 'label')} changed")
                for r in accuracy.rounds[1:]
            ]
        )
        self.sizes.show_results(results)
        for table in (self.sizes, self.confusion, self.per_class):
            rows = min(max(len(results.class_ids), 4), _MOST_ROWS_UNSCROLLED)
            table.setFixedHeight(table.height_for(rows))

        is_tested = bool(len(accuracy.tested))
        for part in (*self.tested_parts, self.weakest):
            part.setVisible(is_tested)
        self.notice.say(_caveat(results, accuracy))
        if is_tested:
            self._show_tested(results, accuracy)
        else:
            self.subtitle.setText("How the labels settled")
            self.right.show_figure("Not measured", "Import test labels to measure it")

    def _show_tested(self, results: Results, accuracy: Accuracy) -> None:
        classes, overall = results.state.classes, accuracy.overall
        self.subtitle.setText(
            f"Measured on {counted(overall.total, 'test label')} that the model never saw"
        )
        self.right.show_figure(f"{overall.value:.0%}", f"95% interval: {_interval(overall)}")
        recalls = [accuracy.recall(place) for place in range(len(classes))]
        judged = [place for place, recall in enumerate(recalls) if recall.total]
        self._weakest = min(judged, key=lambda place: recalls[place].value)
        found, total = recalls[self._weakest]
        self.weakest.show_figure(classes[self._weakest].name, f"{found:,} of its {total:,} found")
        shares = [(r.name, accuracy.share(r)) for r in accuracy.rounds]
        self.by_round.show_points(
            [
                Point(name, s.value, f"{name}: {s.value:.1%} right ({_interval(s)})", s.interval)
                for name, s in shares
            ]
        )

        def confusion_cell(true: int, at: int) -> Cell:
            if at == 0:
                return class_cell(classes[true])
            count = int(accuracy.confusion[true, at - 1])
            heat = (0.2 + 0.6 * count / max(recalls[true].total, 1)) * (1 if at - 1 == true else -1)
            return number_cell(count, heat=heat) if count else Cell()

        names = [Cell(), *(class_cell(report_class, right=True) for report_class in classes)]
        self.confusion.fill(names, len(classes), confusion_cell, range(1, len(names)))
        rows = [_class_figures(results, accuracy, place) for place in range(len(classes))]
        figures = [Cell(name, right=True) for name in ("Test labels", "Precision", "Recall")]
        headers = [Cell("Class"), *figures, Cell("Remark")]
        self.per_class.fill(headers, len(rows), lambda place, at: rows[place][at], stretch=[4])

    def _import(self) -> None:
        self.flows.import_labels(for_testing=True)

    def _open(self, caption: str, rows: Ints) -> None:
        self.go(Place.REPORTS, Selection.of(caption, self._results, rows))

    def _open_overall(self) -> None:
        if self._accuracy and len(self._accuracy.tested):
            self._open(
                "Suggestions that differ from their test label", self._accuracy.rounds[-1].wrong
            )
        else:
            self._import()

    def _open_wrong_in_round(self, number: int) -> None:
        if self._accuracy:
            chosen = self._accuracy.rounds[number]
            self._open(f"Differing from their test label at “{chosen.name}”", chosen.wrong)

    def _open_moved(self, number: int) -> None:
        if self._accuracy:
            chosen = self._accuracy.rounds[number + 1]
            self._open(f"Labels that changed at “{chosen.name}”", chosen.moved)

    def _tested_as(self, place: int) -> Ints:
        tested = self._accuracy.tested if self._accuracy else np.empty(0, np.int64)
        return np.extract(self._results.test_labels[tested] == place, tested)

    def _open_class(self, place: int) -> None:
        self._open(f"Test label “{self._results.class_name(place)}”", self._tested_as(place))

    def _open_confused(self, true: int, at: int) -> None:
        if at == 0:
            self._open_class(true)
            return
        rows, name = self._tested_as(true), self._results.class_name
        caption = f"Test label “{name(true)}”, suggested “{name(at - 1)}”"
        self._open(caption, rows[self._results.suggested[rows] == at - 1])


def _interval(share: Share) -> str:
    low, high = share.interval
    return f"{low * 100:.0f}–{high:.0%}"


def _caveat(results: Results, accuracy: Accuracy) -> str:
    sentences = []
    if results.state.settings.is_example:
        sentences.append(EXAMPLE_CAVEAT)
    elif len(accuracy.tested) and len(results.state.test_labels) < len(results.labels):
        sentences.append("These figures hold for the other reports only if the test labels were")
        sentences.append("drawn at random.")
    if accuracy.left_out:
        sentences.append(
            f"Not counted: {counted(accuracy.left_out, 'confirmed report')}, which the model has "
            "learned from."
        )
    return " ".join(sentences)


def _class_figures(results: Results, accuracy: Accuracy, place: int) -> list[Cell]:
    precision, recall = accuracy.precision(place), accuracy.recall(place)
    mistakes = accuracy.confusion[place].copy()
    mistakes[place] = 0
    if recall.total < _FEWEST_TO_JUDGE:
        remark = "Too few test labels to judge"
    elif mistakes.max() >= 0.1 * recall.total:
        remark = f"Most often taken for {results.class_name(int(mistakes.argmax()))}"
    else:
        remark = ""
    return [
        class_cell(results.state.classes[place]),
        number_cell(recall.total),
        *(Cell(f"{s.value:.0%}" if s.total else "–", right=True) for s in (precision, recall)),
        Cell(remark, muted=True),
    ]
