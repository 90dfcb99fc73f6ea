"""How many reports each class has, as bars that lead to them."""

from dcri_desktop.services.model.results import Results
from dcri_desktop.services.model.search import ReportQuery
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.tables.cells import Cell, class_cell, number_cell
from dcri_desktop.ui.tables.grids import CellTable

_HEADERS = [Cell("Class"), Cell(), *(Cell(name, right=True) for name in ("Reports", "Confirmed"))]


class ClassSizes(CellTable):
    def __init__(self, go: Navigate) -> None:
        super().__init__("Reports in each class", links=True)
        self._class_ids: list[str] = []
        self.opened.connect(
            lambda row, _: go(Place.REPORTS, ReportQuery(class_id=self._class_ids[row]))
        )

    def show_results(self, results: Results) -> None:
        classes = results.state.classes
        sizes = results.class_sizes()
        confirmed = results.class_sizes(confirmed_only=True)
        order = sorted(range(len(classes)), key=lambda place: -sizes[place])
        self._class_ids = [classes[place].id for place in order]
        rows = [
            (
                class_cell(classes[place]),
                Cell(dot=classes[place].colour, bar=sizes[place] / max(*sizes, 1)),
                number_cell(sizes[place]),
                number_cell(confirmed[place])._replace(muted=True),
            )
            for place in order
        ]
        self.show_rows(_HEADERS, rows, stretch=[1])
