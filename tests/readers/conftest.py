import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from dcri_desktop.domain.imports import TableOptions
from dcri_desktop.readers.rows.reports import read_reports
from dcri_desktop.readers.tables.formats import read_table


@pytest.fixture(scope="session")
def exports():
    return Path(__file__).parent / "files"


@pytest.fixture
def write(tmp_path):
    def write(content, name="list.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def batch_of(write):
    def batch_of(content, name="list.csv", **options):
        return read_reports(read_table(write(content, name)), TableOptions(**options))

    return batch_of


@pytest.fixture
def write_archive(tmp_path):
    def write_archive(name, members):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return tmp_path / name

    return write_archive


@pytest.fixture
def write_workbook(tmp_path):
    """Each sheet is a mapping from a cell, such as "A1", to the rows that start there."""

    def write_workbook(**sheets):
        path = tmp_path / "list.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as workbook:
            for title, blocks in sheets.items():
                sheet = workbook.add_worksheet(title)
                for corner, rows in blocks.items():
                    top, left = xlsxwriter.utility.xl_cell_to_rowcol(corner)
                    for offset, row in enumerate(rows):
                        sheet.write_row(top + offset, left, row)
        return path

    return write_workbook
