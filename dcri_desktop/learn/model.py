"""What every method returns, so that every pane works with each."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from dcri_desktop.text.arrays import Floats, Ints, Sparse
from dcri_desktop.text.counts import TermCounts, Terms
from dcri_desktop.text.weighting import unit_tfidf

UNLABELLED = -1


class Reading(StrEnum):
    """How a text's counts become its features."""

    COUNTS = "counts"
    TFIDF = "TF-IDF"
    OPENING_FIRST = "TF-IDF, opening first"


def _nothing() -> Floats:
    return np.empty((0, 0), np.float32)


@dataclass(frozen=True)
class Model:
    """A sum of parts. It gives a report the same label alone or in any batch."""

    terms: tuple[str, ...]
    emphasis: Floats  # (terms,) what a use of each term counts for
    reading: str  # a `Reading`
    weights: Floats  # (terms, classes), each row centred on zero
    bias: Floats  # (classes,)
    taught: Ints  # the places in `terms` of those that a person tied to a class
    pulls: Floats  # (taught, classes), added once to any report that has the term
    meaning: Floats = field(default_factory=_nothing)  # (vector width, classes), if it uses vectors
    usual_meaning_scores: Floats = field(default_factory=_nothing)  # (classes,) counted in `bias`

    @cached_property
    def place_of(self) -> dict[str, int]:
        return {term: place for place, term in enumerate(self.terms)}

    def features(self, counts: TermCounts) -> Sparse:
        return weighted(
            counts_for(self.reading, counts, self.place_of), self.emphasis, self.reading
        )

    def scores(self, counts: TermCounts, vectors: Floats | None = None) -> Floats:
        """(texts, classes); the highest wins."""
        features = self.features(counts)
        scores = features @ self.weights + self.bias
        if vectors is not None:
            scores = scores + self.meaning_scores(counts, vectors)
        return np.asarray(scores + features[:, self.taught].sign() @ self.pulls)

    def meaning_scores(self, counts: TermCounts, vectors: Floats) -> Floats:
        """How each text's meaning differs from the usual report's. None, if it has no words."""
        # Not through BLAS, whose rounding depends on how many rows there are.
        scores = np.einsum("nd,kd->nk", vectors, np.ascontiguousarray(self.meaning.T))
        return np.asarray((scores - self.usual_meaning_scores) * counts.has_words[:, None])

    def word_scores(self, counts: TermCounts) -> tuple[Ints, Floats]:
        """For one text: the places of its terms, and what each adds to each class's score."""
        features = self.features(counts)
        scores = features.data[:, None] * self.weights[features.indices]
        scores += (features.indices[:, None] == self.taught) @ self.pulls
        return features.indices, scores


def counts_for(reading: str, counts: TermCounts, terms: Terms) -> Sparse:
    return (
        counts.opening_first(terms) if reading == Reading.OPENING_FIRST else counts.in_terms(terms)
    )


def weighted(counts: Sparse, emphasis: Floats, reading: str) -> Sparse:
    if reading != Reading.COUNTS:
        return unit_tfidf(counts, emphasis)
    data = counts.data * emphasis[counts.indices]
    return type(counts)((data, counts.indices, counts.indptr), shape=counts.shape)


@dataclass(frozen=True)
class Fit:
    """A model, and what it made of the reports."""

    model: Model
    scores: Floats  # (reports, classes)
    confidence: Floats  # (reports,) from 0 to 1. It orders suggestions and is no probability.
    priority: Floats  # (reports,) the lowest is the one to ask about first
    rounds: Ints  # (rounds, reports): the labels from the references, then after each round
    round_weights: Floats  # (rounds, terms, classes): the term weights behind those labels
    rounds_before_answers: int  # how many of `rounds` came before the person's answers entered
    coverage: Floats = field(
        default_factory=_nothing
    )  # (reports,) by any reference; about 1 if usual

    @cached_property
    def best(self) -> Ints:
        return best_of(self.scores)


def centred(weights: Floats) -> Floats:
    """The same labels as before, but a weight of zero now means "says nothing"."""
    return np.ascontiguousarray(weights - weights.mean(axis=1, keepdims=True))


def best_of(scores: Floats) -> Ints:
    return np.asarray(scores.argmax(axis=1), np.int16)


def margins(scores: Floats) -> Floats:
    """How far each row's best score is ahead of its second."""
    top_two = np.partition(scores, -2, axis=1)[:, -2:]
    return np.asarray(top_two[:, 1] - top_two[:, 0])
