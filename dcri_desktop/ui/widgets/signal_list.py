"""Signals in plain words."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent

from dcri_desktop.domain.changes import Change
from dcri_desktop.services.trends.signals import Finding, Urgency
from dcri_desktop.ui.findings import TREND_INPUTS, find_signals
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.lists import CellList
from dcri_desktop.ui.tables.painting import list_row_height


class SignalList(CellList):
    def __init__(self, opened: Callable[[Finding], object]) -> None:
        super().__init__("Signals")
        self.findings: list[Finding] = []
        self.opened.connect(lambda place: opened(self.findings[place]))

    def fit_rows(self, rows: float) -> None:
        height = list_row_height(self.fontMetrics().height(), detail=True, bar=False)
        self.setFixedHeight(round(rows * height) + 2)

    def show_findings(self, findings: list[Finding], quiet: str) -> None:
        self.findings, self.when_empty = findings, quiet
        cells = [
            Cell(
                finding.headline,
                finding.colour,
                bold=finding.urgency == Urgency.SIGNAL,
                muted=finding.urgency == Urgency.EARLIER,
                detail=finding.detail,
                badge=finding.urgency.text,
            )
            for finding in findings
        ]
        self.fill(cells)


class LiveSignals(SignalList):
    """Keeps itself up to date while in view. Each line leads to its chart in Trends."""

    def __init__(self, session: Session, go: Navigate) -> None:
        super().__init__(lambda finding: go(Place.TRENDS, finding))
        self._session = session
        session.changed.connect(self._note_change)

    def _note_change(self, changes: Change) -> None:
        if changes & TREND_INPUTS and self.isVisible():
            find_signals(self._session, "live signals", self.show_findings)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._note_change(TREND_INPUTS)
