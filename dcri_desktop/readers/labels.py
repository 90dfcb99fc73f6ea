"""A table of report ids and their classes."""

from dataclasses import replace

from dcri_desktop.domain.errors import ChoiceNeeded, UserError
from dcri_desktop.domain.imports import LabelBatch, TableOptions
from dcri_desktop.readers import names
from dcri_desktop.readers.cleaning import tidy
from dcri_desktop.readers.columns import infer_label
from dcri_desktop.readers.layout import Layout, find_layout, sample_columns
from dcri_desktop.readers.table import Table, cell_at


def read_labels(table: Table, options: TableOptions) -> LabelBatch:
    name = table.source.name
    layout = find_layout(table, replace(options, text_columns=(), date_column=""))
    if not layout.data_rows:
        return LabelBatch(table.source, {})
    id_at, label_at = _find_columns(table, layout)
    broken_rows = {problem.row for problem in table.problems}
    labels: dict[str, str] = {}
    first_row: dict[str, int] = {}
    for index in layout.data_rows:
        number, row = index + 1, table.rows[index]
        key, label = tidy(cell_at(row, id_at)), tidy(cell_at(row, label_at))
        if not label:
            continue
        # A LabelBatch carries no notes, and a mangled label would silently become a class.
        if any(map(str.strip, row[len(layout.columns) :])):
            raise UserError(
                f"Row {number} of {name} has more cells than the header. "
                f'Put quotes around any cell that contains "{table.separator}".'
            )
        if number in broken_rows and '"' in key + label:
            raise UserError(f"Row {number} of {name} has an unclosed or stray quote. Correct it.")
        if not key:
            raise UserError(f"Row {number} of {name} has a label but no id. Add the id.")
        first_row.setdefault(key, number)
        if labels.setdefault(key, label) != label:
            raise UserError(
                f'{name} gives {key} two labels: "{labels[key]}" in row {first_row[key]} and '
                f'"{label}" in row {number}. Keep one of them.'
            )
    return LabelBatch(table.source, labels)


def _find_columns(table: Table, layout: Layout) -> tuple[int, int]:
    sample = sample_columns(table, layout.columns, layout.data_rows)
    id_column = layout.options.id_column
    label_column = layout.options.label_column or infer_label(
        [column for column in sample if column.name != id_column]
    )
    if not id_column and len(sample) == 2:
        id_column = next(name for name in layout.columns if name != label_column)
        label_column = label_column or infer_label(sample[1:])

    def position(column: str | None, what: str, choice: str) -> int:
        if not column:
            raise ChoiceNeeded(
                f"It is not clear which column of {table.source.name} holds the {what}. "
                f"Its columns are: {names.listed(layout.columns)}.",
                choice,
            )
        return layout.columns.index(column)

    return position(id_column, "ids", "id_column"), position(label_column, "labels", "label_column")
