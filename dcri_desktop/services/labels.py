"""A person's labels: those the model learns from, and those kept apart to test it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import LabelBatch
from dcri_desktop.domain.records import Label, Origin
from dcri_desktop.domain.state import ProjectState, Revision
from dcri_desktop.domain.trail import Action
from dcri_desktop.domain.wording import counted, listed
from dcri_desktop.services.classes import ClassDirectory, class_of
from dcri_desktop.services.project import Outcome, Project


def set_labels(
    project: Project, keys: Sequence[str], class_id: str | None, origin: Origin
) -> Outcome:
    """Confirms one class for the reports, or with None takes their labels back."""
    state = project.state
    name = class_of(state, class_id).name if class_id else ""
    if missing := [key for key in keys if key not in state.reports.row_of]:
        raise UserError(f"{listed(missing)} is no longer in the project.")
    labels, details = differences(state, state.labels, dict.fromkeys(keys, class_id), origin)
    if not labels:
        return Outcome(Change.NONE, "No label changed")
    subject = labels[0].key if len(labels) == 1 else counted(len(labels), "report")
    summary = f"Confirmed {subject} as “{name}”" if class_id else f"Cleared the label of {subject}"
    return project.commit(Action.LABEL, summary, details, Revision(labels=labels))


def import_labels(project: Project, batch: LabelBatch, *, for_testing: bool) -> Outcome:
    state = project.state
    directory = ClassDirectory(state, state.new_ids())
    known = {key: name for key, name in batch.labels.items() if key in state.reports.row_of}
    strangers = [key for key in batch.labels if key not in known]
    if strangers and not known:
        raise UserError(
            f"None of the ids in “{batch.source.name}”, such as {listed(strangers, 2)}, is a "
            "report's id. Check the id column, and import the reports first."
        )
    wanted = classes_named(state, known, directory, batch.source.name)
    current = state.test_labels if for_testing else state.labels
    labels, details = differences(state, current, wanted, Origin.IMPORT, directory)
    problems: tuple[str, ...] = ()
    if strangers:
        problems = (f"Left out {counted(len(strangers), 'unknown id')}: {listed(strangers)}.",)
    if not labels:
        return Outcome(Change.NONE, f"“{batch.source.name}” changes no label", problems)

    noun = "test label" if for_testing else "confirmed label"
    outcome = project.commit(
        Action.TEST_LABEL if for_testing else Action.LABEL,
        f"Imported {counted(len(labels), noun)} from “{batch.source.name}”",
        [f"SHA-256 {batch.source.sha256}", *problems, *directory.details(), *details],
        Revision(
            classes=directory.added,
            labels=() if for_testing else labels,
            test_labels=labels if for_testing else (),
        ),
    )
    return replace(outcome, problems=problems)


def classes_named(
    state: ProjectState, names: Mapping[str, str], directory: ClassDirectory, file_name: str
) -> dict[str, str | None]:
    """Report key to class id. Labels may found a project's classes, but a typo never adds one."""
    distinct = list(dict.fromkeys(names.values()))
    if state.classes and (unknown := [name for name in distinct if not directory.find(name)]):
        raise UserError(
            f"“{file_name}” has labels that are not classes: {listed(unknown)}. The classes are "
            f"{listed([c.name for c in state.classes], 12)}. Correct the file, or add the classes."
        )
    id_of = {name: directory.find_or_add(name).id for name in distinct}
    return {key: id_of[name] for key, name in names.items()}


def differences(
    state: ProjectState,
    current: Mapping[str, Label],
    wanted: Mapping[str, str | None],
    origin: Origin,
    directory: ClassDirectory | None = None,
) -> tuple[list[Label], list[str]]:
    """The labels that would change, and a line with the old and new value of each."""
    names = state.class_names() | {None: "no label"}
    names |= {added.id: added.name for added in (directory.added if directory else [])}
    labels, details = [], []
    for key, class_id in wanted.items():
        old = current[key].class_id if key in current else None
        if old != class_id:
            labels.append(Label(key, class_id, origin, state.trail.next_id))
            details.append(f"{key}: {names[old]} → {names[class_id]}")
    return labels, details
