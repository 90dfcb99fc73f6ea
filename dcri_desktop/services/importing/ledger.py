"""What became of each row of an import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dcri_desktop.domain.imports import ReportBatch
from dcri_desktop.domain.progress import Progress, unwatched, watched
from dcri_desktop.domain.state import Reports
from dcri_desktop.services.projects.flaws import Flaw, flawed
from dcri_desktop.services.projects.project import Outcome

NOTE = "Read with a note"


class Fate(StrEnum):
    """Each row has exactly one."""

    REJECTED = "Rejected"
    LEFT_OUT = "Left out"
    CHANGED = "Changed"
    MERGED = "Merged"
    NEW = "New"
    UNCHANGED = "Unchanged"


class Line(NamedTuple):
    row: int
    key: str
    reason: str


@dataclass(frozen=True)
class Ledger:
    batch: ReportBatch
    reports: Reports  # of the project, after the import
    new: frozenset[str]
    changed: Mapping[str, str]  # what changed in each
    remarks: tuple[str, ...]  # about the import as a whole

    def lines(self, progress: Progress = unwatched) -> dict[str, list[Line]]:
        """Rows by their fate, then those with a note or a flaw again. No list is empty."""
        batch = self.batch
        key_at = {row: r.key for row, r in zip(batch.first_rows, batch.reports, strict=True)}
        lines: dict[str, list[Line]] = {fate: [] for fate in Fate}
        for row, key in watched(list(key_at.items()), progress, "Listing the rows"):
            if key in self.new:
                lines[Fate.NEW].append(Line(row, key, "Its id was not in the project."))
            elif key in self.changed:
                lines[Fate.CHANGED].append(Line(row, key, f"Changed: {self.changed[key]}."))
            else:
                lines[Fate.UNCHANGED].append(Line(row, key, "The project already had it."))
        lines[Fate.LEFT_OUT] = [Line(p.row, report.key, p.reason) for p, report in batch.left_out]
        for kind, problems in [
            (Fate.REJECTED, batch.rejected),
            (Fate.MERGED, batch.merged),
            (NOTE, batch.notes),
        ]:
            lines[kind] = [Line(p.row, key_at.get(p.row, ""), p.reason) for p in problems]
        for flaw in Flaw:
            reasons = flawed(self.reports, flaw, progress)
            lines[flaw] = [
                Line(row, key, reason)
                for row, key in key_at.items()
                if (reason := reasons.get(self.reports.row_of[key]))
            ]
        return {kind: found for kind, found in lines.items() if found}


@dataclass(frozen=True)
class Imported(Outcome):
    ledger: Ledger = field(kw_only=True, repr=False)
