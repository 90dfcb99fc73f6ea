"""The list of classes, each of which takes dropped documents."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent

from dcri_desktop.ui.dialogs.files import dropped_paths
from dcri_desktop.ui.tables.views import CellList


class ClassList(CellList):
    dropped = Signal(object, int)  # the paths, and the row they fell on or -1

    def __init__(self) -> None:
        super().__init__("Classes")
        self.setAcceptDrops(True)
        self.viewport().setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if dropped_paths(event):
            under = self.indexAt(event.position().toPoint())
            if under.isValid():  # selecting it shows which class would get the files
                self.setCurrentIndex(under)
            event.acceptProposedAction()
        else:
            event.ignore()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(dropped_paths(event), self.indexAt(event.position().toPoint()).row())
        event.acceptProposedAction()
