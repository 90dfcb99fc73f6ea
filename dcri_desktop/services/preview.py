"""What a command would do to the suggestions, before it is run for real."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dcri_desktop.domain.progress import Progress
from dcri_desktop.services.accuracy import Share, share_right
from dcri_desktop.services.classification import Classifier
from dcri_desktop.services.project import Actor, Outcome, Project
from dcri_desktop.services.results import Ints, Results

Command = Callable[[Project, Progress], Outcome]


@dataclass(frozen=True)
class Preview:
    before: Results
    after: Results
    moved: Ints  # rows whose suggestion would change. Confirmed labels never do.
    right_before: Share  # of the test labels; its total is 0 if there are none
    right_after: Share


def preview(
    before: Results, classifier: Classifier, command: Command, progress: Progress
) -> Preview:
    """Runs a command that leaves the reports alone on a copy of the project that has no file."""
    copy = Project(Actor("preview"), None, before.state)
    command(copy, progress)
    if before.draft is None or not before.draft.is_current(before.state):
        before = Results.of(before.state, classifier.classify(before.state, progress))
    after = Results.of(copy.state, classifier.classify(copy.state, progress))
    class_ids = sorted({*before.class_ids, *after.class_ids})
    differs = np.zeros((len(before.labels), len(class_ids)), bool)
    for results in (before, after):
        differs[:, [class_ids.index(c) for c in results.class_ids]] ^= results.members
    moved = np.flatnonzero(differs.any(axis=1) & ~before.is_confirmed)
    return Preview(before, after, moved, share_right(before), share_right(after))
