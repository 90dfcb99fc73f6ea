"""A project's content at one moment. Never changed in place, so any thread may read it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeVar

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.records import Label, Reference, Report, ReportClass, Setting
from dcri_desktop.domain.settings import Settings
from dcri_desktop.domain.trail import Trail

PARTS = {
    "settings": Change.SETTINGS,
    "reports": Change.REPORTS,
    "classes": Change.CLASSES,
    "references": Change.REFERENCES,
    "labels": Change.LABELS,
    "test_labels": Change.TEST_LABELS,
}
"""The fields that `Revision` and `ProjectState` share, with the flag of each."""

_Removable = TypeVar("_Removable", ReportClass, Reference)


@dataclass(frozen=True)
class Revision:
    """Records to add to a project, oldest first."""

    settings: Sequence[Setting] = ()
    reports: Sequence[Report] = ()
    classes: Sequence[ReportClass] = ()
    references: Sequence[Reference] = ()
    labels: Sequence[Label] = ()
    test_labels: Sequence[Label] = ()
    originals: Mapping[str, bytes] = field(default_factory=dict)  # references' files, by hash

    @property
    def changes(self) -> Change:
        return Change(sum(flag.value for part, flag in PARTS.items() if getattr(self, part)))


@dataclass(frozen=True)
class Reports:
    """Reports in the order of their first import. A report's place here is its row."""

    items: tuple[Report, ...] = ()
    row_of: Mapping[str, int] = field(default_factory=dict)
    field_names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Report]:
        return iter(self.items)

    def __getitem__(self, row: int) -> Report:
        return self.items[row]

    def updated(self, reports: Sequence[Report]) -> "Reports":
        by_key = {report.key: report for report in (*self.items, *reports)}
        names = dict.fromkeys(name for report in by_key.values() for name in report.fields)
        return Reports(tuple(by_key.values()), dict(zip(by_key, count())), tuple(names))


@dataclass(frozen=True)
class ProjectState:
    settings: Settings = field(default_factory=Settings)
    reports: Reports = field(default_factory=Reports)
    classes: tuple[ReportClass, ...] = ()
    references: tuple[Reference, ...] = ()
    labels: Mapping[str, Label] = field(default_factory=dict)  # confirmed by a person
    test_labels: Mapping[str, Label] = field(default_factory=dict)
    trail: Trail = field(default_factory=Trail)

    def applied(self, revision: Revision) -> "ProjectState":
        settings: dict[str, Any] = dict(revision.settings)
        return ProjectState(
            replace(self.settings, **settings),
            self.reports.updated(revision.reports) if revision.reports else self.reports,
            _with_records(self.classes, revision.classes),
            _with_records(self.references, revision.references),
            _with_labels(self.labels, revision.labels),
            _with_labels(self.test_labels, revision.test_labels),
            self.trail,
        )

    def without(self, parts: Change) -> "ProjectState":
        blank = ProjectState()
        return replace(self, **{p: getattr(blank, p) for p, flag in PARTS.items() if flag in parts})

    def class_names(self) -> dict[str | None, str]:
        return {report_class.id: report_class.name for report_class in self.classes}

    def references_of(self, class_id: str) -> list[Reference]:
        return [reference for reference in self.references if reference.class_id == class_id]

    def new_ids(self) -> Iterator[str]:
        """Ids for the next entry's records. Built on its number, so undo never frees one."""
        return (f"{self.trail.next_id}.{number}" for number in count(1))


def _with_records(old: tuple[_Removable, ...], new: Sequence[_Removable]) -> tuple[_Removable, ...]:
    by_id = {record.id: record for record in old} | {record.id: record for record in new}
    return tuple(record for record in by_id.values() if not record.removed)


def _with_labels(old: Mapping[str, Label], new: Sequence[Label]) -> Mapping[str, Label]:
    if not new:
        return old
    labels = dict(old)
    for label in new:
        if label.class_id is None:
            labels.pop(label.key, None)
        else:
            labels[label.key] = label
    return labels
