"""Shows which reports a change would move, before it applies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.preview import Command, Preview, preview
from dcri_desktop.ui.dialogs.messages import Dialog
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.views import CellTable
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import card, label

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
        work = partial(preview, session.results, session.classifier, command)
        session.tasks.start(Lane.MODEL, work, self._show, self._show_failure, topic=_TOPIC)

    def _show(self, found: Preview) -> None:
        text = f"{counted(len(found.moved), 'report')} would change class. Confirmed labels stay."
        before, after = found.right_before, found.right_after
        if before.total and after.total:
            text += (
                f" Agreement with {counted(after.total, 'test label')} would go from "
                f"{before.value:.1%} to {after.value:.1%}."
            )
        self.effect.setText(text)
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
