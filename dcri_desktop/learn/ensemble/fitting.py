"""Takes a lesson through the four phases."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.learn.ensemble.linear import Features, Linear
from dcri_desktop.learn.ensemble.references import from_references
from dcri_desktop.learn.ensemble.sample import NOT_IN_IT, Sample, draw
from dcri_desktop.learn.ensemble.training import PASSES, Trainer
from dcri_desktop.learn.ensemble.views import build_views
from dcri_desktop.learn.lesson import Lesson
from dcri_desktop.learn.model import (
    UNLABELLED,
    Fit,
    Model,
    Reading,
    best_of,
    margins,
)
from dcri_desktop.text.arrays import Ints
from dcri_desktop.text.weighting import rarity_from, unit_tfidf

_FEWEST_TO_TRAIN = 20  # with fewer reports self-training does harm, and the references decide
_PASSES_IN_A_ROUND = 5
_HALF_CONFIDENCE = 0.2
_WITHOUT_THE_REFERENCES = 0.74  # the most confidence in a class that the references didn't choose

_Kept = TypeVar("_Kept")


class Memory:
    """Work that a new answer leaves as it is, kept between the fits of one project."""

    def __init__(self) -> None:
        self._kept: dict[str, dict[bytes, Any]] = {}

    def recall(self, kind: str, inputs: list[Any], work: Callable[[], _Kept]) -> _Kept:
        digest = hashlib.sha256()
        for array in inputs:
            digest.update(np.ascontiguousarray(array).data)
        kept = self._kept.get(kind, {})
        value: _Kept = kept[digest.digest()] if digest.digest() in kept else work()
        # Two of a kind: the project's, and that of a change being previewed.
        others = [item for item in kept.items() if item[0] != digest.digest()]
        self._kept[kind] = dict([*others[-1:], (digest.digest(), value)])
        return value


def fit_ensemble(
    lesson: Lesson,
    progress: Progress = unwatched,
    memory: Memory | None = None,
    *,
    brief: bool = False,
) -> Fit:
    """A `brief` fit has the same model, but skips the earlier rounds and the coverage."""
    memory = memory or Memory()

    # Phase 1. A term of one report alone links it to nothing, unless a reference has it too.
    cited = {*lesson.passages.terms, *lesson.names.terms}
    is_cited = np.array([term in cited for term in lesson.reports.terms], bool)
    words = lesson.vocabulary((lesson.spread > 1) | is_cited, Reading.OPENING_FIRST)
    emphasis = words.emphasis * rarity_from(words.spread, int((~lesson.is_hidden).sum()))
    has_text = lesson.reports.has_words
    vectors = (
        lesson.meanings.reports if lesson.meanings else np.empty((len(has_text), 0), np.float32)
    )
    everyone = Features(unit_tfidf(words.counts, emphasis), vectors)
    sample = draw(words.terms, words.counts, lesson.in_order(lesson.teaches))
    reports, rules = everyone.rows(sample.rows), lesson.rules(words)
    inputs = [reports.words.data, reports.words.indices, reports.words.indptr, reports.meaning]
    views = memory.recall(
        "views",
        inputs,
        lambda: (
            build_views(reports, sample.seeds, progress) if len(reports) >= _FEWEST_TO_TRAIN else {}
        ),
    )

    # Phase 2.
    trainer = Trainer(reports, views, from_references(lesson, words, emphasis, reports))
    sample_rules = rules.rows(sample.rows)

    def train(pinned: Ints, every: int) -> list[Linear]:
        models = []
        for number, scores in enumerate(
            trainer.passes(pinned, lambda s: sample_rules.applied(s)[0]), start=1
        ):
            progress("Labelling reports", number / PASSES)
            if number % every == 0:
                models.append(trainer.distilled(scores))
        return models

    # Phase 3 doesn't depend on the answers. Phase 4 starts over with them held fixed.
    answered = lesson.in_order(lesson.pinned != UNLABELLED)
    models = [trainer.from_references]
    inputs = [*inputs, trainer.first_scores, *sample_rules.arrays()]
    nobody = np.full(len(reports), UNLABELLED)
    if not brief:
        models += memory.recall("rounds", inputs, lambda: train(nobody, _PASSES_IN_A_ROUND))
    elif not len(answered):
        models += train(nobody, PASSES)
    rounds_before_answers = len(models)
    if len(answered):
        trained = [models[0], *train(_pinned_in(sample, lesson.pinned), PASSES)][-1]
        answers = lesson.answers[answered].astype(np.float32)
        models.append(trainer.corrected(trained, everyone.rows(answered), answers))

    final, usual = models[-1], trainer.usual_meaning @ models[-1].meaning
    model = Model(
        words.terms,
        emphasis,
        Reading.OPENING_FIRST,
        final.words,
        final.bias + usual,
        words.taught,
        words.sides,
        final.meaning,
        usual,
    )
    scores = (
        everyone.words @ model.weights + model.bias + model.meaning_scores(lesson.reports, vectors)
    )
    scores, pulls = rules.applied(scores)
    rounds = [best_of(rules.applied(each.scores(everyone))[0]) for each in models[:-1]] + [
        best_of(scores)
    ]
    has_evidence = has_text if lesson.meanings else np.diff(everyone.words.indptr) > 0
    lead = np.where(has_evidence, margins(scores) * (lesson.classes - 1) ** 0.5 / lesson.classes, 0)
    confidence = lead / (lead + _HALF_CONFIDENCE)
    return Fit(
        replace(model, pulls=pulls),
        scores,
        confidence=np.where(
            rounds[0] == rounds[-1], confidence, np.minimum(confidence, _WITHOUT_THE_REFERENCES)
        ),
        priority=lead,
        rounds=np.array(rounds),
        round_weights=np.array([each.words for each in models], np.float16),
        rounds_before_answers=rounds_before_answers,
        coverage=np.empty(0) if brief else trainer.coverage(everyone),
    )


def _pinned_in(sample: Sample, pinned: Ints) -> Ints:
    """An answer speaks for its copies. Where copies' answers differ, the last class's stands."""
    rows = np.flatnonzero((pinned != UNLABELLED) & (sample.place_of != NOT_IN_IT))
    in_sample = np.full(len(sample.rows), UNLABELLED)
    np.maximum.at(in_sample, sample.place_of[rows], pinned[rows])
    return in_sample
