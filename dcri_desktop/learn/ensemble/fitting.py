"""Takes a lesson through the four phases."""

from dataclasses import replace
from itertools import compress

import numpy as np

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.learn.ensemble.linear import Features, Linear
from dcri_desktop.learn.ensemble.memory import Memory, fingerprint
from dcri_desktop.learn.ensemble.references import from_references
from dcri_desktop.learn.ensemble.sample import NOT_IN_IT, Sample, draw
from dcri_desktop.learn.ensemble.training import Trainer
from dcri_desktop.learn.ensemble.views import View, slow_views, term_votes
from dcri_desktop.learn.lesson import Lesson, Vocabulary
from dcri_desktop.learn.model import (
    UNLABELLED,
    Fit,
    Model,
    Reading,
    best_of,
    margins,
)
from dcri_desktop.text.arrays import Floats, Ints
from dcri_desktop.text.weighting import rarity_from, unit_tfidf

_FEWEST_TO_TRAIN = 20  # with fewer reports self-training does harm, and the references decide
_ROUNDS = 3
_HALF_CONFIDENCE = 0.2
_WITHOUT_THE_REFERENCES = 0.74  # the most confidence in a class that the references didn't choose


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
    is_cited = np.array(list(map(cited.__contains__, lesson.reports.terms)), bool)
    words = lesson.vocabulary((lesson.spread > 1) | is_cited, Reading.OPENING_FIRST)
    emphasis = words.emphasis * rarity_from(words.spread, lesson.visible)
    no_vectors = np.empty((len(lesson.by_key), 0), np.float32)
    vectors = lesson.meanings.reports if lesson.meanings else no_vectors
    everyone = Features(unit_tfidf(words.counts, emphasis), vectors)
    sample = draw(lesson.plain_reports, lesson.in_order(lesson.teaches))
    reports, rules = everyone.rows(sample.rows), lesson.rules(words)
    views, inputs = _views(lesson, sample, reports, memory, progress)

    # Phase 2.
    trainer = Trainer(
        reports, rules.rows(sample.rows), views, from_references(lesson, words, emphasis, reports)
    )
    models = [trainer.from_references]

    # Phase 3 doesn't depend on the answers. Phase 4 starts over with them held fixed.
    answered, nobody = (
        lesson.in_order(lesson.pinned != UNLABELLED),
        np.full(len(reports), UNLABELLED),
    )
    coverage = np.empty(0)
    if not brief:
        cells = reports.words.data, reports.words.indices
        inputs = fingerprint(inputs, *cells, trainer.first_scores, *trainer.rules.arrays())
        rounds, covering = memory.recall(
            "rounds", inputs, lambda: (trainer.train(nobody, _ROUNDS, progress), trainer.coverage())
        )
        models, coverage = models + rounds, covering.scores(everyone).max(axis=1)
    elif not len(answered):
        models += trainer.train(nobody, 1, progress)
    rounds_before_answers = len(models)
    if len(answered):
        trained = [models[0], *trainer.train(_pinned_in(sample, lesson.pinned), 1, progress)][-1]
        models.append(trainer.corrected(trained, everyone.rows(answered), lesson.answers[answered]))

    model = _as_model(models[-1], words, emphasis, trainer.usual_meaning)
    by_words = everyone.words @ model.weights + model.bias
    scores, pulls = rules.applied(by_words + model.meaning_scores(lesson.reports, vectors))
    labels = [best_of(rules.applied(each.scores(everyone))[0]) for each in models[:-1]]
    labels.append(best_of(scores))
    has_evidence = lesson.reports.has_words if lesson.meanings else np.diff(words.counts.indptr) > 0
    lead = margins(scores) * has_evidence * (lesson.classes - 1) ** 0.5 / lesson.classes
    most_confidence = np.where(labels[0] == labels[-1], 1, _WITHOUT_THE_REFERENCES)
    return Fit(
        replace(model, pulls=pulls),
        scores,
        confidence=np.minimum(lead / (lead + _HALF_CONFIDENCE), most_confidence),
        priority=lead,
        rounds=np.array(labels),
        round_weights=np.array([each.words for each in models], np.float16),
        rounds_before_answers=rounds_before_answers,
        coverage=coverage,
    )


def _views(
    lesson: Lesson, sample: Sample, reports: Features, memory: Memory, progress: Progress
) -> tuple[dict[str, View], bytes]:
    """The views, and the inputs of the slow ones. Those read plain text, so edits keep them."""
    if len(reports) < _FEWEST_TO_TRAIN:
        return {}, b""
    plain, spread = lesson.plain_reports, lesson.spread_in(lesson.plain_reports)

    def work() -> dict[str, View]:
        counts = plain.rows(sample.rows).opening_first(list(compress(plain.terms, spread > 1)))
        words = unit_tfidf(counts, rarity_from(spread[spread > 1], lesson.visible))
        return slow_views(Features(words, reports.meaning), sample.seeds, progress)

    uses = (plain.matrix if plain.sequence is None else plain.sequence)[sample.rows].indices
    inputs = fingerprint(sample.seeds, spread, np.array([lesson.visible]), reports.meaning, uses)
    return {"terms": term_votes(reports.words), **memory.recall("views", inputs, work)}, inputs


def _as_model(final: Linear, words: Vocabulary, emphasis: Floats, usual_meaning: Floats) -> Model:
    usual = usual_meaning @ final.meaning
    return Model(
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


def _pinned_in(sample: Sample, pinned: Ints) -> Ints:
    """An answer speaks for its copies. Where copies' answers differ, the last class's stands."""
    rows = np.flatnonzero((pinned != UNLABELLED) & (sample.place_of != NOT_IN_IT))
    in_sample = np.full(len(sample.rows), UNLABELLED)
    np.maximum.at(in_sample, sample.place_of[rows], pinned[rows])
    return in_sample
