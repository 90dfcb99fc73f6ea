import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from dcri_desktop.learn.model import UNLABELLED, Lesson
from dcri_desktop.learn.paper import fit_paper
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


def fit(counts, references, answers=None):
    answers = np.full(len(counts), UNLABELLED) if answers is None else answers
    return fit_paper(Lesson(as_counts(counts), as_counts(references), answers))


@pytest.mark.parametrize("seed", range(3))
def test_every_round_matches_scikit_learn(seed):
    counts, references, truth = noisy_corpus(seed)
    answers = np.where(np.arange(len(truth)) % 10 == 0, truth, UNLABELLED)
    result = fit(counts, references, answers)

    spread = (counts > 0).mean(axis=0)
    kept = (spread >= 0.01) & (spread <= 0.5)
    assert 0 < kept.sum() < len(kept)
    words = counts[:, kept]
    first = MultinomialNB(alpha=5, fit_prior=False).fit(references[:, kept], range(4))
    labels = first.predict(words)
    assert (result.rounds[0] == labels).all()
    for number, ours in enumerate(result.rounds[1:], start=1):
        pinned = (answers != UNLABELLED) & (number >= result.rounds_before_answers)
        oracle = MultinomialNB(alpha=1, fit_prior=False).fit(
            words, np.where(pinned, answers, labels)
        )
        labels = np.where(pinned, answers, oracle.predict(words))
        assert (ours == labels).all()
    assert result.settled
    assert len(result.rounds) > result.rounds_before_answers > 2

    logs = oracle.feature_log_prob_
    np.testing.assert_allclose(result.model.weights, (logs - logs.mean(axis=0)).T, atol=1e-9)
    posterior = oracle.predict_proba(words).max(axis=1)
    assert (np.diff(posterior[np.argsort(result.confidence)]) > -1e-9).all()


def test_iteration_improves_noisy_first_labels():
    counts, references, truth = noisy_corpus(0, reports=1000)
    first, *_, last = (fit(counts, references).rounds == truth).mean(axis=1)
    assert last > first + 0.05


def test_long_reports_are_ranked_although_their_posteriors_round_to_one():
    counts = [[900, 0, 0], [600, 0, 0], [0, 700, 0], [0, 0, 1], [0, 0, 1]]
    confidence = fit(counts, [[50, 0, 1], [0, 50, 1]]).confidence
    assert 1 > confidence[0] > confidence[1] > 0.9


def test_a_class_that_loses_all_its_reports_falls_back_on_its_reference():
    result = fit(np.eye(4)[[0, 0, 1, 1]] * 3, np.eye(4)[:3] * 40)
    assert result.rounds[-1].tolist() == [0, 0, 1, 1]
    assert np.isfinite(result.model.weights).all()


def test_a_report_gets_the_same_scores_alone_as_in_the_corpus():
    counts, references, _ = noisy_corpus(1)
    result = fit(counts, references)
    assert (result.model.scores(as_counts(counts[7:8]))[0] == result.scores[7]).all()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 30), st.integers(2, 6))
def test_answers_hold_and_row_order_leaves_no_trace(seed, reports, classes):
    chance = np.random.default_rng(seed)
    counts, references = chance.poisson(0.2, (reports, 15)), chance.poisson(1, (classes, 15))
    answers = np.where(chance.random(reports) < 0.3, chance.integers(classes, size=reports), -1)
    result, order = fit(counts, references, answers), chance.permutation(reports)
    assert np.isfinite(result.scores).all()
    assert ((result.confidence >= 0) & (result.confidence <= 1)).all()
    assert (result.rounds[-1] == answers)[answers != UNLABELLED].all()
    assert (fit(counts[order], references, answers[order]).scores == result.scores[order]).all()
