"""The history tables: how each kind of record becomes a row, and comes back."""

import json
from functools import lru_cache
from typing import Any, get_type_hints

from dcri_desktop.domain import people, records

Row = tuple[Any, ...]

_PLAIN = (str, int, str | None, int | None)

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=repr).encode


class HistoryTable:
    """A column for each field of a record. What is not text or a whole number is held as JSON."""

    def __init__(self, name: str, record: Any, noun: str, part: str = "") -> None:
        self._noun = noun
        self.name = name
        self.part = part or name  # the field of `Revision`
        self._record = record
        hints = get_type_hints(record)
        self._stored = [at for at, field in enumerate(hints) if field != "entry"]
        self._as_json = [at for at, h in enumerate(hints.values()) if h not in _PLAIN]
        self.columns = ", ".join(f"[{record._fields[at]}]" for at in self._stored)
        fields = ", ".join(f"[{field}]" for field in hints)
        self.everything = f"SELECT entry, {fields} FROM {name} ORDER BY seq"
        self.is_per_report = "key" in hints

    def to_row(self, record: Row) -> Row:
        return tuple(
            [to_json(record[at]) if at in self._as_json else record[at] for at in self._stored]
        )

    def describe(self, row: Row) -> str:
        fields = self._record._fields
        return f"{self._noun} {row[fields.index('name') if 'name' in fields else 0]}"

    def from_fields(self, values: list[Any]) -> Any:
        for at in self._as_json:
            values[at] = _from_json(values[at])
        return self._record._make(values)


@lru_cache(maxsize=1024)  # labels and empty fields repeat, and no one changes a value in place
def _from_json(text: str) -> Any:
    value = json.loads(text)
    return tuple(value) if isinstance(value, list) else value


TABLES = (
    HistoryTable("settings", records.Setting, "setting"),
    HistoryTable("reports", records.Report, "report"),
    HistoryTable("classes", records.ReportClass, "class"),
    HistoryTable("reference_documents", records.Reference, "reference", part="references"),
    HistoryTable("labels", records.Label, "label of"),
    HistoryTable("test_labels", records.Label, "test label of"),
    HistoryTable("deferrals", records.Deferral, "deferral of"),
    HistoryTable("term_edits", records.TermEdit, "term edit"),
    HistoryTable("blind_sample", records.Drawn, "blind draw of"),
    HistoryTable("saved", records.Saved, "saved record"),
    HistoryTable("accounts", people.Account, "account of"),
    HistoryTable("signatures", people.Signature, "signature of"),
    HistoryTable("acceptances", people.Opinion, "acceptance of"),
    HistoryTable("double_labels", people.Opinion, "second label of"),
    HistoryTable("released_labels", records.ReleasedLabel, "released model's label of"),
)
