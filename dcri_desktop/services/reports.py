"""Importing reports. A later export updates them by id."""

from collections.abc import Iterator
from dataclasses import replace

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import IncomingReport, ReportBatch
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.records import Origin, Report
from dcri_desktop.domain.state import Revision
from dcri_desktop.domain.trail import Action
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.classes import ClassDirectory
from dcri_desktop.services.label_changes import differences
from dcri_desktop.services.labels import classes_named
from dcri_desktop.services.project import Outcome, Project

_NO_FIELDS: dict[str, str] = {}


def import_reports(
    project: Project,
    batch: ReportBatch,
    progress: Progress = unwatched,
    *,
    labels_for_testing: bool = False,
) -> Outcome:
    """All or nothing. Labels in the batch become confirmed labels, or test labels."""
    state, name = project.state, batch.source.name
    if not batch.reports:
        raise UserError(f"“{name}” holds no reports. Check the sheet and the columns.")

    reports: list[Report] = []
    changed: list[str] = []
    reworded: list[str] = []
    for number, incoming in enumerate(batch.reports):
        if number % 5000 == 0:
            progress("Comparing with the project", number / len(batch.reports))
        row = state.reports.row_of.get(incoming.key)
        old = None if row is None else state.reports[row]
        report = _merged(old, incoming, batch)
        if report != old:
            reports.append(report)
        if old and report != old:
            changed.append(f"{old.key}: changed {', '.join(_changed_parts(old, report))}")
            if old.text.split() != report.text.split():
                reworded.append(old.key)

    # A label was given to the old text, so a report that now reads differently returns to Review.
    directory = ClassDirectory(state, state.new_ids())
    given = {report.key: report.label for report in batch.reports if report.label}
    imported = classes_named(state, given, directory, name)
    outdated: dict[str, tuple[str, ...] | None] = dict.fromkeys(reworded)
    knowing = directory.applied_to(state)
    confirmed = outdated if labels_for_testing else outdated | imported
    tested = outdated | imported if labels_for_testing else outdated
    labels, label_lines = differences(knowing, state.labels, confirmed, Origin.IMPORT)
    tests, test_lines = differences(knowing, state.test_labels, tested, Origin.IMPORT)

    tally = {
        "new": len(reports) - len(changed),
        "changed": len(changed),
        "unchanged": len(batch.reports) - len(reports),
        "merged": len(batch.merged),
        "rejected": len(batch.rejected),
    }
    counts = ", ".join(f"{number:,} {kind}" for kind, number in tally.items() if number)
    summary = f"Imported {counted(sum(tally.values()), 'row')} from “{name}”: {counts}"
    problems = [f"Row {row.row}: {row.reason}" for row in (*batch.rejected, *batch.notes)]
    if returned := sum(label.class_ids is None for label in labels):
        problems.insert(0, f"{counted(returned, 'confirmed report')} changed: back in Review.")
    revision = Revision(reports=reports, classes=directory.added, labels=labels, test_labels=tests)
    if not revision.changes:
        return Outcome(Change.NONE, summary, tuple(problems))

    details = [
        f"SHA-256 {batch.source.sha256}",
        describe_columns(batch),
        *problems,
        *(f"Row {row.row}: {row.reason}" for row in batch.merged),
        *changed,
        *directory.details(),
        *label_lines,
        *(f"{line} (test label)" for line in test_lines),
    ]
    outcome = project.commit(Action.IMPORT, summary, details, revision, progress=progress)
    return replace(outcome, problems=tuple(problems))


def describe_columns(batch: ReportBatch) -> str:
    options = batch.options
    used = {
        "Sheet": options.sheet,
        "Id": options.id_column or "made from each row's content",
        "Text": " + ".join(options.text_columns or ()),
        "Date": options.date_column,
        "Label": options.label_column,
    }
    return ". ".join(f"{role}: {column}" for role, column in used.items() if column) + "."


def _merged(old: Report | None, incoming: IncomingReport, batch: ReportBatch) -> Report:
    """What the new export leaves out, a whole column or the dates, stays as it was."""
    fields = old.fields if old else _NO_FIELDS
    if batch.field_names:
        values = {**fields, **dict(zip(batch.field_names, incoming.fields, strict=True))}
        fields = {name: value for name, value in values.items() if value}
    date = old.date if old and not batch.options.date_column else incoming.date
    return Report(incoming.key, incoming.text, date, fields)


def _changed_parts(old: Report, new: Report) -> Iterator[str]:
    if old.text != new.text:
        yield "text"
    if old.date != new.date:
        yield f"date ({old.date} → {new.date})"
    for name in {**old.fields, **new.fields}:
        if old.fields.get(name) != new.fields.get(name):
            yield f"{name} ({old.fields.get(name, '')} → {new.fields.get(name, '')})"
