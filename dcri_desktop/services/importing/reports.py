"""Importing reports. A later export updates them by id."""

from collections.abc import Iterator

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import IncomingReport, ReportBatch
from dcri_desktop.domain.progress import Progress, unwatched, watched
from dcri_desktop.domain.records import Deferral, Drawn, Origin, Report
from dcri_desktop.domain.state import ProjectState, Revision
from dcri_desktop.domain.trail import Action
from dcri_desktop.domain.wording import counted, listed
from dcri_desktop.services.importing.ledger import Fate, Imported, Ledger
from dcri_desktop.services.importing.mappings import mapping_to_keep
from dcri_desktop.services.labelling.labels import classes_named
from dcri_desktop.services.projects.project import Project
from dcri_desktop.services.taxonomy.classes import ClassDirectory
from dcri_desktop.services.taxonomy.label_changes import Wanted, changed_labels, without_overruling

_NO_FIELDS: dict[str, str] = {}


def import_reports(
    project: Project,
    batch: ReportBatch,
    progress: Progress = unwatched,
    *,
    labels_for_testing: bool = False,
) -> Imported:
    """All or nothing. Labels in the batch become confirmed labels, or test labels."""
    state, name = project.state, batch.source.name
    if not batch.reports and not batch.left_out:
        reasons = " ".join(map(batch.worded, batch.rejected[:3]))
        advice = "" if batch.files else "Check the sheet and the columns. "
        raise UserError(f"“{name}” holds no reports. {advice}{reasons}".strip())

    reports: list[Report] = []
    changed: dict[str, str] = {}
    reworded: list[str] = []
    for incoming in watched(batch.reports, progress, "Comparing with the project"):
        row = state.reports.row_of.get(incoming.key)
        old = None if row is None else state.reports[row]
        report = _merged(old, incoming, batch)
        if report != old:
            reports.append(report)
        if old and report != old:
            changed[old.key] = ", ".join(_changed_parts(old, report))
            if old.text.split() != report.text.split():
                reworded.append(old.key)
    new = frozenset(report.key for report in reports if report.key not in changed)
    withdrawn = _withdrawn(state, batch)
    gone = dict.fromkeys(report.key for report in withdrawn)

    # A label was given to the old text, so a report that now reads differently returns to Review.
    directory = ClassDirectory(state, state.new_ids())
    given = {report.key: report.label for report in batch.reports if report.label}
    outdated: Wanted = dict.fromkeys([*reworded, *gone])
    current = state.test_labels if labels_for_testing else state.labels
    standing = {key: label for key, label in current.items() if key not in outdated}
    imported, remarks = without_overruling(
        standing,
        classes_named(state, given, directory, name),
        waiting=[] if labels_for_testing else state.waiting_blind(given),
    )
    knowing = directory.applied_to(state)
    confirmed = outdated if labels_for_testing else {**outdated, **imported}
    tested = {**outdated, **imported} if labels_for_testing else outdated
    labels, label_lines = changed_labels(knowing, state.labels, confirmed, Origin.IMPORT)
    tests, test_lines = changed_labels(knowing, state.test_labels, tested, Origin.IMPORT)

    tally = {
        Fate.NEW: len(new),
        Fate.CHANGED: len(changed),
        Fate.UNCHANGED: len(batch.reports) - len(reports),
        Fate.MERGED: len(batch.merged),
        Fate.LEFT_OUT: len(batch.left_out),
        Fate.REJECTED: len(batch.rejected),
    }
    counts = ", ".join(f"{number:,} {fate.lower()}" for fate, number in tally.items() if number)
    summary = f"Imported {counted(sum(tally.values()), batch.unit)} from “{name}”: {counts}"
    if returned := sum(label.class_ids is None and label.key not in gone for label in labels):
        remarks.append(f"{counted(returned, 'confirmed report')} changed: back in Review.")
    if withdrawn:
        remarks.append(
            f"The rule takes {counted(len(gone), 'report')} of an earlier import out of the "
            f"project: {listed(list(gone))}. Undo brings everything back."
        )
    problems = (*remarks, *map(batch.worded, (*batch.rejected, *batch.notes)))
    entry = state.trail.next_id
    revision = Revision(
        reports=[*reports, *withdrawn],
        classes=directory.added,
        labels=labels,
        test_labels=tests,
        deferrals=[Deferral(key, None, entry) for key in gone if key in state.deferrals],
        blind_sample=[Drawn(key, None, entry) for key in gone if key in state.blind_sample],
        saved=mapping_to_keep(state, batch, labels_for_testing),
    )
    changes = Change.NONE
    if revision.changes:
        details = [
            f"SHA-256 {batch.source.sha256}",
            describe_columns(batch),
            *problems,
            *map(batch.worded, (*batch.merged, *(row for row, _ in batch.left_out))),
            *(f"{key}: changed {parts}" for key, parts in changed.items()),
            *(f"{key} read before: {_one_line(state, key)}" for key in reworded),
            *(f"{key}: taken out by the rule" for key in gone),
            *directory.details(),
            *label_lines,
            *(f"{line} (test label)" for line in test_lines),
            *(f"{file.name}: SHA-256 {file.sha256}" for file in batch.files if file.sha256),
        ]
        changes = project.commit(Action.IMPORT, summary, details, revision, None, progress).changes
    ledger = Ledger(batch, project.state.reports, new, changed, tuple(remarks))
    return Imported(changes, summary, problems, ledger=ledger)


def _one_line(state: ProjectState, key: str) -> str:
    return " ".join(state.reports[state.reports.row_of[key]].text.split())


def _withdrawn(state: ProjectState, batch: ReportBatch) -> list[Report]:
    """The project's reports that the rule now leaves out."""
    known = dict.fromkeys(r.key for _, r in batch.left_out if r.key in state.reports.row_of)
    for report in batch.reports if known else ():
        known.pop(report.key, None)  # only one of its child rows was left out
    return [state.reports[state.reports.row_of[key]]._replace(removed=1) for key in known]


def describe_columns(batch: ReportBatch) -> str:
    options = batch.options
    if not options.text_columns:
        return "Id: the name of each file." if batch.files else "Typed or pasted."
    used = {
        "Sheet": options.sheet,
        "Id": options.id_column or "made from each row's content",
        "Text": " + ".join(options.text_columns or ()),
        "Date": options.date_column,
        "Label": options.label_column,
        f"Left out by {options.leave_out_column}": ", ".join(options.leave_out_values),
    }
    return ". ".join(f"{role}: {column}" for role, column in used.items() if column) + "."


def _merged(old: Report | None, incoming: IncomingReport, batch: ReportBatch) -> Report:
    """What the new export leaves out, a whole column or the dates, stays as it was."""
    fields = old.fields if old else _NO_FIELDS
    if batch.field_names:
        values = {**fields, **dict(zip(batch.field_names, incoming.fields, strict=True))}
        fields = {name: value for name, value in values.items() if value}
    date = incoming.date or (old.date if old and not batch.options.date_column else "")
    return Report(incoming.key, incoming.text, date, fields)


def _changed_parts(old: Report, new: Report) -> Iterator[str]:
    if old.text != new.text:
        yield "text"
    if old.date != new.date:
        yield f"date ({old.date or 'none'} → {new.date or 'none'})"
    for name in {**old.fields, **new.fields}:
        if old.fields.get(name) != new.fields.get(name):
            yield f"{name} ({old.fields.get(name, 'empty')} → {new.fields.get(name, 'empty')})"
