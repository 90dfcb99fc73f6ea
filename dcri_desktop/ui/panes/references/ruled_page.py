"""A page of text with ruled headings and boxed hints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QTextBlockFormat,
    QTextCursor,
    QTextFrameFormat,
    QTextLength,
    QTextTableCellFormat,
    QTextTableFormat,
)

from dcri_desktop.ui.theme import colours
from dcri_desktop.ui.widgets.prose import Prose


class RuledPage(Prose):
    def add_plain_link(self, text: str, look: str, link: Callable[[], object]) -> None:
        """A link in the colour of its look, since a page of blue headings would be hard to read."""
        start = self._cursor.position()
        self.add(text, look, link=link)
        written = QTextCursor(self._cursor)
        written.setPosition(start, QTextCursor.MoveMode.KeepAnchor)
        style = self._cursor.charFormat()
        style.setForeground(QColor(colours().muted if look == "muted" else colours().text))
        written.setCharFormat(style)

    def start_row(self, remark: int = 42) -> None:
        """Two cells under a rule: a heading, and a remark in that percentage of the width."""
        frame, rule = QTextTableFormat(), QTextTableCellFormat()
        frame.setBorder(0)
        frame.setCellSpacing(0)
        frame.setTopMargin(9)
        share = QTextLength.Type.PercentageLength
        frame.setWidth(QTextLength(share, 100))
        frame.setColumnWidthConstraints(
            [QTextLength(share, 100 - remark), QTextLength(share, remark)]
        )
        rule.setTopBorder(1)
        rule.setTopBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        rule.setTopBorderBrush(QColor(colours().border))
        rule.setLeftPadding(0)
        rule.setTopPadding(8)
        rule.setBottomPadding(2)
        table = self._cursor.insertTable(1, 2, frame)
        for at in range(2):
            table.cellAt(0, at).setFormat(rule)

    def move_right(self) -> None:
        self._cursor.movePosition(QTextCursor.MoveOperation.NextBlock)
        block = self._cursor.blockFormat()
        block.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._cursor.setBlockFormat(block)

    def end_row(self) -> None:
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        self._is_fresh = True

    @contextmanager
    def box(self) -> Iterator[None]:
        """What is written inside stands out like a notice."""
        frame = QTextFrameFormat()
        frame.setBackground(QColor(colours().notice))
        frame.setBorder(1)
        frame.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        frame.setBorderBrush(QColor(colours().notice_border))
        frame.setPadding(9)
        frame.setTopMargin(8)
        self._cursor.insertFrame(frame)
        self._is_fresh = True
        yield
        self.end_row()
        gap = self._cursor.blockFormat()  # Qt keeps an empty paragraph after every frame
        gap.setLineHeight(0, QTextBlockFormat.LineHeightTypes.FixedHeight.value)
        self._cursor.setBlockFormat(gap)
        self._is_fresh = False
