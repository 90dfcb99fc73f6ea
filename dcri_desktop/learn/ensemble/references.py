"""Phase 2: the model that the references and the class names give by themselves."""

from itertools import count, repeat

import numpy as np

from dcri_desktop.learn.ensemble.algebra import TINY, size_of, unit_rows
from dcri_desktop.learn.ensemble.linear import Features, Linear
from dcri_desktop.learn.lesson import Lesson, Vocabulary
from dcri_desktop.learn.model import centred
from dcri_desktop.text.arrays import Floats
from dcri_desktop.text.weighting import rarity, unit_tfidf

WEIGHTS = {"passage words": 1.0, "name words": 0.6, "passage meaning": 0.2, "name meaning": 0.4}
_WHITENING_RIDGE = 0.008
_LEAST_SPREAD = 0.002  # for corpora too small or too uniform to show one


def from_references(
    lesson: Lesson, words: Vocabulary, term_rarity: Floats, reports: Features
) -> Linear:
    members = np.eye(lesson.classes, dtype=np.float32)[lesson.passage_classes]
    shares = members / np.maximum(
        members.sum(axis=0), 1
    )  # a long reference weighs like a short one

    # In the references' own vocabulary, so that a passage isn't reduced to its few shared words.
    used = [t for t in lesson.passages.terms if lesson.teaching.emphasis.get(t, 1)]
    passages = lesson.passages.in_terms(used)
    centres = unit_rows((unit_tfidf(passages, rarity(passages)).T @ shares).T)
    centres = unit_rows(
        centres * centres / (centres.sum(axis=0) + TINY)
    )  # shared wording counts less
    columns = list(map(dict(zip(used, count())).get, words.terms, repeat(-1)))
    centres = np.pad(centres, [(0, 0), (0, 1)])[:, columns]

    names = lesson.names.in_terms(words.terms)
    in_names = np.bincount(names.indices, minlength=len(words.terms)).astype(np.float32)
    named = unit_tfidf(names, term_rarity / np.maximum(in_names, 1) ** 2).toarray()
    by_words = _blend(reports.words, {"passage words": centres, "name words": named})

    by_meaning = np.zeros((0, lesson.classes), np.float32)
    if lesson.meanings:
        apart = _telling_directions(lesson.meanings.passages, shares)
        by_meaning = _blend(
            reports.meaning, {"passage meaning": apart, "name meaning": lesson.meanings.names}
        )
    model = Linear(by_words, by_meaning, np.zeros(lesson.classes, np.float32))
    return model * (1 / (size_of(model.scores(reports)) + 0.01))


def _telling_directions(passages: Floats, shares: Floats) -> Floats:
    """Each class's mean passage, whitened: what varies in all references alike counts less."""
    weight = shares.sum(axis=1, keepdims=True) / shares.shape[1]
    around = passages - weight.T @ passages / (weight.sum() + TINY)
    spread = around.T @ (weight * around) + _WHITENING_RIDGE * np.eye(passages.shape[1])
    return unit_rows(np.linalg.solve(spread, around.T @ shares).T)


def _blend(features: Floats, views: dict[str, Floats]) -> Floats:
    """The sum of (classes, features) views, each scaled by how much it varies between reports."""
    parts = []
    for name, rows in views.items():
        weights = centred(rows.T)
        scores = features @ weights
        spread = size_of(scores - scores.sum(axis=0) / max(len(scores), 1)) + _LEAST_SPREAD
        parts.append(WEIGHTS[name] / spread * weights)
    return np.sum(parts, axis=0, dtype=np.float32)  # type: ignore[no-any-return]
