"""A project's labels as arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from dcri_desktop.domain.records import Label
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.learn.model import UNLABELLED
from dcri_desktop.text.arrays import Flags, Ints


def rows_flagged(state: ProjectState, by_key: Mapping[str, object]) -> Flags:
    flags = np.zeros(len(state.reports), bool)
    flags[list(map(state.reports.row_of.__getitem__, by_key))] = True
    return flags


def no_members(reports: int, classes: int) -> Flags:
    """Stored class by class, so that a class's reports lie together in memory."""
    return np.zeros((reports, classes), bool, order="F")


def label_matrix(
    state: ProjectState, class_ids: Sequence[str], labels: Mapping[str, Label]
) -> Flags:
    """(reports, classes). Classes that are not in `class_ids` are passed over."""
    place_of = {class_id: place for place, class_id in enumerate(class_ids)}
    row_of, size = state.reports.row_of, len(state.reports)
    members = no_members(size, len(class_ids))
    members.ravel("F")[
        [
            row_of[key] + size * place_of[class_id]
            for key, label in labels.items()
            for class_id in label.class_ids or ()
            if class_id in place_of
        ]
    ] = True
    return members


def first_class(members: Flags) -> Ints:
    if not members.size:
        return np.full(len(members), UNLABELLED, np.int16)
    return np.where(members.any(axis=1), members.argmax(axis=1), UNLABELLED).astype(np.int16)
