"""Generated corpora for the learners."""

import numpy as np
from scipy import sparse

from dcri_desktop.learn.lesson import Lesson
from dcri_desktop.text.counts import TermCounts


def as_counts(matrix):
    terms = tuple(f"t{column:03}" for column in range(np.shape(matrix)[1]))
    return TermCounts(terms, terms, sparse.csr_array(np.array(matrix, np.float32)))


def noisy_corpus(seed, reports=300, classes=4, terms=120):
    chance = np.random.default_rng(seed)
    topics = chance.dirichlet(np.full(terms, 0.4), classes)
    truth = chance.integers(classes, size=reports)
    counts = np.array([chance.multinomial(12, topics[label]) for label in truth])
    blurred = 0.4 * topics + 0.6 * chance.dirichlet(np.full(terms, 0.4), classes)
    return counts, np.array([chance.multinomial(600, topic) for topic in blurred]), truth


def lesson_of(counts, references, answers=None, **others):
    answers = np.full(len(counts), -1) if answers is None else answers
    classes = np.arange(len(references))
    others.setdefault("by_key", np.arange(len(counts)))
    others.setdefault("is_held_out", np.zeros(len(counts), bool))
    return Lesson(
        as_counts(counts),
        as_counts(counts),
        as_counts(references),
        classes,
        as_counts(np.zeros_like(references)),
        answers[:, None] == classes,
        answers >= 0,
        **others,
    )
