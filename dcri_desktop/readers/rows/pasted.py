"""Text from the clipboard, as reports or as a table."""

import hashlib
import re
from enum import StrEnum

from dcri_desktop.domain.imports import (
    IncomingReport,
    ReportBatch,
    RowProblem,
    Source,
    TableOptions,
)
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.readers import limits
from dcri_desktop.readers.cleaning import tidy
from dcri_desktop.readers.tables.delimited import read_delimited
from dcri_desktop.readers.tables.table import Table

_NAME = "Pasted text"
_EMPTY_LINES = re.compile(r"\n\s*\n")


class Cut(StrEnum):
    """How pasted text divides into reports."""

    WHOLE = "One report"
    PARAGRAPHS = "Reports with an empty line between them"
    LINES = "One report on each line"
    TABLE = "A table, such as cells from a spreadsheet"

    @staticmethod
    def likely(text: str) -> "Cut":
        lines = text[:20_000].strip().splitlines()
        is_table = len(lines) > 1 and sum("\t" in line.strip() for line in lines) > len(lines) / 2
        return Cut.TABLE if is_table else Cut.WHOLE

    def pieces(self, text: str) -> list[str]:
        text = tidy(text)
        if self is Cut.WHOLE:
            return [text] if text else []
        parts = _EMPTY_LINES.split(text) if self is Cut.PARAGRAPHS else text.splitlines()
        return [part.strip() for part in parts if part.strip()]


def pasted_table(text: str, progress: Progress = unwatched) -> Table:
    return read_delimited(_source(text), text, progress)


def pasted_reports(text: str, cut: Cut, key: str = "", date: str = "") -> ReportBatch:
    """`key` names a single report. Otherwise ids come from the texts, so none is added twice."""
    row_of: dict[str, int] = {}
    reports, merged = [], []
    for row, piece in enumerate(cut.pieces(text), 1):
        limits.check_cells(_NAME, row, [piece])
        if row_of.setdefault(piece, row) == row:
            own_key = tidy(key) if cut is Cut.WHOLE else ""
            own_key = own_key or f"R-{_source(piece).sha256[:12]}"
            reports.append(IncomingReport(own_key, piece, date, "", ()))
        else:
            merged.append(RowProblem(row, f"It repeats row {row_of[piece]}."))
    rows = list(row_of.values())
    return ReportBatch(_source(text), TableOptions(), (), reports, merged, [], [], rows)


def _source(text: str) -> Source:
    return Source(_NAME, hashlib.sha256(text.encode(errors="replace")).hexdigest())
