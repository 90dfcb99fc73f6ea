"""Where each report stands: a project's labels laid over a draft's suggestions."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from dcri_desktop.domain.records import NO_CLASS
from dcri_desktop.domain.releases import Release, release_in_force
from dcri_desktop.domain.settings import Settings
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.learn.hiclass import labels_above_gap
from dcri_desktop.learn.model import UNLABELLED
from dcri_desktop.services.model.drafts import Draft
from dcri_desktop.services.model.glossaries import edits_by_term
from dcri_desktop.services.model.label_arrays import (
    first_class,
    label_matrix,
    no_members,
    rows_flagged,
)
from dcri_desktop.stats.accuracy import calibration
from dcri_desktop.text.arrays import Flags, Floats, Ints

__all__ = ["UNLABELLED", "Flags", "Floats", "Ints", "Results", "Standing"]

HIGH_FROM = 0.75
_FEWEST_TO_CALIBRATE = 50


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
    in_force: Draft | None = None  # a release's labels, where `draft` is the working one

    @staticmethod
    def of(state: ProjectState, draft: Draft | None, in_force: Draft | None = None) -> "Results":
        """A draft that lags behind the labels serves; one for other reports or classes doesn't."""
        if (
            draft
            and draft.fits_reports(state)
            and {c.id for c in state.classes} >= {*draft.class_ids}
        ):
            return Results(state, draft, in_force)
        return Results(state, None)

    @cached_property
    def _rules(self) -> Release | Settings:
        """A release keeps the settings that it was tested with."""
        release = release_in_force(self.state)
        is_its = release and self.draft and self.draft.release == release.name
        return release if release and is_its else self.state.settings

    @property
    def undecided_below(self) -> float:
        return self._rules.undecided_below

    @cached_property
    def class_ids(self) -> list[str]:
        return [report_class.id for report_class in self.state.classes]

    @cached_property
    def places(self) -> Ints:
        """The class behind each of the model's columns."""
        model_classes = self.draft.class_ids if self.draft else ()
        return np.array([self.class_ids.index(class_id) for class_id in model_classes], np.int16)

    @cached_property
    def confirmed_members(self) -> Flags:
        return label_matrix(self.state, self.class_ids, self.state.peoples_labels)

    @cached_property
    def suggested_members(self) -> Flags:
        members = no_members(len(self.state.reports), len(self.class_ids))
        if self.draft and self._rules.several_labels:
            members[:, self.places] = labels_above_gap(self.draft.fit.scores)[0]
        elif self.draft:
            members[np.arange(len(members)), self.suggested] = True
        return members

    @cached_property
    def members(self) -> Flags:
        """(reports, classes): a person's answer if there is one. Count classes with this."""
        members: Flags = self.suggested_members & ~self.is_confirmed[:, None]
        members |= self.confirmed_members
        return members

    @cached_property
    def is_confirmed(self) -> Flags:
        return rows_flagged(self.state, self.state.peoples_labels)

    @cached_property
    def is_deferred(self) -> Flags:
        return rows_flagged(self.state, self.state.deferrals) & ~self.is_confirmed

    @cached_property
    def is_withheld(self) -> Flags:
        """Waiting in the blind sample: nothing may show their suggestion."""
        return rows_flagged(self.state, self.state.blind_sample) & ~self.is_confirmed

    @cached_property
    def test_members(self) -> Flags:
        return label_matrix(self.state, self.class_ids, self.state.test_labels)

    @cached_property
    def blind_rows(self) -> Ints:
        return np.flatnonzero(rows_flagged(self.state, self.state.blind_answers))

    @cached_property
    def imported_test_rows(self) -> Ints:
        """Without those that a person has since answered: the model may have learned them."""
        return np.flatnonzero(
            rows_flagged(self.state, self.state.test_labels)
            & ~self.is_confirmed
            & ~self.is_withheld
        )

    @cached_property
    def tested_rows(self) -> Ints:
        """What accuracy is measured on: the blind check, once it is no smaller than a few dozen."""
        blind, imported = self.blind_rows, self.imported_test_rows
        return blind if len(blind) >= min(_FEWEST_TO_CALIBRATE, len(imported)) else imported

    def is_right(self, rows: Ints) -> Flags:
        return np.asarray((self.suggested_members[rows] == self.test_members[rows]).all(axis=1))

    @cached_property
    def chance_right(self) -> Floats | None:
        """Each suggestion's chance of being right, once there are test labels to work that out."""
        rows = self.tested_rows
        if self.draft is None or len(rows) < _FEWEST_TO_CALIBRATE:
            return None
        confidence = self.draft.fit.confidence
        slope, intercept = calibration(confidence[rows], self.is_right(rows))
        return np.asarray(1 / (1 + np.exp(-slope * confidence - intercept)))

    @cached_property
    def suggested(self) -> Ints:
        if self.draft is None:
            return np.full(len(self.state.reports), UNLABELLED, np.int16)
        return np.asarray(self.places[self.draft.fit.best])

    @cached_property
    def labels(self) -> Ints:
        """One class for each report, to show and to sort by. UNLABELLED for "None of these"."""
        labels = self.suggested.copy()
        labels[self.is_confirmed] = first_class(self.confirmed_members[self.is_confirmed])
        return labels

    @cached_property
    def confidence(self) -> Floats:
        return np.where(self.is_confirmed, 1.0, self.draft.fit.confidence if self.draft else 0.0)

    @cached_property
    def standing(self) -> Ints:
        return np.select(
            [
                self.is_confirmed,
                self.suggested == UNLABELLED,
                self.confidence < self.undecided_below,
                self.confidence < HIGH_FROM,
            ],
            [Standing.CONFIRMED, Standing.UNLABELLED, Standing.UNDECIDED, Standing.MEDIUM],
            Standing.HIGH,
        )

    @cached_property
    def review_queue(self) -> Ints:
        """The rows of the reports that may be asked about, the most useful first."""
        if self.draft is None:
            return np.empty(0, np.int64)
        queue = self.draft.review_order[self.may_be_asked[self.draft.review_order]]
        if self.in_force:
            return queue[np.argsort(~self._is_undecided[queue], kind="stable")]
        return queue

    @cached_property
    def _is_undecided(self) -> Flags:
        """By the release if there is one, since its labels are those that count."""
        official = Results.of(self.state, self.in_force)
        return np.asarray((official if official.draft else self).standing == Standing.UNDECIDED)

    @cached_property
    def may_be_asked(self) -> Flags:
        is_settled = self.is_confirmed | self.is_deferred | self.is_withheld
        return ~(is_settled | self.draft.is_held_out) if self.draft else ~is_settled

    @cached_property
    def edited_terms(self) -> frozenset[str]:
        return frozenset(edits_by_term(self.state))

    def standing_text(self, row: int) -> str:
        standing = Standing(self.standing[row])
        if self.is_withheld[row]:
            return "Blind check"
        if self.chance_right is None or standing in (Standing.CONFIRMED, Standing.UNLABELLED):
            return standing.text
        return f"{standing.text}, {min(self.chance_right[row], 0.99):.0%}"

    @property
    def undecided_in_queue(self) -> int:
        return int(self._is_undecided[self.review_queue].sum())

    def class_sizes(self, *, confirmed_only: bool = False) -> list[int]:
        members = self.confirmed_members if confirmed_only else self.members
        return [int(np.count_nonzero(of_class)) for of_class in members.T]

    def count(self, standing: Standing) -> int:
        return int((self.standing == standing).sum())

    def label_text(self, row: int) -> str:
        """For the screen."""
        return "Hidden" if self.is_withheld[row] else self._label_text(row, " + ")

    def _label_text(self, row: int, joiner: str) -> str:
        names = joiner.join(map(self.class_name, np.flatnonzero(self.members[row]).tolist()))
        return names or (NO_CLASS if self.is_confirmed[row] else "")

    def label_texts(self, joiner: str) -> list[str]:
        names = [*(report_class.name for report_class in self.state.classes), ""]  # UNLABELLED
        texts = [names[place] for place in self.labels.tolist()]
        for row in np.flatnonzero(self.members.sum(axis=1) != 1).tolist():
            texts[row] = self._label_text(row, joiner)
        return texts

    def label_colour(self, row: int) -> int | None:
        place = self.labels[row]
        return (
            None
            if place == UNLABELLED or self.is_withheld[row]
            else self.state.classes[place].colour
        )

    def class_name(self, place: int) -> str:
        return "" if place == UNLABELLED else self.state.classes[place].name
