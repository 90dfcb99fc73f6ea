import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from dcri_desktop.learn.ensemble.fitting import fit_ensemble
from dcri_desktop.learn.ensemble.linear import Features, regress
from dcri_desktop.learn.ensemble.memory import Memory
from dcri_desktop.learn.ensemble.views import slow_views, term_votes
from dcri_desktop.learn.lesson import Meanings
from dcri_desktop.text.weighting import rarity, unit_tfidf
from support.corpora import as_counts, lesson_of, noisy_corpus


def features(seed, rows=60):
    counts = as_counts(noisy_corpus(seed, rows)[0]).matrix
    vectors = np.random.default_rng(seed).normal(size=(rows, 8)).astype(np.float32)
    return Features(unit_tfidf(counts, rarity(counts)), vectors)


def test_no_view_lets_a_report_confirm_its_own_label():
    views = slow_views(features(0), np.arange(60, dtype=np.uint64), lambda *_: None)
    views["terms"] = term_votes(features(0).words)
    assert set(views) == {"terms", "topics", "neighbours", "meaning"}
    for view in views.values():
        influence = view(np.eye(60, dtype=np.float32))
        assert np.abs(influence.diagonal()).max() < 1e-4 < np.abs(influence).max()


def test_the_regression_matches_scikit_learn():
    reports = features(1)
    target = np.random.default_rng(1).normal(size=(60, 3)).astype(np.float32)
    design = np.hstack([reports.words.toarray(), 0.4 * reports.meaning])
    expected = Ridge(alpha=0.2, fit_intercept=False).fit(design, target).predict(design)
    np.testing.assert_allclose(
        regress(reports, target, np.zeros(8, np.float32)).scores(reports), expected, atol=0.01
    )


def test_training_improves_on_the_references_and_keeps_the_rare_classes():
    ours, firsts = [], []
    for seed in range(4):
        counts, references, truth = noisy_corpus(seed, reports=900, classes=3)
        kept = (truth == 0) | (np.arange(len(truth)) % 10 == 0)
        lesson, truth = lesson_of(counts[kept], references), truth[kept]
        first, *_, last = fit_ensemble(lesson).rounds
        assert min((last[truth == rare] == rare).mean() for rare in (1, 2)) > 0.5
        firsts.append((first == truth).mean())
        ours.append((last == truth).mean())
    assert np.mean(ours) > np.mean(firsts) + 0.1


def test_memory_and_brevity_change_nothing():
    counts, references, truth = noisy_corpus(2)
    memory = Memory()
    fit_ensemble(lesson_of(counts, references), memory=memory)
    for answers in (None, np.where(np.arange(len(truth)) < 20, truth, -1)):
        lesson = lesson_of(counts, references, answers)
        fresh = fit_ensemble(lesson).scores
        assert (fit_ensemble(lesson, memory=memory).scores == fresh).all()
        assert (fit_ensemble(lesson, brief=True).scores == fresh).all()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(2, 6), st.booleans())
def test_any_small_corpus_gives_finite_scores_alone_together_and_in_any_order(
    seed, reports, classes, with_vectors
):
    chance = np.random.default_rng(seed)
    counts, references = chance.poisson(0.2, (reports, 15)), chance.poisson(1, (classes, 15))
    answers = np.where(chance.random(reports) < 0.3, chance.integers(classes, size=reports), -1)
    vectors, passages, names = (
        chance.normal(size=(n, 6)).astype(np.float32) for n in (reports, classes, classes)
    )

    def fit(order):
        meanings = Meanings(vectors[order], passages, names) if with_vectors else None
        return fit_ensemble(
            lesson_of(
                counts[order],
                references,
                answers[order],
                meanings=meanings,
                by_key=np.argsort(order),
            )
        )

    result, order = fit(np.arange(reports)), chance.permutation(reports)
    assert np.isfinite(result.scores).all() and np.isfinite(result.coverage).all()
    assert ((result.confidence >= 0) & (result.confidence < 1)).all()
    assert (fit(order).scores == result.scores[order]).all()
    alone = result.model.scores(as_counts(counts[:1]), vectors[:1] if with_vectors else None)
    assert (alone == result.scores[:1]).all()
