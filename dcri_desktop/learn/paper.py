"""DCRI with multinomial naive Bayes: Algorithm 1 of the paper, with its gaps filled."""

import numpy as np
from scipy import sparse

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.learn.model import UNLABELLED, Fit, Lesson, Model
from dcri_desktop.text.arrays import Floats, Ints, Sparse

REFERENCE_SMOOTHING = 5.0  # the paper's a
ROUND_SMOOTHING = 1.0  # the paper has none, which gives log 0 for a word unseen in a class
RAREST, COMMONEST = 0.01, 0.5  # share of the reports that a term may be in
_FEW = 5  # a term in this few reports is never too common, or a tiny corpus would lose its words
MOST_ROUNDS = 20
_HALF_CONFIDENCE = 3.0  # the surprise, -log(1 - posterior), that gives a confidence of 0.5


def fit_paper(lesson: Lesson, progress: Progress = unwatched) -> Fit:
    # Phase 1: bag of words.
    size = len(lesson.answers)
    spread = lesson.reports.texts_per_term
    kept = np.flatnonzero((spread >= RAREST * size) & (spread <= max(COMMONEST * size, _FEW)))
    terms = tuple(lesson.reports.terms[column] for column in kept)
    counts = lesson.reports.matrix[:, kept].astype(np.float64)

    # Phase 2: each report goes to the reference most likely to have produced its words.
    from_references = log_shares(lesson.references.in_terms(terms).toarray(), REFERENCE_SMOOTHING)
    rounds = [_best(counts @ _centred(from_references))]

    # Phase 3: train on the labels, label again, and repeat.
    nobody = np.full(size, UNLABELLED)
    weights, settled = _iterate(counts, rounds, nobody, from_references, progress)
    rounds_before_answers = len(rounds)

    # Phase 4: the same with the answers held fixed, where the paper would overwrite them.
    if (lesson.answers != UNLABELLED).any():
        weights, settled = _iterate(counts, rounds, lesson.answers, from_references, progress)

    scores = counts @ weights
    return Fit(
        Model(terms, weights),
        _centred(from_references),
        scores,
        _confidence(scores),
        np.array(rounds),
        rounds_before_answers,
        settled,
    )


def log_shares(counts: Floats, smoothing: float) -> Floats:
    """Each class's log distribution over the terms, (classes, terms): equations 1 and 5."""
    smoothed = counts.astype(np.float64) + smoothing
    return np.asarray(np.log(smoothed / smoothed.sum(axis=1, keepdims=True)))


def _iterate(
    counts: Sparse, rounds: list[Ints], answers: Ints, from_references: Floats, progress: Progress
) -> tuple[Floats, bool]:
    """Adds each round's labels to `rounds`. Returns the last weights, and whether they settled."""
    classes = len(from_references)
    labels = np.where(answers == UNLABELLED, rounds[-1], answers)
    totals = _class_totals(counts, labels, classes)
    for number in range(MOST_ROUNDS):
        progress("Labelling reports", number / MOST_ROUNDS)
        # A class that has lost all its reports is described by its reference again.
        has_reports = totals.any(axis=1, keepdims=True)
        weights = _centred(
            np.where(has_reports, log_shares(totals, ROUND_SMOOTHING), from_references)
        )
        previous = labels
        labels = np.where(answers == UNLABELLED, _best(counts @ weights), answers).astype(np.int16)
        rounds.append(labels)
        moved = np.flatnonzero(labels != previous)
        if not len(moved):
            return weights, True
        # Counts add up, so only the reports that moved need counting again.
        moved_counts = counts[moved]
        totals += _class_totals(moved_counts, labels[moved], classes)
        totals -= _class_totals(moved_counts, previous[moved], classes)
    return weights, False


def _class_totals(counts: Sparse, labels: Ints, classes: int) -> Floats:
    rows = np.arange(len(labels), dtype=np.int32)
    members = sparse.csr_array(
        (np.ones(len(labels)), (labels.astype(np.int32), rows)), shape=(classes, len(labels))
    )
    return np.asarray((members @ counts).toarray())


def _centred(log_shares: Floats) -> Floats:
    """(terms, classes). The same labels as before centring, but zero now means "says nothing"."""
    return np.ascontiguousarray((log_shares - log_shares.mean(axis=0)).T)


def _best(scores: Floats) -> Ints:
    return np.asarray(scores.argmax(axis=1), np.int16)


def _confidence(scores: Floats) -> Floats:
    """Rises with the best class's posterior, worked in logs since that rounds to 1."""
    ranked = np.sort(scores, axis=1)
    log_odds = ranked[:, -1] - np.logaddexp.reduce(ranked[:, :-1], axis=1)
    surprise = np.logaddexp(0, log_odds)
    return np.where(scores.any(axis=1), surprise / (surprise + _HALF_CONFIDENCE), 0.0)
