"""A project's backups, and restoring one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.trail import moment_name
from dcri_desktop.services.projects.backups import Backup, backup_folder, backups_of
from dcri_desktop.ui.dialogs.messages import Dialog
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.lists import CellList
from dcri_desktop.ui.tasks import Lane, Tasks
from dcri_desktop.ui.widgets.basics import ElidedLabel, Notice, label
from dcri_desktop.ui.widgets.layouts import card

_TOPIC = "list of backups"


class BackupsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        project: Path,
        restore: Callable[[Path], object],
        damage: str = "",
    ) -> None:
        super().__init__(parent, "Restore from a backup", "Restore as a new project")
        self._backups: list[Backup] = []
        self.list, notice = CellList("Backups"), Notice()
        self.go_ahead.setEnabled(False)
        text = (
            f"The backup becomes a new project beside “{project.name}”, which stays as it is. "
            "It lacks whatever was done after the backup was made."
        )
        listing = card(self.list, margin=6)
        self.lay_out(
            label("Restore from a backup", "title"),
            notice,
            label(text, "muted", wrap=True),
            listing,
            ElidedLabel(f"They are in {backup_folder(project)}", "small"),
            grow=listing,
        )
        notice.say(damage)
        self.resize(560, 480)
        self.accepted.connect(lambda: restore(self._backups[self.list.row].path))
        self.finished.connect(partial(_stop_listing, tasks))
        tasks.start(Lane.BACKUP, lambda _: backups_of(project), self._show, topic=_TOPIC)
        self.open()

    def _show(self, backups: list[Backup]) -> None:
        self._backups = backups
        self.list.when_empty = "This project has no backups yet."
        cells = [
            Cell(moment_name(b.at.astimezone().isoformat()), badge=f"up to entry {b.entry:,}")
            for b in backups
        ]
        self.list.fill(cells, 0)
        self.go_ahead.setEnabled(bool(backups))


def _stop_listing(tasks: Tasks, result: int) -> None:
    tasks.drop(_TOPIC)
