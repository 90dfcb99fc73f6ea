"""HIClass as a method: SVMs trained on confirmed reports, labelled terms and reference passages."""

import numpy as np
from scipy import sparse

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.learn.lesson import Lesson
from dcri_desktop.learn.model import Fit, Model, Reading, best_of, margins
from dcri_desktop.learn.rules import BARRED
from dcri_desktop.learn.svm import fit_one_vs_rest, largest_gap
from dcri_desktop.text.arrays import Flags, Floats
from dcri_desktop.text.weighting import rarity_from, unit_tfidf

_HALF_CONFIDENCE = 0.3  # the gap between SVM scores that gives 0.5
_FEW_REPORTS = 200  # with fewer, even a term of one report is worth a weight


def fit_svm(lesson: Lesson, progress: Progress = unwatched, *, several: bool = False) -> Fit:
    words = lesson.vocabulary(lesson.spread >= 1 + (lesson.visible > _FEW_REPORTS), Reading.TFIDF)
    emphasis = words.emphasis * rarity_from(words.spread, lesson.visible)
    features = unit_tfidf(words.counts, emphasis)

    # A labelled term is a document of one word. One that is only against a class is in none.
    # It has no say in the bias, or the class with the most terms would take every report.
    one_word = sparse.eye_array(len(words.terms), dtype=np.float32, format="csr")[words.taught]
    given = [one_word, unit_tfidf(lesson.passages.in_terms(words.terms), emphasis)]
    given_classes = [words.sides > 0, lesson.passage_classes[:, None] == np.arange(lesson.classes)]
    answered = lesson.in_order(lesson.is_answered & ~lesson.is_held_out)
    stages = [(given, given_classes)]
    if len(answered):
        stages.append(([*given, features[answered]], [*given_classes, lesson.answers[answered]]))

    rounds, round_weights = [], []
    for texts, members in stages:
        examples = sparse.vstack(texts, format="csr")
        is_document = np.arange(examples.shape[0]) >= len(words.taught)
        weights, bias = fit_one_vs_rest(examples, np.vstack(members), progress, is_document)
        scores = lesson.rules(words).limited(features @ weights + bias)
        rounds.append(best_of(scores))
        round_weights.append(weights)

    gaps = labels_above_gap(scores)[1] if several else margins(scores)
    gaps = np.where(np.diff(features.indptr) > 0, gaps, 0)
    no_pulls = np.zeros_like(words.sides)
    return Fit(
        Model(words.terms, emphasis, Reading.TFIDF, weights, bias, words.taught, no_pulls),
        scores,
        confidence=gaps / (gaps + _HALF_CONFIDENCE),
        priority=gaps,
        rounds=np.array(rounds),
        round_weights=np.array(round_weights, np.float16),
        rounds_before_answers=1,
    )


def labels_above_gap(scores: Floats) -> tuple[Flags, Floats]:
    """The largest-gap rule among the classes that each report may have. The best always counts."""
    is_allowed = scores > BARRED
    lowest = np.where(is_allowed, scores, np.inf).min(axis=1, keepdims=True)
    members, gaps = largest_gap(np.where(is_allowed, scores, lowest))
    members[np.arange(len(scores)), scores.argmax(axis=1)] = True
    return members, gaps
