"""How the labels moved from round to round, and how right they are on test labels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcri_desktop.services.results import UNLABELLED, Ints, Results
from dcri_desktop.stats.accuracy import confusion_matrix, wilson_interval


class Share(NamedTuple):
    right: int
    total: int

    @property
    def value(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.right, self.total)


@dataclass(frozen=True)
class Round:
    name: str
    moved: Ints  # rows whose label differs from the round before
    wrong: Ints  # rows of the test sample that this round had wrong


@dataclass(frozen=True)
class Accuracy:
    rounds: list[Round]
    tested: Ints  # rows with a test label and no confirmed one
    left_out: int  # test labels of reports that the model has since learned from
    confusion: Ints  # rows: test label; columns: suggestion

    def share(self, of: Round) -> Share:
        return Share(len(self.tested) - len(of.wrong), len(self.tested))

    @property
    def overall(self) -> Share:
        return Share(int(self.confusion.trace()), len(self.tested))

    def precision(self, place: int) -> Share:
        return Share(int(self.confusion[place, place]), int(self.confusion[:, place].sum()))

    def recall(self, place: int) -> Share:
        return Share(int(self.confusion[place, place]), int(self.confusion[place].sum()))


def _tested(results: Results) -> Ints:
    return np.flatnonzero((results.test_labels != UNLABELLED) & ~results.is_confirmed)


def share_right(results: Results) -> Share:
    tested = _tested(results)
    return Share(int((results.suggested[tested] == results.test_labels[tested]).sum()), len(tested))


def measure(results: Results) -> Accuracy | None:
    if results.draft is None:
        return None
    fit, truth = results.draft.fit, results.test_labels
    tested = _tested(results)
    rounds = []
    for number, labels in enumerate(fit.rounds):
        after_answers = number - fit.rounds_before_answers + 1
        name = f"Answers {after_answers}" if after_answers > 0 else f"Round {number}"
        rounds.append(
            Round(
                name if number else "References",
                np.flatnonzero(labels != fit.rounds[max(number - 1, 0)]),
                tested[results.places[labels[tested]] != truth[tested]],
            )
        )
    return Accuracy(
        rounds,
        tested,
        len(results.state.test_labels) - len(tested),
        confusion_matrix(truth[tested], results.suggested[tested], len(results.class_ids)),
    )
