"""Pages under a row of tabs."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from dcri_desktop.ui.widgets.basics import STRETCH, Item, column, row


class Tabbed(QWidget):
    def __init__(self, name: str, pages: Mapping[str, QWidget], *tools: Item) -> None:
        super().__init__()
        self._names = list(pages)
        self.bar = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.bar.setAccessibleName(name)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.setCursor(Qt.CursorShape.PointingHandCursor)
        self._pages = QStackedWidget()
        for text, page in pages.items():
            self.bar.addTab(text)
            self._pages.addWidget(page)
        self.bar.currentChanged.connect(self._pages.setCurrentIndex)
        top = row(self.bar, STRETCH, *tools, gap=8)
        self.setLayout(column(top, self._pages, gap=10, grow=self._pages))

    @property
    def page(self) -> QWidget | None:
        return self._pages.currentWidget()

    def turn_to(self, page: QWidget) -> None:
        self.bar.setCurrentIndex(self._pages.indexOf(page))

    def show_count(self, page: QWidget, count: int) -> None:
        place = self._pages.indexOf(page)
        self.bar.setTabText(place, self._names[place] + (f" {count:,}" if count else ""))
