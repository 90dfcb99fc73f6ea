"""The XLSX form of a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress

if TYPE_CHECKING:
    from dcri_desktop.exports.tables import Cell, Sheet

# Excel allows 32,767 UTF-16 units in a cell, and one character can take two.
_LONGEST_CELL = 16_000
_MOST_ROWS = 1_048_575
_NARROWEST, _WIDEST = 10, 80


def write_workbook(path: Path, sheet: "Sheet", progress: Progress) -> None:
    if len(sheet.rows) > _MOST_ROWS:
        raise UserError(f"Excel holds at most {_MOST_ROWS:,} rows. Export as CSV instead.")
    # Text too long for one cell goes on in the next columns, so none is cut off.
    spans = [
        max(1, -(-max((len(str(row[column])) for row in sheet.rows), default=0) // _LONGEST_CELL))
        for column in range(len(sheet.header))
    ]
    header = [
        f"{name} (part {part + 1})" if part else name
        for name, span in zip(sheet.header, spans, strict=True)
        for part in range(span)
    ]
    try:
        with xlsxwriter.Workbook(path, {"tmpdir": path.parent}) as workbook:
            bold = workbook.add_format({"bold": True})
            results = workbook.add_worksheet("Results")
            results.freeze_panes(1, 1)
            results.autofilter(0, 0, len(sheet.rows), len(header) - 1)
            sample = [header, *(list(_spread(row, spans)) for row in sheet.rows[:200])]
            for column, cells in enumerate(zip(*sample, strict=True)):
                width = max(len(str(cell)) for cell in cells) + 3
                results.set_column(column, column, min(max(width, _NARROWEST), _WIDEST))
            _write_row(results, 0, header, bold)
            for number, row in enumerate(sheet.watched_rows(progress), start=1):
                _write_row(results, number, list(_spread(row, spans)))
            about = workbook.add_worksheet("About")
            about.set_column(0, 0, 22, bold)
            about.set_column(1, 1, _WIDEST)
            for number, fact in enumerate(sheet.about):
                _write_row(about, number, fact)
    except FileCreateError as error:
        raise error.args[0] from error  # the OSError behind it


def _spread(row: Sequence["Cell"], spans: Sequence[int]) -> Iterator["Cell"]:
    for cell, span in zip(row, spans, strict=True):
        if span == 1:
            yield cell
        else:
            for start in range(0, span * _LONGEST_CELL, _LONGEST_CELL):
                yield str(cell)[start : start + _LONGEST_CELL]


def _write_row(worksheet: Any, row: int, cells: Sequence["Cell"], style: Any = None) -> None:
    for column, cell in enumerate(cells):
        if not isinstance(cell, str):
            worksheet.write_number(row, column, cell, style)
        elif cell:
            worksheet.write_string(row, column, cell, style)
