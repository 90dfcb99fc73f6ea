"""The views of trends. Each works out its figures away from the window's thread."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.paperwork import Figure, Keys
from dcri_desktop.domain.periods import Span
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.trends.series import Trends, split_in_words
from dcri_desktop.services.trends.signals import Finding, Urgency, findings_of, when_quiet
from dcri_desktop.services.trends.trend_figures import break_down, over_time, pareto
from dcri_desktop.ui.tables.cells import Cell, number_cell
from dcri_desktop.ui.tables.grids import CellTable
from dcri_desktop.ui.tables.lists import CellList
from dcri_desktop.ui.widgets.basics import Choice, ElidedLabel, button, label
from dcri_desktop.ui.widgets.figure_plots import FigureChart
from dcri_desktop.ui.widgets.layouts import card, column, holding, row, side_by_side
from dcri_desktop.ui.widgets.signal_list import SignalList

OpenReports = Callable[[str, Keys], object]
ExportChart = Callable[[FigureChart, str, str], object]
Show = Callable[[], None]
_CELL_HINT = "point at a cell for confirmed and suggested, click it for its reports"


class Page(QWidget):
    def work_out(self, trends: Trends, span: Span | None) -> Show:
        """Runs in a worker. What it returns then runs on the window's thread."""
        raise NotImplementedError


class ChartCard(QWidget):
    def __init__(self, name: str, opened: OpenReports, export: ExportChart) -> None:
        super().__init__()
        self.chart = chart = FigureChart(name, opened)
        self._title = ElidedLabel(look="heading")
        save = button(
            "Export chart…", lambda: export(chart, chart.figure.title, chart.figure.caption), "link"
        )
        self._show_all = button("", lambda: opened(self._title.text(), self._keys), "link")
        self._keys: Keys = []
        top = row(self._title, self._show_all, save, grow=self._title)
        self.setLayout(column(card(top, self.chart, grow=self.chart)))

    def show_figure(self, figure: Figure) -> None:
        self._title.setText(
            f"{figure.title}: {figure.caption}" if figure.is_pareto else figure.title
        )
        self.chart.show_figure(figure)
        self._keys = list({key for bar in figure.bars for key in bar.keys})
        self._show_all.setText(f"Show {counted(len(self._keys), 'report')}")


class OverTimePage(Page):
    def __init__(self, changed: Show, opened: OpenReports, export: ExportChart) -> None:
        super().__init__()
        self.class_id: str | None = None
        self.is_chosen = False  # until then, the page opens on the most urgent signal
        self._class_ids: list[str | None] = []
        self._changed, self._opened = changed, opened
        self.classes = CellList("Classes")
        self.classes.moved.connect(lambda: self.choose(self._class_ids[self.classes.row]))
        self.card = ChartCard("Reports over time", opened, export)
        self.signals = SignalList(self._open_finding)
        self.signals.moved.connect(
            lambda: self.choose(self.signals.findings[self.signals.row].class_id)
        )
        hint = ElidedLabel("more reports than usual · click one for its reports", "muted")
        top = row(label("Signals", "heading"), hint, gap=8, grow=hint)
        top.setContentsMargins(8, 4, 8, 0)
        below = card(top, self.signals, margin=6, gap=4)
        right = holding(column(self.card, below, grow=self.card))
        sides = (card(self.classes, margin=6), 250), (right, 800)
        self.setLayout(column(side_by_side("trends", *sides)))

    def choose(self, class_id: str | None) -> None:
        self.class_id, self.is_chosen = class_id, True
        self._changed()

    def _open_finding(self, finding: Finding) -> None:
        self._opened(finding.headline, finding.keys)

    def work_out(self, trends: Trends, span: Span | None) -> Show:
        findings, places = findings_of(trends), trends.places_in(span)
        urgency = {f.class_id: f.urgency for f in findings[::-1] if f.urgency != Urgency.EARLIER}
        wanted = self.class_id
        if not self.is_chosen and Urgency.SIGNAL in urgency.values():
            wanted = findings[0].class_id
        everything, *classes = trends.series
        classes.sort(key=lambda s: (urgency.get(s.class_id, Urgency.EARLIER), s.name.casefold()))
        listed = [everything, *classes]
        place = next((at for at, series in enumerate(listed) if series.class_id == wanted), 0)
        cells = [
            Cell(
                series.name,
                series.colour,
                bold=urgency.get(series.class_id) == Urgency.SIGNAL,
                badge=(f"{urgency[series.class_id].text} · " if series.class_id in urgency else "")
                + f"{series.counts[places].sum():,}",
            )
            for series in listed
        ]
        figure, quiet = over_time(trends, listed[place], span), when_quiet(trends)

        def show() -> None:
            self._class_ids = [series.class_id for series in listed]
            self.classes.fill(cells, place)
            self.card.show_figure(figure)
            self.signals.fit_rows(min(max(len(findings), 1), 2.5))
            if not findings or findings != self.signals.findings:
                self.signals.show_findings(findings, quiet)

        return show


class ParetoPage(ChartCard, Page):
    def work_out(self, trends: Trends, span: Span | None) -> Show:
        return partial(self.show_figure, pareto(trends, span))


class _MatrixPage(Page):
    """A row for each period or value, and a column for each class."""

    def __init__(self, name: str, opened: OpenReports) -> None:
        super().__init__()
        self.table = CellTable(name, links=True, matrix=True)
        self.table.setSelectionBehavior(self.table.SelectionBehavior.SelectItems)
        self._behind: Callable[[int, int], tuple[str, Keys]] = lambda place, series: ("", [])
        self.table.opened.connect(lambda place, at: opened(*self._behind(place, max(at - 1, 0))))

    def fill(
        self,
        trends: Trends,
        rows: int,
        cell: Callable[[int, int], Cell],
        behind: Callable[[int, int], tuple[str, Keys]],
        corner: str,
    ) -> None:
        self._behind = behind
        headers = [Cell(corner), *(Cell(s.name, s.colour, right=True) for s in trends.series)]
        self.table.fill(headers, rows, cell, stretch=range(1, len(headers)))


class CountsPage(_MatrixPage):
    def __init__(self, opened: OpenReports) -> None:
        super().__init__("Reports by period and class", opened)
        self.table.when_empty = "No report has a date."
        hint = f"▲ signal · △ above the alert limit · {_CELL_HINT}"
        self.setLayout(column(card(ElidedLabel(hint, "muted"), self.table)))

    def work_out(self, trends: Trends, span: Span | None) -> Show:
        places, series, partial_ones = (
            trends.places_in(span)[::-1],
            trends.series,
            trends.is_partial,
        )

        def cell(line: int, at: int) -> Cell:
            place = places[line]
            if at == 0:
                return Cell(trends.name_of(place) + " (partial)" * int(partial_ones[place]))
            count, limits = int(series[at - 1].counts[place]), series[at - 1].limits
            batches = trends.exposure[place]
            text = f"{count:,}"
            if trends.batches:
                text = f"{count / batches:.2f}" if batches else "–"
            split = split_in_words(count, int(series[at - 1].confirmed[place]))
            plain = Cell(text, right=True, muted=not count, detail=split)
            if limits and limits.is_signal[place]:
                return plain._replace(text=f"▲ {text}", heat=-0.7)
            if limits and limits.is_alert[place]:
                return plain._replace(text=f"△ {text}", heat=-0.3)
            return plain

        def behind(line: int, at: int) -> tuple[str, Keys]:
            rows = trends.rows_in(series[at], range(places[line], places[line] + 1))
            return f"{series[at].name} · {trends.name_of(places[line])}", trends.keys(rows)

        return partial(self.fill, trends, len(places), cell, behind, trends.unit.title())


class BreakdownPage(_MatrixPage):
    def __init__(self, changed: Show, opened: OpenReports) -> None:
        super().__init__("Reports by column and class", opened)
        self.table.when_empty = "Import reports with more columns, such as site, product or line."
        self._changed, self._column = changed, ""
        self.column = Choice("Column", self._choose)
        self.column.setMinimumWidth(220)
        hint = ElidedLabel(_CELL_HINT.capitalize(), "muted")
        top = row(label("Break down by"), self.column, hint, grow=hint)
        self.setLayout(column(card(top, self.table)))

    def offer(self, columns: tuple[str, ...]) -> None:
        self.column.offer((name, name) for name in columns)
        self._column = self.column.value or ""

    def _choose(self) -> None:
        self._column = self.column.value
        self._changed()

    def work_out(self, trends: Trends, span: Span | None) -> Show:
        found = break_down(trends, self._column, span)
        series, largest = trends.series, found.counts[:, 1:].max(initial=1)

        def cell(line: int, at: int) -> Cell:
            if at == 0:
                return Cell(found.values[line])
            count = int(found.counts[line, at - 1])
            heat = 0.8 * count / largest * (at > 1)
            split = split_in_words(count, int(found.confirmed[line, at - 1]))
            shown = number_cell(count, heat=heat)._replace(bold=at == 1, detail=split)
            return shown if count else Cell()

        def behind(line: int, at: int) -> tuple[str, Keys]:
            rows = np.extract(series[at].members[found.rows[line]], found.rows[line])
            parts = [series[at].name, f"{found.column} {found.values[line]}", span and span.text]
            return " · ".join(filter(None, parts)), trends.keys(rows)

        lines = len(found.values) if found.column else 0
        return partial(self.fill, trends, lines, cell, behind, found.column)
