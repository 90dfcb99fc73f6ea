"""All that a method may learn from, and the rules that bind every method alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dcri_desktop.learn.model import UNLABELLED, Reading, counts_for
from dcri_desktop.learn.rules import Rules
from dcri_desktop.text.arrays import Flags, Floats, Ints, Sparse
from dcri_desktop.text.counts import TermCounts


@dataclass(frozen=True)
class Teaching:
    """What a person said about terms."""

    sides: Mapping[tuple[str, int], int] = field(default_factory=dict)  # term, class: 1 or -1
    emphasis: Mapping[str, float] = field(default_factory=dict)  # 0 ignores a term
    kept: frozenset[str] = frozenset()  # whatever the method's filter says

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(sorted(term for term, weight in self.emphasis.items() if not weight))


@dataclass(frozen=True)
class Meanings:
    """Sentence vectors, row for row with the lesson's counts."""

    reports: Floats
    passages: Floats
    names: Floats


@dataclass(frozen=True)
class Vocabulary:
    """The terms that a method works with."""

    terms: tuple[str, ...]
    counts: Sparse  # (reports, terms)
    emphasis: Floats  # (terms,)
    taught: Ints  # places in `terms`
    sides: Floats  # (taught, classes)
    spread: Ints  # (terms,) see `Lesson.spread`


@dataclass(frozen=True)
class Lesson:
    reports: TermCounts
    plain_reports: TermCounts  # without the ignored terms, and under no other term edit
    passages: TermCounts  # of the references
    passage_classes: Ints
    names: TermCounts  # one row for each class
    answers: Flags  # (reports, classes): what people confirmed
    is_answered: Flags  # with no class in `answers`, the answer was "None of these"
    is_held_out: Flags  # these get scores, but neither their text nor their label is learned from
    by_key: Ints  # all rows, in an order that the order of the import has no part in
    allowed: Flags | None = None  # (reports, classes)
    teaching: Teaching = field(default_factory=Teaching)
    meanings: Meanings | None = None

    @property
    def classes(self) -> int:
        return int(self.answers.shape[1])

    @property
    def visible(self) -> int:
        return int((~self.is_held_out).sum())

    @cached_property
    def teaches(self) -> Flags:
        """The reports that a method with one class for each may learn from."""
        return ~self.is_held_out & (self.answers.any(axis=1) | ~self.is_answered)

    @cached_property
    def pinned(self) -> Ints:
        """Each report's confirmed class, or UNLABELLED."""
        is_pinned = self.is_answered & self.teaches
        return np.where(is_pinned, self.answers.argmax(axis=1), UNLABELLED).astype(np.int16)

    def in_order(self, chosen: Flags) -> Ints:
        """The chosen rows, so that sums over them round the same way in any row order."""
        return self.by_key[chosen[self.by_key]]

    @cached_property
    def spread(self) -> Ints:
        """How many reports use each term, without the hidden ones."""
        return self.spread_in(self.reports)

    def spread_in(self, reports: TermCounts) -> Ints:
        return (
            reports.texts_per_term - reports.rows(np.flatnonzero(self.is_held_out)).texts_per_term
        )

    def vocabulary(self, passes_filter: Flags, reading: Reading) -> Vocabulary:
        """The method's own choice of the reports' terms, overruled by the teaching."""
        teaching, column_of = self.teaching, self.reports.column_of
        chosen, emphasis = passes_filter.copy(), np.ones(len(passes_filter), np.float32)
        for term in {*teaching.kept, *teaching.emphasis, *(term for term, _ in teaching.sides)}:
            if term in column_of:
                emphasis[column_of[term]] = teaching.emphasis.get(term, 1)
                chosen[column_of[term]] = True
        columns = np.flatnonzero(chosen & (emphasis > 0) & (self.spread > 0))
        terms = tuple(map(self.reports.terms.__getitem__, columns.tolist()))

        place_of = {term: place for place, term in enumerate(terms)} if teaching.sides else {}
        taught = sorted({place_of[term] for term, _ in teaching.sides if term in place_of})
        sides = np.zeros((len(taught), self.classes), np.float32)
        for (term, class_place), side in teaching.sides.items():
            if term in place_of:
                sides[taught.index(place_of[term]), class_place] = side
        counts = counts_for(reading, self.reports, terms)
        return Vocabulary(
            terms,
            counts,
            emphasis[columns],
            np.array(taught, np.int64),
            sides,
            self.spread[columns],
        )

    def rules(self, words: Vocabulary) -> Rules:
        return Rules(
            words.counts[:, words.taught].sign(), words.sides, self.allowed, self.is_held_out
        )
