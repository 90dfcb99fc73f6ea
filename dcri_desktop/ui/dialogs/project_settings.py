"""A project's language and method."""

from PySide6.QtWidgets import QFormLayout, QWidget

from dcri_desktop.domain.settings import LANGUAGES, METHODS
from dcri_desktop.services.settings import change_settings
from dcri_desktop.ui.dialogs.messages import Dialog
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.widgets.basics import Choice, label


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Project settings", "Apply")
        self._session = session
        settings = session.state.settings
        self.language = Choice("Language", options=((name.title(), name) for name in LANGUAGES))
        self.language.show_value(settings.language)
        self.method = Choice("Method", options=((text, name) for name, text in METHODS.items()))
        self.method.show_value(settings.method)
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        form.addRow("Language of the reports", self.language)
        form.addRow(label("Advanced", "heading"))
        form.addRow("Method", self.method)
        remark = "Suggestions are worked out again. Confirmed labels stay as they are."
        self.lay_out(form, label(remark, "muted", wrap=True))
        self.setMinimumWidth(460)
        self.accepted.connect(self._apply)

    def _apply(self) -> None:
        values = {"language": self.language.value, "method": self.method.value}
        self._session.do(lambda project, _: change_settings(project, **values))
