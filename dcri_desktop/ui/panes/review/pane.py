"""The least certain reports, one key each."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from dcri_desktop.domain.records import Origin, ReportClass
from dcri_desktop.services.labels import set_labels
from dcri_desktop.services.results import Standing
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.pane import Pane, Step
from dcri_desktop.ui.panes.review.chooser import KEYS, ClassChooser
from dcri_desktop.ui.panes.review.worklist import Worklist
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.views import CellList
from dcri_desktop.ui.widgets.basics import ENTER_KEYS, button, card, label, side_by_side
from dcri_desktop.ui.widgets.report_reader import ReportReader

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class ReviewPane(Pane):
    place = Place.REVIEW

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self.worklist = Worklist()
        self._saving: set[str] = set()  # answered, and on their way to the file
        self._answered: list[str] = []
        self._on_show: object = None
        self.list = CellList("Reports to review")
        self.list.moved.connect(self._follow_list)
        self.reader = ReportReader("Report under review", session, go)
        self.chooser = ClassChooser()
        self.chooser.chosen.connect(self._answer)
        for widget in (self.list, self.reader, self.chooser.finder):
            widget.installEventFilter(self)
        self.undo = button("Undo", flows.undo)
        keys = label("↑ ↓ report · ← → class · ↵ confirm", "small", wrap=True)
        body = side_by_side(
            "review",
            (card(self.list, margin=6), 250),
            (card(self.reader, margin=18), 540),
            (card(self.chooser, keys), 270),
        )
        self.lay_out(body, self.undo)

    def empty_state(self) -> Step | None:
        self.undo.setEnabled(self.session.state.trail.to_undo is not None)
        if self.session.results.draft and not len(self.session.results.review_queue):
            text = "Every report has a confirmed class."
            return Step("Nothing left to review", text, "Export…", self.flows.export_results)
        return self.step_to_suggestions()

    def take_focus(self) -> None:
        self.list.setFocus()

    def refresh(self) -> None:
        results, state = self.session.results, self.session.state

        def is_open(key: str) -> bool:
            return key in state.reports.row_of and not (key in state.labels or key in self._saving)

        while self._answered and is_open(self._answered[-1]):  # undone, or it could not be saved
            self.worklist.put_back(self._answered.pop())
        queue = (state.reports[row].key for row in results.review_queue)
        self.worklist.refill(filter(is_open, queue), filter(is_open, self.worklist.keys))
        undecided = results.count(Standing.UNDECIDED)
        self.subtitle.setText(
            f"Least certain first · {len(state.labels):,} confirmed · {undecided:,} undecided"
        )
        self._show_worklist()
        if self.focusWidget() in (None, self):
            self.list.setFocus()

    def _show_worklist(self) -> None:
        results, state = self.session.results, self.session.state
        cells = []
        for key in self.worklist.keys:
            row = state.reports.row_of[key]
            suggested = state.classes[results.suggested[row]]
            cells.append(
                Cell(state.reports[row].title, suggested.colour, lead=key, detail=suggested.name)
            )
        self.list.fill(cells, self.worklist.at)
        self._show_current()

    def _follow_list(self) -> None:
        self.worklist.at = self.list.row
        self._show_current()

    def _show_current(self) -> None:
        """A new model leaves the report on show alone, so Enter confirms what was read."""
        results, key = self.session.results, self.worklist.current
        if key is None:
            self._on_show = None
            self.reader.show_message("Saving…")
            return
        row = results.state.reports.row_of[key]
        showing = (results.state.reports[row], results.state.classes, self.palette().cacheKey())
        if showing == self._on_show:
            return
        self._on_show = showing
        evidence = self.reader.show_report(results, row)
        if evidence:
            best, second = map(results.class_name, (evidence.suggested, evidence.runner_up))
            standing = Standing(results.standing[row])
            if not evidence.support.any():
                hint = "Nothing points to a class."
            elif standing == Standing.UNDECIDED:
                hint = f"Close call between {best} and {second}."
            else:
                hint = f"{best}, with {standing.text.lower()} confidence."
            self.chooser.show_choice(results.state.classes, evidence, hint)

    def _answer(self, report_class: ReportClass) -> None:
        key = self.worklist.current
        if key is None:
            return
        # The next report appears at once, so that a quick second key can't land on this one.
        self._saving.add(key)
        self._answered.append(key)
        self.worklist.take_current()
        self.session.do(
            lambda project, _: set_labels(project, [key], [report_class.id], Origin.LEAST_CERTAIN),
            partial(self._saved, key),
        )
        self.refresh()
        self.list.setFocus()

    def _saved(self, key: str, went_through: bool) -> None:
        self._saving.discard(key)
        if not went_through and not self.is_empty:
            self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        return isinstance(event, QKeyEvent) and is_press and self._take_key(watched, event)

    def _take_key(self, watched: QObject, event: QKeyEvent) -> bool:
        chooser, key, text = self.chooser, event.key(), event.text()
        is_typing = watched is chooser.finder
        if event.modifiers() & _COMMAND_KEYS:
            return False
        sideways: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        upright: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        class_steps = upright if is_typing else sideways
        if key in class_steps:
            chooser.list.step(class_steps[key])
        elif key in upright:
            self.list.step(upright[key])
        elif key in ENTER_KEYS:
            if not event.isAutoRepeat():  # a held key would confirm reports unread
                chooser.choose_marked()
        elif key == Qt.Key.Key_Escape:
            chooser.finder.clear()
            self.list.setFocus()
        elif is_typing:
            return False
        elif key == Qt.Key.Key_Space:
            bar = self.reader.verticalScrollBar()
            bar.setValue(0 if bar.value() == bar.maximum() else bar.value() + bar.pageStep())
        elif text and text in KEYS:
            if not event.isAutoRepeat():
                chooser.choose(KEYS.index(text))
        elif text.isalpha() and chooser.has_many:
            chooser.finder.setFocus()
            chooser.finder.insert(text)
        else:
            return text.isalnum()  # or the list would jump to a report with that first letter
        return True
