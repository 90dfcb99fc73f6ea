"""Everything that was done to the project: who, when and what."""

from functools import partial

import numpy as np

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.periods import day_name
from dcri_desktop.domain.trail import Action, Entry, Trail
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.results import Ints
from dcri_desktop.services.search import find_entries, matching
from dcri_desktop.services.verification import verify
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.pane import Pane
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell, number_cell
from dcri_desktop.ui.tables.grids import CellTable
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import Choice, Notice, button, search_box
from dcri_desktop.ui.widgets.layouts import card, column, holding, side_by_side
from dcri_desktop.ui.widgets.prose import Prose

_HEADERS = [Cell("No.", right=True), *map(Cell, ("When", "Who", "Action", "What"))]
_LINES_SHOWN = 200


class AuditPane(Pane):
    place = Place.AUDIT
    listens_to = Change.TRAIL

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._trail = session.state.trail
        self._rows: Ints = np.empty(0, np.int64)
        self.search = self.search_box = search_box("Search the trail", self.refresh)
        self.search_box.setMaximumWidth(240)
        actions = [("All actions", None), *((action.value, action) for action in Action)]
        self.action_filter = Choice("Action", self.refresh, actions)
        self.verdict = Notice()
        self.table = CellTable("Audit trail")
        self.table.when_empty = "No entry matches."
        self.table.selection_changed.connect(self._show_selected)
        self.detail = Prose("The selected entry")
        parts = side_by_side("audit", (card(self.table, margin=6), 760), (card(self.detail), 300))
        self.lay_out(
            holding(column(self.verdict, parts, grow=parts)),
            self.search_box,
            self.action_filter,
            button("Check the trail", self._check),
        )

    def refresh(self) -> None:
        trail = self.session.state.trail
        work = partial(
            find_entries, trail.entries, self.search_box.text(), self.action_filter.value
        )
        self.session.tasks.start(Lane.VIEW, work, partial(self._show, trail), topic="trail")

    def _show(self, trail: Trail, rows: Ints) -> None:
        # The top row follows new entries; any other stays selected.
        kept = self._rows[[place for place in self.table.selected_rows() if place]]
        self.table.clearSelection()
        self._trail, self._rows = trail, rows
        self.table.fill(_HEADERS, len(rows), partial(_cell, trail, rows), stretch=[4])
        total = counted(len(trail.entries), "entry")
        self.subtitle.setText(
            total if len(rows) == len(trail.entries) else f"{len(rows):,} of {total}"
        )
        self.detail.start_over()
        self.table.select_rows(np.flatnonzero(np.isin(rows, kept)).tolist() or [0][: len(rows)])

    def _show_selected(self) -> None:
        places, page = self.table.selected_rows(), self.detail
        if not places:
            return
        entry = self._trail.entries[self._rows[places[0]]]
        page.start_over()
        page.paragraph(f"Entry {entry.id} · {entry.user} · {_when(entry)}", "muted")
        page.paragraph(entry.summary, "heading")
        if entry.id in self._trail.undone:
            page.paragraph("This has been undone.", "muted")
        lines = entry.details.splitlines()
        if len(lines) > _LINES_SHOWN:  # a long entry shows the lines that the search found
            found = matching(np.arange(len(lines)), lines.__getitem__, self.search_box.text())
            lines_shown = [lines[at] for at in found[:_LINES_SHOWN]] or lines[:_LINES_SHOWN]
        else:
            lines_shown = lines
        page.paragraph("\n".join(lines_shown))
        if hidden := len(lines) - len(lines_shown):
            page.paragraph(
                f"{counted(hidden, 'more line')}. Search for an id to see its own.", "muted"
            )
        page.paragraph(f"Hash {entry.hash}", "small", space=14)
        page.verticalScrollBar().setValue(0)

    def _check(self) -> None:
        path, entries = self.session.path, len(self.session.state.trail.entries)

        def show(breaks: list[str]) -> None:
            intact = f"The chain of {counted(entries, 'entry')} is whole, and all records match it."
            self.verdict.say("\n".join(breaks[:10]) or intact)

        self.session.tasks.start(Lane.FILE, partial(verify, path), show, topic="verify")


def _when(entry: Entry) -> str:
    return f"{day_name(entry.at)} {entry.at[11:19]} {entry.at[19:]}"


def _cell(trail: Trail, rows: Ints, place: int, column: int) -> Cell:
    entry = trail.entries[rows[place]]
    if column == 0:
        return number_cell(entry.id)._replace(muted=True)
    is_undone = entry.id in trail.undone
    summary = f"{entry.summary} (undone)" if is_undone else entry.summary
    return Cell((_when(entry), entry.user, entry.action, summary)[column - 1], muted=is_undone)
