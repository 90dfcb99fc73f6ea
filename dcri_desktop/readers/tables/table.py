"""A table's cells, whatever the format they came in."""

from dataclasses import dataclass
from functools import reduce

from dcri_desktop.domain.imports import RowProblem, Source


@dataclass(frozen=True)
class Table:
    source: Source
    sheet_names: tuple[str, ...]  # empty for text files
    sheet: str | None  # the one that was read
    rows: list[list[str]]  # rows[i] is row i + 1 as a spreadsheet shows it; lengths may differ
    separator: str = ""  # of delimited text
    problems: tuple[RowProblem, ...] = ()  # rows whose quoting had to be repaired


def cell_at(row: list[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def column_letters(column: int) -> str:
    """A, B, ... Z, AA for 0, 1, ... 25, 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    """The reverse of `column_letters`."""
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1
