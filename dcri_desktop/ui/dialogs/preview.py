"""Shows which reports a change would move, before it applies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.services.preview import Command, Preview, preview
from dcri_desktop.ui.dialogs.messages import Dialog
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.grids import CellTable
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import label
from dcri_desktop.ui.widgets.layouts import card

_TOPIC = "moves"
_HEADERS = [Cell(name) for name in ("Id", "Report", "Now", "After the change")]


class PreviewDialog(Dialog):
    """Runs `command` if the user agrees. `above` is shown over the list, for what else changes."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        command: Command,
        above: QWidget | None = None,
        ended: Callable[[bool], None] | None = None,
        known: Preview | None = None,
    ) -> None:
        super().__init__(parent, "Before you apply this", "Apply")
        self._session = session
        self.effect = label("Working out which reports would move…", wrap=True)
        self.moves = CellTable("Reports that would move")
        table = card(self.moves, margin=6)
        extras = [above] if above else []
        self.lay_out(label(title, "title", wrap=True), *extras, self.effect, table, grow=table)
        self.resize(860, 620 if above else 460)
        self.accepted.connect(lambda: session.do(command, ended))
        if known:
            self._show(known)
        else:
            work = partial(preview, session.results, session.classifier, command)
            session.tasks.start(Lane.ADVICE, work, self._show, self._show_failure, topic=_TOPIC)

    def _show(self, found: Preview) -> None:
        self.effect.setText(found.in_words())
        self.moves.when_empty = "No report would move."
        self.moves.fill(_HEADERS, len(found.moved), partial(_cell, found), stretch=[1])

    def _show_failure(self, error: UserError | Cancelled) -> None:
        self.effect.setText(str(error) or "The preview was cancelled.")

    def done(self, result: int) -> None:
        self._session.tasks.drop(_TOPIC)
        super().done(result)


def _cell(found: Preview, place: int, column: int) -> Cell:
    row = found.moved[place]
    report = found.before.state.reports[row]
    if column < 2:
        return Cell((report.key, report.title)[column])
    results = (found.before, found.after)[column - 2]
    return Cell(results.label_text(row), results.label_colour(row))
