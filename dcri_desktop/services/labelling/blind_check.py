"""The blind check: a random sample that a person labels without seeing any suggestion."""

import random
from collections.abc import Sequence

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.records import Drawn, Label, Origin
from dcri_desktop.domain.state import ProjectState, Revision
from dcri_desktop.domain.trail import Action
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.projects.project import Outcome, Project
from dcri_desktop.services.taxonomy.classes import class_of

USUAL_SIZE = 100


def most_to_draw(state: ProjectState) -> int:
    """Half of the reports at most, since the model has to learn from the others."""
    return max(min(len(_unseen(state)), len(state.reports) // 2 - len(state.blind_sample)), 0)


def _unseen(state: ProjectState) -> list[str]:
    return sorted(state.reports.row_of.keys() - state.labels.keys() - state.blind_sample.keys())


def draw_sample(project: Project, size: int, seed: int | None = None) -> Outcome:
    """Adds to the sample, from the reports that nobody has confirmed. The trail has the seed."""
    state = project.state
    first = next(iter(state.blind_sample.values()), None)
    if first and state.trail.stamp(Change.REPORTS) > first.entry:
        raise UserError(
            "Reports have been imported since the sample was drawn, so more would not come from "
            "the same ones. End the check, and draw a fresh sample."
        )
    if not 1 <= size <= most_to_draw(state):
        raise UserError(f"At most {counted(most_to_draw(state), 'more report')} can be drawn.")
    seed = random.SystemRandom().randrange(10**9) if seed is None else seed
    population = _unseen(state)
    keys = random.Random(seed).sample(population, size)
    sample = [Drawn(key, len(population), state.trail.next_id) for key in keys]
    summary = f"Drew {size:,} of {counted(len(population), 'unconfirmed report')} for a blind check"
    return project.commit(
        Action.TEST_LABEL, summary, [f"Seed: {seed}", *keys], Revision(blind_sample=sample)
    )


def answer_blind(project: Project, key: str, class_ids: Sequence[str]) -> Outcome:
    state = project.state
    if key not in state.blind_sample:
        raise UserError(f"{key} is no longer in the blind sample.")
    chosen = tuple(class_of(state, class_id).id for class_id in class_ids)
    label = Label(key, chosen, Origin.BLIND, state.trail.next_id)
    summary = f"Checked {key} blind as “{state.label_text(chosen)}”"
    return project.commit(Action.TEST_LABEL, summary, revision=Revision(test_labels=[label]))


def end_check(project: Project) -> Outcome:
    """The sample's answers become confirmed labels, and the model may learn from its reports."""
    state, entry = project.state, project.state.trail.next_id
    answers = state.blind_answers.values()
    revision = Revision(
        labels=[label for label in answers if label.key not in state.labels],
        test_labels=[label._replace(class_ids=None) for label in answers],
        blind_sample=[Drawn(key, None, entry) for key in state.blind_sample],
    )
    summary = f"Ended the blind check, and confirmed its {counted(len(answers), 'answer')}"
    details = [f"{label.key}: {state.label_text(label.class_ids)}" for label in answers]
    return project.commit(Action.TEST_LABEL, summary, details, revision)
