"""Backs the open project up as it changes, and hands out copies of it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.services.installation import SUFFIX
from dcri_desktop.services.projects.backups import Backup, back_up
from dcri_desktop.services.projects.project import Outcome
from dcri_desktop.services.records import auditors_package
from dcri_desktop.services.records.released_model import still_labelling
from dcri_desktop.ui.dialogs.files import FilePicker
from dcri_desktop.ui.printing.pdf import pdf_of
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import Notice, button

_FIRST_AFTER_MS, _THEN_EVERY_MS = 20_000, 600_000


class Safekeeping(Notice):
    """As a notice, it says why the last backup failed."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(button("Try again", self.back_up_now, "link"))
        self._session, self._files = session, FilePicker(parent, session.preferences)
        self._backed_up_to = 0
        self.timer = QTimer(self, interval=_FIRST_AFTER_MS)
        self.timer.timeout.connect(self._back_up_if_changed)
        if not session.project.read_only_because:
            self.timer.start()

    def _back_up_if_changed(self) -> None:
        self.timer.setInterval(_THEN_EVERY_MS)
        if len(self._session.state.trail.entries) > self._backed_up_to:
            self.back_up_now(quietly=True)

    def back_up_now(self, *, quietly: bool = False) -> None:
        session = self._session

        def done(backup: Backup) -> None:
            self._backed_up_to = backup.entry
            self.say("")
            if not quietly:
                news = f"Backed up to entry {backup.entry:,}, and checked the backup"
                session.announced.emit(Outcome.nothing(news))

        def failed(error: UserError | Cancelled) -> None:
            self.say(str(error) and f"No backup was made. {error}")

        work = partial(back_up, session.path, session.project.actor.clock())
        session.tasks.start(Lane.BACKUP, work, done, failed, topic="backup")

    def save_copy(self) -> None:
        name, kinds = f"{self._session.path.stem} (copy)", {"DCRI Desktop project": SUFFIX}
        if path := self._files.to_save("Save a copy", name, kinds, may_replace=False):
            self._session.do(lambda project, progress: project.save_copy(path, progress))


def export_package(session: Session, files: FilePicker) -> None:
    name, draft = f"{session.path.with_suffix('')} for the auditor", session.official.draft
    if session.release.is_working:  # the package would wait for it, and hold up every command
        session.tasks.refused.emit(still_labelling(session.release.name))
    elif path := files.to_save("Export the auditor's package", name, {"ZIP": ".zip"}):
        session.do(lambda p, watch: auditors_package.export_package(p, draft, path, pdf_of, watch))
