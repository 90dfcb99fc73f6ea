"""The Help menu."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from dcri_desktop import __version__
from dcri_desktop.ui.dialogs.messages import tell

_ABOUT = (
    f"DCRI Desktop {__version__}\n\nLabels deviation reports from their SOPs, on this computer "
    "alone. Its labels are advice: your quality system stays the system of record."
)


def fill_help_menu(menu: QMenu, window: QWidget) -> None:
    menu.addAction("&About DCRI Desktop", partial(tell, window, _ABOUT))
