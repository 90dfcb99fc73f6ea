"""Where each report stands: a project's labels laid over a draft's suggestions."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from dcri_desktop.domain.state import ProjectState
from dcri_desktop.learn.model import UNLABELLED
from dcri_desktop.services.classification import label_columns
from dcri_desktop.services.drafts import Draft
from dcri_desktop.text.arrays import Flags, Floats, Ints

__all__ = ["UNLABELLED", "Flags", "Floats", "Ints", "Results", "Standing"]

UNDECIDED_BELOW = 0.5
HIGH_FROM = 0.75


class Standing(IntEnum):
    """From the least settled to the most."""

    UNLABELLED = 0
    UNDECIDED = 1
    MEDIUM = 2
    HIGH = 3
    CONFIRMED = 4

    @property
    def text(self) -> str:
        return ("No suggestion", "Undecided", "Medium", "High", "Confirmed")[self]


@dataclass(frozen=True)
class Results:
    """Arrays by report row. A class is its place in `state.classes`, or UNLABELLED."""

    state: ProjectState
    draft: Draft | None

    @staticmethod
    def of(state: ProjectState, draft: Draft | None) -> "Results":
        """A draft that lags behind the labels serves; one for other reports or classes doesn't."""
        if (
            draft
            and draft.fits_reports(state)
            and {c.id for c in state.classes} >= {*draft.class_ids}
        ):
            return Results(state, draft)
        return Results(state, None)

    @cached_property
    def class_ids(self) -> list[str]:
        return [report_class.id for report_class in self.state.classes]

    @cached_property
    def places(self) -> Ints:
        """The class behind each of the model's columns."""
        model_classes = self.draft.class_ids if self.draft else ()
        return np.array([self.class_ids.index(class_id) for class_id in model_classes], np.int16)

    @cached_property
    def confirmed(self) -> Ints:
        return label_columns(self.state, self.class_ids)

    @cached_property
    def test_labels(self) -> Ints:
        return label_columns(self.state, self.class_ids, tests=True)

    @cached_property
    def is_confirmed(self) -> Flags:
        return np.asarray(self.confirmed != UNLABELLED)

    @cached_property
    def suggested(self) -> Ints:
        if self.draft is None:
            return np.full(len(self.state.reports), UNLABELLED, np.int16)
        return np.asarray(self.places[self.draft.fit.scores.argmax(axis=1)])

    @cached_property
    def labels(self) -> Ints:
        """The best answer: a person's if there is one."""
        return np.where(self.is_confirmed, self.confirmed, self.suggested)

    @cached_property
    def confidence(self) -> Floats:
        return np.where(self.is_confirmed, 1.0, self.draft.fit.confidence if self.draft else 0.0)

    @cached_property
    def standing(self) -> Ints:
        return np.select(
            [
                self.is_confirmed,
                self.suggested == UNLABELLED,
                self.confidence < UNDECIDED_BELOW,
                self.confidence < HIGH_FROM,
            ],
            [Standing.CONFIRMED, Standing.UNLABELLED, Standing.UNDECIDED, Standing.MEDIUM],
            Standing.HIGH,
        )

    @cached_property
    def review_queue(self) -> Ints:
        """The rows of unconfirmed reports, the one to ask about first."""
        if self.draft is None:
            return np.empty(0, np.int64)
        return self.draft.review_order[~self.is_confirmed[self.draft.review_order]]

    def count(self, standing: Standing) -> int:
        return int((self.standing == standing).sum())

    def class_sizes(self, labels: Ints) -> Ints:
        return np.bincount(labels[labels != UNLABELLED], minlength=len(self.class_ids))

    def class_name(self, place: int) -> str:
        return "" if place == UNLABELLED else self.state.classes[place].name
