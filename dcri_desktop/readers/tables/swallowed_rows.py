"""Rows lost inside one cell: after an unclosed quote that a later cell, such as `5"`, closes.

That is valid CSV, so only the shape of the cell's lines gives it away.
"""

import re
from collections import Counter

from dcri_desktop.domain.imports import RowProblem

_DIGITS = re.compile(r"\d+")
_FREED = "A quote is unclosed. The rows after it were read as usual. Check this row's text."
_SUSPECT = "A cell's lines look like rows of their own. Check this row for an unclosed quote."
_TELLING_WIDTH = 4  # in a narrower table, prose has the right number of commas by chance


def with_swallowed_rows(
    rows: list[list[str]], problems: list[RowProblem], separator: str
) -> tuple[list[list[str]], list[RowProblem]]:
    """The rows with the swallowed ones set free, and the problems numbered to match."""
    width = Counter(map(len, rows[:200])).most_common(1)[0][0]
    if width < 2:
        return rows, problems
    known = {problem.row: problem.reason for problem in problems}
    freed: list[list[str]] = []
    found: list[RowProblem] = []
    for number, row in enumerate(rows, 1):
        reason, lines = known.get(number), _lines_as_rows(row, separator, width)
        if lines and _start_with_like_ids(lines):
            reason = _FREED
        elif lines:
            reason, lines = _SUSPECT if width >= _TELLING_WIDTH else reason, []
        if reason:
            found.append(RowProblem(len(freed) + 1, reason))
        freed += lines or [row]
    return freed, found


def _lines_as_rows(row: list[str], separator: str, width: int) -> list[list[str]]:
    """The row read without its quotes, if each of its lines then fills the table's width."""
    for at, cell in enumerate(row):
        last_break = cell.rfind("\n")
        if last_break >= 0 and cell.count(separator, last_break) + len(row) - at == width:
            lines = [line.split(separator) for line in f'"{cell}"'.split("\n")]
            lines[0][:0] = row[:at]
            lines[-1] += row[at + 1 :]
            if all(len(line) >= width for line in lines if line != [""]):
                return lines
    return []


def _start_with_like_ids(lines: list[list[str]]) -> bool:
    shapes = {_DIGITS.sub("0", line[0]) for line in lines if line != [""]}
    return len(shapes) == 1 and "0" in shapes.pop()
