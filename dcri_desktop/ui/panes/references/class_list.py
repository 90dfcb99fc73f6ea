"""The list of classes under their groups, each of which takes dropped documents."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent

from dcri_desktop.domain.records import ReportClass
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.model.results import Results
from dcri_desktop.services.teaching.advice import Advice
from dcri_desktop.ui.dialogs.files import dropped_paths
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.lists import CellList


class ClassList(CellList):
    dropped = Signal(object, object)  # the paths, and the class they fell on or None
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__("Classes")
        self.setAcceptDrops(True)
        self.viewport().setAcceptDrops(True)
        self._rows: list[ReportClass | None] = []  # None under a group's name
        self._class_row = 0
        self.moved.connect(self._pass_over_groups)

    @property
    def current(self) -> ReportClass:
        chosen = self._rows[self._class_row]
        assert chosen
        return chosen

    def show_classes(self, results: Results, advice: Advice | None, wanted: str = "") -> None:
        """Selects the class that is wanted, or else a new one, or else the same as before."""
        state, sizes = results.state, results.class_sizes()
        known = {report_class.id for report_class in self._rows if report_class}
        new = [class_id for class_id in results.class_ids if class_id not in known]
        wanted = wanted or (new[0] if new else self.current.id)
        self._rows, cells, group = [], [], ""
        for report_class, size in sorted(
            zip(state.classes, sizes, strict=True), key=lambda pair: _shelf(pair[0])
        ):
            if (shelf := _shelf(report_class)[1]) != group:
                group = shelf
                self._rows.append(None)
                cells.append(Cell(group, muted=True, bold=True))
            documents = len(state.references_of(report_class.id))
            hints = len(advice.hints.get(report_class.id, ())) if advice else 0
            facts = [counted(documents, "document") if documents else "No reference yet"]
            facts += [counted(size, "report"), *[counted(hints, "hint")] * bool(hints)]
            cell = Cell(report_class.name, report_class.colour, bold=True, detail=" · ".join(facts))
            self._rows.append(report_class)
            cells.append(cell._replace(bar=size / max(*sizes, 1), muted=report_class.retired))
        row_of = {c.id: row for row, c in enumerate(self._rows) if c}
        self._class_row = row_of.get(wanted, min(row_of.values()))
        self.fill(cells, self._class_row)

    def _pass_over_groups(self) -> None:
        if self._rows[self.row]:
            self._class_row = self.row
            self.chosen.emit()
        else:
            self.step(-1 if 0 < self.row == self._class_row - 1 else 1)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if dropped_paths(event):
            under = self.indexAt(event.position().toPoint())
            if under.isValid():  # selecting it shows which class would get the files
                self.setCurrentIndex(under)
            event.acceptProposedAction()
        else:
            event.ignore()

    def dropEvent(self, event: QDropEvent) -> None:
        row = self.indexAt(event.position().toPoint()).row()
        self.dropped.emit(dropped_paths(event), self._rows[row] if row >= 0 else None)
        event.acceptProposedAction()


def _shelf(report_class: ReportClass) -> tuple[bool, str]:
    """Classes without a group come first, and retired ones last."""
    retired = report_class.retired
    return retired, "Retired" if retired else report_class.group
