"""What every method takes and returns, so that every pane works with each."""

from dataclasses import dataclass

import numpy as np

from dcri_desktop.text.arrays import Floats, Ints, Sparse
from dcri_desktop.text.counts import TermCounts

UNLABELLED = -1


@dataclass(frozen=True)
class Lesson:
    """All that a method may learn from."""

    reports: TermCounts
    references: TermCounts  # one row for each class
    answers: Ints  # (reports,) the class that a person confirmed, or UNLABELLED


@dataclass(frozen=True)
class Model:
    """A linear model. It gives a report the same answer alone or in any batch."""

    terms: tuple[str, ...]
    weights: Floats  # (terms, classes), each row centred on zero

    def features(self, counts: TermCounts) -> Sparse:
        """(texts, terms). A text's score is the sum of its features times their weights."""
        return counts.in_terms(self.terms)

    def scores(self, counts: TermCounts) -> Floats:
        """(texts, classes); the highest wins."""
        return np.asarray(self.features(counts) @ self.weights)


@dataclass(frozen=True)
class Fit:
    """A model, and what it made of the reports it was fitted to."""

    model: Model
    reference_weights: Floats  # like `Model.weights`, but from the references alone
    scores: Floats  # (reports, classes)
    confidence: Floats  # (reports,) from 0 to 1. It orders suggestions and is no probability.
    rounds: Ints  # (rounds, reports): the labels from the references, then after each round
    rounds_before_answers: int  # how many of `rounds` came before the person's answers entered
    settled: bool  # False if the labels were still moving at the last round allowed
