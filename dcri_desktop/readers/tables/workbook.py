"""Excel and OpenDocument workbooks."""

import datetime
import io
from collections.abc import Iterator
from itertools import islice

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from dcri_desktop.domain.imports import Source
from dcri_desktop.domain.progress import Progress
from dcri_desktop.readers import files, limits, names
from dcri_desktop.readers.archives import open_archive
from dcri_desktop.readers.tables import sheet_cells, sheet_extent
from dcri_desktop.readers.tables.table import Table

_ROWS_AT_ONCE = 500


def read_workbook(source: Source, content: bytes, wanted: str | None, progress: Progress) -> Table:
    name = source.name
    files.refuse_encrypted_office_file(name, content)
    with files.damage_reported(name, "a spreadsheet"):
        excel = None
        if content.startswith(files.ZIP_SIGNATURE):
            archive = open_archive(name, content, limits.MAX_UNPACKED_TABLE_BYTES)
            sheet_extent.check_before_opening(name, archive, progress)
            excel = None if "content.xml" in archive.namelist() else archive
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except PasswordError as error:
            raise files.password_protected(name) from error

        def load(title: str) -> CalamineSheet:
            progress(f"Reading {name}", 0.0)
            if excel:
                sheet_extent.check_before_loading(name, excel, title, progress)
                sheet_cells.check_shared_text(name, excel, title, progress)
            return workbook.get_sheet_by_name(title, load_merged_cells=False)

        with workbook:
            sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            titles = tuple(sheet.name for sheet in sheets)
            if wanted:
                sheet = load(titles[names.position(wanted, titles, "sheet", name)])
            else:
                shown = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
                sheet = max(map(load, shown or titles), key=_likeness_to_report_list)

        limits.check_shape(name, sheet.height, sheet.width)
        rows: list[list[str]] = []
        for cells in _rows(sheet):
            rows.append(cells)
            # One pass over the row's total is quicker than one over each cell's length.
            if len("".join(cells)) > limits.MAX_CELL_CHARACTERS:
                limits.check_cells(name, len(rows), cells)
            if len(rows) % _ROWS_AT_ONCE == 0:
                progress(f"Reading {name}", len(rows) / (sheet.total_height + 1))
        if excel:
            sheet_cells.restore_leading_zeros(name, excel, sheet.name, rows, progress)
        return Table(source, titles, sheet.name, rows)


def _likeness_to_report_list(sheet: CalamineSheet) -> tuple[bool, int, int]:
    known = max(map(names.count_known, islice(_rows(sheet), 30)), default=0)
    return sheet.height > 1, min(known, 2), sheet.height * sheet.width


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    # iter_rows keeps the empty rows above the table, but not the empty columns to its left.
    margin = [""] * sheet.start[1]
    for values in sheet.iter_rows(preserve_errors=True):
        yield margin + [value if type(value) is str else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 significant digits, which hides the noise in 0.1 + 0.2.
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, CellError):
        return value.value
    return str(value)
