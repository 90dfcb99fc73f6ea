"""Reading any table file. Its content decides the format, as exports are often misnamed."""

import re
from pathlib import Path

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.readers import files, limits
from dcri_desktop.readers.tables.table import Table

_JSON_SUFFIXES = frozenset({".jsonl", ".ndjson", ".json"})
_ZIPPED_SUFFIXES = frozenset({".xlsx", ".xlsm", ".ods"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".xls"}) | _ZIPPED_SUFFIXES | _JSON_SUFFIXES

_MARKUP_START = re.compile(
    r"\s*<(?:!doctype|!--|\?xml|html|head|meta|body|table|style|div|h\d|p\b)", re.IGNORECASE
)


def read_table(path: Path, sheet: str | None = None, progress: Progress = unwatched) -> Table:
    """`sheet` matters only to workbooks, so that one set of options can serve several files."""
    progress(f"Reading {path.name}", 0.0)
    source, content = files.read_file(path, limits.MAX_TABLE_BYTES)
    if content.startswith((files.ZIP_SIGNATURE, files.OLE_SIGNATURE)):
        from dcri_desktop.readers.tables.workbook import read_workbook

        return read_workbook(source, content, sheet, progress)
    if content.startswith((b"%PDF-", b"{\\rtf")):
        raise UserError(f"{path.name} is a document, not a table. Export the list as CSV or XLSX.")

    text = files.decode(path.name, content)
    del content
    if not text or text.isspace():
        raise UserError(f"{path.name} is empty. Export it again.")
    if text.startswith("MIME-Version:") or _MARKUP_START.match(text):
        from dcri_desktop.readers.tables.html_table import read_html_table

        return read_html_table(source, text, progress)
    if path.suffix.lower() in _JSON_SUFFIXES:
        from dcri_desktop.readers.tables.json_lines import read_json_lines

        return read_json_lines(source, text, progress)
    from dcri_desktop.readers.tables.delimited import read_delimited

    return read_delimited(source, text, progress)
