"""The preview of a table, with its columns open to correction, before it is imported."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QSpinBox, QWidget

from dcri_desktop.domain.errors import Cancelled, UserError
from dcri_desktop.domain.imports import TableOptions
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.reading import Layout, Table, find_label_layout, find_layout, read_table
from dcri_desktop.ui.dialogs.messages import Dialog
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.tables.views import CellTable
from dcri_desktop.ui.tasks import Lane, Tasks
from dcri_desktop.ui.widgets.basics import Choice, ElidedLabel, Notice, card, holding, row

_TOPIC = "preview"
_DATE_ORDERS = [("Work it out", None), ("Day first: 31/12", "dmy"), ("Month first: 12/31", "mdy")]
_PURPOSES = [("Confirmed: learn from them", False), ("For testing: keep them apart", True)]

Chosen = Callable[[Table, TableOptions, bool], None]
"""Takes the table, its settled options, and whether its labels are for testing."""


class TableImportDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        path: Path,
        chosen: Chosen,
        *,
        labels_only: bool = False,
        for_testing: bool = False,
    ) -> None:
        super().__init__(parent, "Import labels" if labels_only else "Import reports", "Import")
        self._tasks, self._path, self._chosen, self._labels_only = tasks, path, chosen, labels_only
        self._said = TableOptions()  # by the user; the rest is inferred again after each change
        self._found: tuple[Table, Layout] | None = None
        self._table: Table | None = None

        self.sheet = Choice("Sheet", lambda: self._start_over(sheet=self.sheet.value))
        self.header_row = QSpinBox()
        self.header_row.setSpecialValueText("No header")
        self.header_row.setKeyboardTracking(False)
        self.header_row.valueChanged.connect(
            lambda number: self._start_over(sheet=self._said.sheet, header_row=number)
        )
        self.id_column = self._choice("Id column", "id_column")
        self.date_column = self._choice("Date column", "date_column")
        self.date_order = self._choice("Order of day and month", "date_order")
        self.date_order.offer(_DATE_ORDERS)
        self.label_column = self._choice("Label column", "label_column")
        self.purpose = Choice("What the labels are for", options=_PURPOSES)
        self.purpose.show_value(for_testing)
        self.text_columns = QListWidget()
        self.text_columns.setProperty("look", "field")
        self.text_columns.setAccessibleName("Text columns")
        self.text_columns.itemChanged.connect(self._take_text_columns)

        self._form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields: dict[str, QWidget] = {
            "Sheet": self.sheet,
            "Header row": self.header_row,
            "Id": self.id_column,
            "Text": self.text_columns,
            "Date": self.date_column,
            "Date order": self.date_order,
            "Label": self.label_column,
            "Labels are": self.purpose,
        }
        for caption, field in fields.items():
            self._form.addRow(caption, field)
        for field in (self.text_columns, self.date_column, self.date_order):
            self._form.setRowVisible(field, not labels_only)
        self._form.setRowVisible(self.sheet, False)
        form = holding(self._form)
        form.setFixedWidth(330)

        self.preview = CellTable("Preview")
        self.preview.when_empty = "Reading the file…"
        self.question = Notice()
        preview = card(self.preview, margin=6)
        middle = row(form, preview, gap=18, grow=preview)
        self.lay_out(ElidedLabel(path.name, "title"), self.question, middle, grow=middle)
        self.resize(1060, 560)
        self._look()

    def _choice(self, name: str, option: str) -> Choice:
        choice: Choice = Choice(name, lambda: self._change(**{option: choice.value}))
        return choice

    def _start_over(self, **options: Any) -> None:
        """Another sheet or header has other columns, so earlier choices no longer apply."""
        if options["sheet"] != self._said.sheet:
            self._table = None
        self._said = TableOptions(**options)
        self._look()

    def _change(self, **options: Any) -> None:
        self._said = replace(self._said, **options)
        self._look()

    def _take_text_columns(self) -> None:
        items = [self.text_columns.item(at) for at in range(self.text_columns.count())]
        ticked = [item for item in items if item.checkState() == Qt.CheckState.Checked]
        self._change(text_columns=tuple(item.text() for item in ticked))

    def _look(self) -> None:
        self.go_ahead.setEnabled(False)
        path, known, said = self._path, self._table, self._said
        find = find_label_layout if self._labels_only else find_layout

        def work(progress: Any) -> tuple[Table, Layout]:
            table = known or read_table(path, said.sheet, progress)
            return table, find(table, said)

        self._tasks.start(Lane.VIEW, work, self._show, self._show_failure, topic=_TOPIC)

    def _show_failure(self, error: UserError | Cancelled) -> None:
        self.question.say(str(error) or "Reading was cancelled.")
        self.preview.when_empty = "Nothing to show."
        self.preview.viewport().update()

    def _show(self, found: tuple[Table, Layout]) -> None:
        table, layout = self._found = found
        options, self._table = layout.options, table
        self._form.setRowVisible(self.sheet, len(table.sheet_names) > 1)
        self.sheet.offer((name, name) for name in table.sheet_names)
        self.sheet.show_value(table.sheet)
        with QSignalBlocker(self.header_row):
            self.header_row.setMaximum(len(table.rows))
            self.header_row.setValue(options.header_row or 0)
        for choice, without, value in [
            (self.id_column, "None" if self._labels_only else "None: make ids", options.id_column),
            (self.date_column, "None", options.date_column),
            (self.label_column, "None", options.label_column),
        ]:
            choice.offer([(without, ""), *((name, name) for name in layout.columns)])
            choice.show_value(value)
        self.date_order.show_value(options.date_order)
        self.date_order.setEnabled(bool(options.date_column))
        self.purpose.setEnabled(bool(options.label_column))
        self._show_text_columns(layout)

        roles = dict.fromkeys(options.text_columns or (), "Text")
        roles |= {options.id_column or "": "Id", options.date_column or "": "Date"}
        roles |= {options.label_column or "": "Label"}
        headers = [
            Cell(f"{roles[name]}: {name}", heat=0.3) if name in roles else Cell(name, muted=True)
            for name in layout.columns
        ]
        self.preview.when_empty = "There are no rows under this header."
        cell = partial(_cell, table, layout, set(roles))
        self.preview.fill([Cell("Row", right=True), *headers], len(layout.data_rows), cell)
        self.question.say(str(layout.question or ""))
        self.go_ahead.setText(f"Import {counted(len(layout.data_rows), 'row')}")
        self.go_ahead.setEnabled(bool(layout.data_rows) and layout.question is None)

    def _show_text_columns(self, layout: Layout) -> None:
        ticks = self.text_columns
        with QSignalBlocker(ticks):
            if tuple(ticks.item(at).text() for at in range(ticks.count())) != layout.columns:
                ticks.clear()
                for name in layout.columns:
                    QListWidgetItem(name, ticks)
            for at, name in enumerate(layout.columns):
                is_text = name in (layout.options.text_columns or ())
                ticks.item(at).setCheckState(
                    Qt.CheckState.Checked if is_text else Qt.CheckState.Unchecked
                )

    def done(self, result: int) -> None:
        self._tasks.drop(_TOPIC)
        if result and self._found:
            table, layout = self._found
            self._chosen(table, layout.options, self.purpose.value)
        self._found = self._table = None
        super().done(result)


def _cell(table: Table, layout: Layout, used: set[str], place: int, column: int) -> Cell:
    index = layout.data_rows[place]
    if column == 0:
        return Cell(str(index + 1), right=True, muted=True)
    cells = table.rows[index]
    text = cells[column - 1] if column <= len(cells) else ""
    return Cell(text, muted=layout.columns[column - 1] not in used)
