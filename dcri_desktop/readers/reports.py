"""Turning a table's rows into reports, accounting for every row."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import IncomingReport, ReportBatch, RowProblem, TableOptions
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.readers import dates, names
from dcri_desktop.readers.cleaning import tidy
from dcri_desktop.readers.layout import Layout, find_layout
from dcri_desktop.readers.table import Table, cell_at

_ROWS_AT_ONCE = 1_000


def read_reports(
    table: Table, options: TableOptions, progress: Progress = unwatched
) -> ReportBatch:
    step = f"Finding the reports in {table.source.name}"
    progress(step, 0.0)
    layout = find_layout(table, options)
    if not layout.data_rows:
        raise UserError(
            f"{table.source.name} has no rows of data. Check the export's filter and the sheet."
        )
    if layout.question:
        raise layout.question
    collector = _Collector(table, layout)
    for start in range(0, len(layout.data_rows), _ROWS_AT_ONCE):
        progress(step, start / len(layout.data_rows))
        collector.add_rows(layout.data_rows[start : start + _ROWS_AT_ONCE])
    return collector.finish(progress)


class _Collector:
    def __init__(self, table: Table, layout: Layout) -> None:
        self._table = table
        self._options = options = layout.options
        self._columns = columns = layout.columns
        self._id_at, self._date_at, self._label_at = (
            columns.index(name) if name else None
            for name in (options.id_column, options.date_column, options.label_column)
        )
        self._text_at = [columns.index(name) for name in options.text_columns or ()]
        claimed = {self._id_at, self._date_at, self._label_at, *self._text_at}
        self._field_at = [at for at in range(len(columns)) if at not in claimed]

        self._reports: dict[str, IncomingReport] = {}
        self._first_row: dict[str, int] = {}
        self._child_rows: dict[str, list[tuple[int, IncomingReport]]] = {}
        self._without_text: list[str] = []
        self._copies: Counter[str] = Counter()
        self._iso_dates = {"": ""}
        self._date_rows = layout.data_rows
        self._merged: list[RowProblem] = []
        self._rejected: list[RowProblem] = []
        self._notes = list(table.problems)

    def add_rows(self, indexes: Iterable[int]) -> None:
        rows, width = self._table.rows, len(self._columns)
        id_at, date_at, label_at = self._id_at, self._date_at, self._label_at
        text_at, field_at = self._text_at, self._field_at
        for index in indexes:
            number, cells = index + 1, rows[index]
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    reason = "It has more cells than the header. The surplus was kept as text."
                    self._notes.append(RowProblem(number, reason))
                cells = self._fitted(cells)
            if len(text_at) == 1:
                text = tidy(cells[text_at[0]])
            else:
                text = "\n\n".join(filter(None, [tidy(cells[at]) for at in text_at]))
            key = tidy(cells[id_at]) if id_at is not None else text and self._content_key(cells)
            if not key:
                reason = "It has no text." if id_at is None else "It has no id."
                self._rejected.append(RowProblem(number, reason))
                continue
            report = IncomingReport(
                key,
                text,
                "" if date_at is None else self._date(number, cells[date_at].strip()),
                "" if label_at is None else tidy(cells[label_at]),
                tuple([cells[at].strip() for at in field_at]) if field_at else (),
            )
            first = self._first_row.setdefault(key, number)
            if first == number:
                self._reports[key] = report
                if not text:
                    self._without_text.append(key)
            else:
                self._child_rows.setdefault(key, []).append((number, report))
                self._merged.append(RowProblem(number, f"It repeats the id {key} of row {first}."))

    def finish(self, progress: Progress) -> ReportBatch:
        for done, (key, children) in enumerate(self._child_rows.items()):
            if done % _ROWS_AT_ONCE == 0:
                progress("Merging rows with the same id", done / len(self._child_rows))
            self._reports[key] = self._merge(
                [(self._first_row[key], self._reports[key]), *children]
            )
        self._notes += [
            RowProblem(self._first_row[key], f"Report {key} has no text.")
            for key in self._without_text
            if not self._reports[key].text
        ]
        self._note_half_converted_dates()
        return ReportBatch(
            self._table.source,
            self._options,
            tuple(self._columns[at] for at in self._field_at),
            list(self._reports.values()),
            self._merged,
            self._rejected,
            sorted(self._notes, key=lambda note: note.row),
        )

    def _fitted(self, cells: list[str]) -> list[str]:
        """One cell a column. A surplus comes from unquoted separators, most likely in the text."""
        width = len(self._columns)
        used = max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)
        if used <= width:
            return (cells + [""] * width)[:width]
        start = self._text_at[-1]
        end = start + used - width + 1
        return [*cells[:start], self._table.separator.join(cells[start:end]), *cells[end:used]]

    def _content_key(self, cells: list[str]) -> str:
        """The same for the same row, in any order of rows or columns and any date format."""
        values = [tidy(cell) for cell in cells]
        if (at := self._date_at) is not None:
            values[at] = dates.to_iso(values[at], self._options.date_order) or values[at]
        pairs = zip(self._columns, values, strict=True)
        content = "\0".join(sorted(f"{names.folded(name)}\0{text}" for name, text in pairs if text))
        key = "R-" + hashlib.sha256(content.encode()).hexdigest()[:12]
        self._copies[key] += 1
        return key if self._copies[key] == 1 else f"{key}-{self._copies[key]}"

    def _date(self, number: int, value: str) -> str:
        iso = self._iso_dates.get(value)
        if iso is None:
            iso = self._iso_dates[value] = dates.to_iso(value, self._options.date_order)
        if value and not iso:
            reason = f'The date "{value[:40]}" could not be read, and was left empty.'
            self._notes.append(RowProblem(number, reason))
        return iso

    def _note_half_converted_dates(self) -> None:
        """A spreadsheet set to the other order converts the dates it can and leaves the rest."""
        if self._date_at is None or not self._options.date_order:
            return
        suspect = set(filter(dates.may_be_swapped, self._iso_dates))
        if not suspect or not any(map(dates.has_year_last, self._iso_dates)):
            return
        for index in self._date_rows:
            if (value := cell_at(self._table.rows[index], self._date_at)) in suspect:
                reason = f"The date {value} is written unlike others. Check its day and month."
                self._notes.append(RowProblem(index + 1, reason))

    def _merge(self, family: list[tuple[int, IncomingReport]]) -> IncomingReport:
        first_number, first = family[0]
        for number, child in family[1:]:
            if child.text and first.text and child.text != first.text:
                reason = f"Its text differs from that of row {first_number}. Both were kept."
                self._notes.append(RowProblem(number, reason))
        rows = [self._fitted(self._table.rows[number - 1]) for number, _ in family]
        texts = ["\n\n".join(_distinct(tidy(row[at]) for row in rows)) for at in self._text_at]
        fields = zip(*(report.fields for _, report in family), strict=True)
        return IncomingReport(
            first.key,
            "\n\n".join(filter(None, texts)),
            self._first_value("date", [(number, report.date) for number, report in family]),
            self._first_value("label", [(number, report.label) for number, report in family]),
            tuple("; ".join(_distinct(values)) for values in fields),
        )

    def _first_value(self, what: str, values: list[tuple[int, str]]) -> str:
        kept = next((value for _, value in values if value), "")
        self._notes += [
            RowProblem(number, f'Its {what} "{value}" differs from "{kept}", which was kept.')
            for number, value in values
            if value and value != kept
        ]
        return kept


def _distinct(values: Iterable[str]) -> Iterable[str]:
    return dict.fromkeys(filter(None, values))
