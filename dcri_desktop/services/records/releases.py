"""From a draft to a release: acceptance criteria, the test, what would change, and the record."""

import json
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.paperwork import Grid, Section
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.releases import MODEL_FILE, RELEASE, release_in_force, release_of
from dcri_desktop.domain.settings import EXAMPLE_CAVEAT, METHODS
from dcri_desktop.domain.state import ProjectState, Revision
from dcri_desktop.domain.trail import Action, moment_name
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.model.accuracy import Share, score
from dcri_desktop.services.model.classification import Classifier
from dcri_desktop.services.model.drafts import Draft
from dcri_desktop.services.model.packing import packed
from dcri_desktop.services.model.results import Ints, Results
from dcri_desktop.services.people.signatures import APPROVAL, with_signature
from dcri_desktop.services.projects.project import Outcome, Project
from dcri_desktop.services.projects.saved import new_record
from dcri_desktop.services.records.frozen_records import Contents, Printer, frozen_revision
from dcri_desktop.services.records.released_model import (
    ReleasedModel,
    applied,
    as_released,
    new_released_labels,
)
from dcri_desktop.services.records.report_listing import report_sheet
from dcri_desktop.services.teaching.term_edits import describe

_CRITERIA = "acceptance criteria"
_TESTED_INPUTS = MODEL_INPUTS | Change.TEST_LABELS


class Criteria(NamedTuple):
    fewest_checked: int = 100
    least_right: int = 80  # per cent, which the lower end of the 95% interval must reach
    most_undecided: int = 30  # per cent

    def in_words(self) -> list[tuple[str, str]]:
        return [
            ("Reports checked blind", f"at least {self.fewest_checked:,}"),
            ("Right, at the low end of the 95% interval", f"at least {self.least_right}%"),
            ("Undecided", f"at most {self.most_undecided}%"),
        ]


class CriterionResult(NamedTuple):
    criterion: str
    needed: str
    found: str
    is_met: bool


@dataclass(frozen=True)
class Candidate:
    """The draft as it would be released."""

    released: ReleasedModel
    results: Results
    verdicts: list[CriterionResult]
    moved: Ints  # the rows that it labels differently from the release in force
    obstacle: str  # why it cannot be released, or nothing
    is_new: bool  # False if nothing has changed since the release in force


def criteria_of(state: ProjectState) -> Criteria | None:
    records = state.saved_of(_CRITERIA)
    return Criteria(**json.loads(records[-1].content)) if records else None


def set_criteria(project: Project, criteria: Criteria) -> Outcome:
    project.require(Action.RELEASE)
    state, old = project.state, criteria_of(project.state)
    if state.blind_answers:
        raise UserError(
            "Criteria are set before the test, and this blind check already has answers. End it "
            "under Accuracy, set the criteria, and draw a new sample."
        )
    summary = f"{'Changed' if old else 'Set'} the acceptance criteria"
    if old:
        project.require_reason(summary)
    before = [f"{needed} → " for _, needed in old.in_words()] if old else [""] * len(criteria)
    pairs = zip(criteria.in_words(), before, strict=True)
    details = [f"{name}: {was}{needed}" for (name, needed), was in pairs]
    record = new_record(state, _CRITERIA, "Acceptance criteria", criteria._asdict())
    return project.commit(Action.RELEASE, summary, details, Revision(saved=[record]))


def candidate(
    state: ProjectState,
    draft: Draft,
    in_force: Draft | None,
    classifier: Classifier,
    progress: Progress = unwatched,
) -> Candidate:
    released = as_released(f"Release {len(state.saved_of(RELEASE)) + 1}", draft, state)
    results = Results(state, applied(released, state, classifier, progress))
    criteria, before = criteria_of(state), Results.of(state, in_force)
    verdicts = _verdicts(results, criteria) if criteria else []
    differs = (results.suggested_members != before.suggested_members).any(axis=1)
    moved = np.flatnonzero(differs & ~results.is_confirmed & ~results.is_withheld & bool(in_force))
    if criteria is None:
        obstacle = "Set the acceptance criteria first, and then do a blind check."
    elif waiting := int(results.is_withheld.sum()):
        obstacle = f"The blind check has {counted(waiting, 'report')} still to be labelled."
    elif not len(results.blind_rows):
        obstacle = "Do a blind check. Its result is held against the criteria."
    elif not all(verdict.is_met for verdict in verdicts):
        obstacle = "The draft does not meet the acceptance criteria."
    elif not draft.is_current(state):
        obstacle = "The draft has not yet learned from the last change."
    else:
        obstacle = ""
    last = release_in_force(state)
    is_new = not (in_force and last) or last.entry < state.trail.stamp(MODEL_INPUTS)
    return Candidate(released, results, verdicts, moved, obstacle, is_new)


def _verdicts(results: Results, criteria: Criteria) -> list[CriterionResult]:
    rows = results.blind_rows
    if results.draft is None or not len(rows):
        return [CriterionResult(*words, "not tested", False) for words in criteria.in_words()]
    right = score(results, rows).overall
    confidence = results.draft.fit.confidence[rows]
    undecided = Share(int((confidence < results.undecided_below).sum()), len(rows))
    low = right.interval[0]
    found = [
        (f"{len(rows):,}", len(rows) >= criteria.fewest_checked),
        (f"{low:.1%} ({right.right:,} of {right.total:,})", 100 * low >= criteria.least_right),
        (f"{undecided.value:.1%}", 100 * undecided.right <= criteria.most_undecided * len(rows)),
    ]
    return [CriterionResult(*a, *b) for a, b in zip(criteria.in_words(), found, strict=True)]


def earlier_uses(state: ProjectState) -> list[str]:
    return [
        f"Reports of this blind check also tested {record.name}, so it is not a fresh test."
        for record in state.saved_of(RELEASE)
        if state.blind_answers.keys() & release_of(record).tested_keys
    ]


def release(
    project: Project,
    chosen: Candidate,
    password: str,
    print_pdf: Printer,
    progress: Progress = unwatched,
) -> Outcome:
    """With sign-in on, the release and its signature are one entry. Without, it is unsigned."""
    project.require(Action.RELEASE)
    state, tested = project.state, chosen.results.state
    if chosen.obstacle:
        raise UserError(chosen.obstacle)
    if (state.trail.stamp(_TESTED_INPUTS), state.saved) != (
        tested.trail.stamp(_TESTED_INPUTS),
        tested.saved,
    ):
        raise UserError("The project has changed since this draft was tested. Look at it again.")
    results = Results(state, chosen.results.draft)
    contents = _contents(chosen, results)
    files = {MODEL_FILE: packed(chosen.released)}
    revision, details = frozen_revision(project, contents, print_pdf, progress, files)
    revision = replace(revision, released_labels=new_released_labels(results))
    if state.accounts:
        revision = with_signature(revision, project, revision.saved[0], APPROVAL, password)
    summary = f"Made {contents.title}: {contents.outcome}"
    return project.commit(Action.RELEASE, summary, details, revision)


def _contents(chosen: Candidate, results: Results) -> Contents:
    state, released, rows = results.state, chosen.released, results.blind_rows
    assert results.draft
    right, keys = score(results, rows).overall, list(state.blind_answers)
    set_in = state.trail.entry(state.saved_of(_CRITERIA)[-1].entry)
    test = [
        f"The criteria were set by {set_in.user} on {moment_name(set_in.at)} (entry {set_in.id}), "
        "before the blind check had any answer.",
        *earlier_uses(state),
    ]
    verdicts = [[*verdict[:3], "Met"] for verdict in chosen.verdicts]
    model = [
        f"Model {results.draft.id}: {METHODS[released.method]}. Made with {released.made_with}.",
        f"It learned from {counted(len(state.labels), 'confirmed label')} among "
        f"{counted(len(state.reports), 'report')}, and from none of the blind check.",
        *(
            f"It gives {counted(len(chosen.moved), 'unconfirmed report')} another class than "
            f"{old.name}."
            for old in state.saved_of(RELEASE)[-1:]
        ),
    ]
    references = [
        [state.class_names[r.class_id], r.name, r.version, r.sha256[:16]] for r in state.references
    ]
    settings = [
        f"Language: {state.settings.language.capitalize()}. "
        f"{'Several classes' if state.settings.several_labels else 'One class'} for each report. "
        f"Undecided below a confidence of {state.settings.undecided_below:g}."
    ]
    test += [EXAMPLE_CAVEAT] if state.settings.is_example else []
    sections = [
        Section("Test", test, Grid(("Criterion", "Needed", "Found", ""), (6, 2.5, 3, 1), verdicts)),
        Section("Model", model),
        Section(
            "References",
            grid=Grid(("Class", "Document", "Version", "SHA-256"), (3, 6, 1.5, 3), references),
        ),
        Section("Settings", settings),
        Section("Term edits", [describe(state, edit) for edit in state.term_edits] or ["None."]),
    ]
    suggested = [
        " + ".join(map(results.class_name, np.flatnonzero(members).tolist()))
        for members in results.suggested_members[rows]
    ]
    extra = {
        "class_ids": results.draft.class_ids,
        "tested_keys": keys,
        "several_labels": state.settings.several_labels,
        "undecided_below": state.settings.undecided_below,
    }
    outcome = f"model {results.draft.id}, {right.right:,} of {right.total:,} right"
    sheet = report_sheet(results, rows.tolist(), {"Model's label": suggested})
    return Contents(RELEASE, released.name, outcome, sections, sheet, extra)
