"""The classes to choose from, each with its key."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.records import ReportClass
from dcri_desktop.services.evidence import Evidence
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.views import CellList
from dcri_desktop.ui.widgets.basics import button, column, label, literal, search_box, shortened

KEYS = "123456789"


class ClassChooser(QWidget):
    """Up to nine classes keep their keys. More are ranked, and found by typing their name."""

    chosen = Signal(object)  # ReportClass

    def __init__(self) -> None:
        super().__init__()
        self._classes: tuple[ReportClass, ...] = ()
        self._evidence: Evidence | None = None
        self._offered: list[int] = []
        self.finder = search_box("Type to find a class", self._offer)
        self.list = CellList("Classes")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.when_empty = "No class has that name."
        self.list.opened.connect(self.choose)
        self.list.moved.connect(self._name_the_button)
        self.hint = label(look="muted", wrap=True)
        self.confirm = button("", self.choose_marked, "primary")
        self.confirm.setMinimumWidth(1)
        heading = label("Which class?", "heading")
        self.setLayout(column(heading, self.finder, self.list, self.hint, self.confirm, gap=8))

    @property
    def has_many(self) -> bool:
        return len(self._classes) > len(KEYS)

    def show_choice(self, classes: tuple[ReportClass, ...], evidence: Evidence, hint: str) -> None:
        self._classes, self._evidence = classes, evidence
        self.hint.setText(hint)
        self.finder.setVisible(self.has_many)
        self.finder.clear()
        self._offer()

    def _offer(self) -> None:
        evidence, typed = self._evidence, self.finder.text().casefold().split()
        if evidence is None:
            return
        names = [report_class.name.casefold() for report_class in self._classes]
        self._offered = [at for at, name in enumerate(names) if all(w in name for w in typed)]
        if self.has_many:
            start = " ".join(typed)
            self._offered.sort(
                key=lambda at: (not names[at].startswith(start), -evidence.support[at])
            )
        cells = [
            Cell(
                self._classes[place].name,
                self._classes[place].colour,
                bar=float(evidence.support[place]),
                key="" if typed else KEYS[number : number + 1],
            )
            for number, place in enumerate(self._offered)
        ]
        self.list.fill(cells, 0 if typed else self._offered.index(evidence.suggested))
        self._name_the_button()

    def _name_the_button(self) -> None:
        name = self._classes[self._offered[self.list.row]].name if self._offered else ""
        self.confirm.setText(literal(f"Confirm {shortened(name, 18)}  ↵"))
        self.confirm.setEnabled(bool(name))

    def choose(self, number: int) -> None:
        if 0 <= number < len(self._offered):
            self.chosen.emit(self._classes[self._offered[number]])

    def choose_marked(self) -> None:
        self.choose(self.list.row)
