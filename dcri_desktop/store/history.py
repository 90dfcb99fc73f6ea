"""The history tables: how each kind of record becomes a row, and comes back."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dcri_desktop.domain.records import Label, Reference, Report, ReportClass, Setting

Row = tuple[Any, ...]

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_NO_FIELDS: dict[str, str] = {}


@dataclass(frozen=True)
class HistoryTable:
    name: str
    part: str  # the field of `Revision`
    columns: str
    to_row: Callable[[Any], Row]
    from_row: Callable[..., Any]  # takes the entry's id, then the columns


def _label_table(name: str) -> HistoryTable:
    return HistoryTable(
        name,
        name,
        "key, class_id, origin",
        lambda label: (label.key, label.class_id, label.origin),
        lambda entry, key, class_id, origin: Label(key, class_id, origin, entry),
    )


TABLES = (
    HistoryTable(
        "settings",
        "settings",
        "name, value",
        lambda setting: (setting.name, to_json(setting.value)),
        lambda _, name, value: Setting(name, json.loads(value)),
    ),
    HistoryTable(
        "reports",
        "reports",
        "key, text, date, fields",
        lambda report: (*report[:3], to_json(report.fields) if report.fields else "{}"),
        lambda _, key, text, date, fields: Report(
            key, text, date, _NO_FIELDS if fields == "{}" else json.loads(fields)
        ),
    ),
    HistoryTable(
        "classes",
        "classes",
        "id, name, colour, removed",
        lambda report_class: (*report_class[:3], int(report_class.removed)),
        lambda _, id_, name, colour, removed: ReportClass(id_, name, colour, bool(removed)),
    ),
    HistoryTable(
        "reference_documents",
        "references",
        "id, class_id, name, sha256, text, removed",
        lambda reference: (*reference[:5], int(reference.removed)),
        lambda _, id_, class_id, name, sha256, text, removed: Reference(
            id_, class_id, name, sha256, text, bool(removed)
        ),
    ),
    _label_table("labels"),
    _label_table("test_labels"),
)
