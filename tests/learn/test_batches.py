import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from dcri_desktop.learn.batches import (
    LEAST_SIMILARITY,
    class_centres,
    ranked_classes,
    tight_batches,
)


def unit(rows):
    rows = np.array(rows, np.float32)
    return sparse.csr_array(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


def on_topics(topics, strengths):
    """Each report has a word of its own and its topic's word. Topic -1 is none."""
    shared = (np.array(topics)[:, None] == np.arange(len(strengths))) * strengths
    return unit(np.hstack([shared, np.eye(len(topics))]))


def groups(features, size):
    return [sorted(batch.tolist()) for batch in tight_batches(features, size)]


def test_the_tightest_group_comes_first_and_strangers_are_left_out():
    features = on_topics([0, 1, -1, 0, 1, -1, 0, 1, -1], [1, 3])
    assert groups(features, 3) == [[1, 4, 7], [0, 3, 6]]


def test_a_close_pair_does_not_outweigh_a_whole_group():
    assert groups(on_topics([0, 0, 1, 1, 1], [9, 1]), 3) == [[2, 3, 4], [0, 1]]


def test_a_short_group_is_not_padded_and_a_very_short_one_is_dropped():
    assert groups(on_topics([0, 0, 0, 1, 1, -1, -1], [2, 2]), 5) == [[0, 1, 2]]


def test_the_most_typical_report_leads():
    assert tight_batches(unit([[1, 0], [0, 1], [1, 1]]), 3)[0][0] == 2


@pytest.mark.parametrize("size", [0, 1, 6])
def test_empty_reports_make_no_batch(size):
    assert tight_batches(sparse.csr_array((size, 4))) == []


def test_a_long_list_keeps_its_row_numbers():
    assert groups(on_topics([-1] * 600 + [0] * 3, [2]), 3) == [[600, 601, 602]]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 40), st.integers(1, 7), st.integers(0, 1000))
def test_batches_are_disjoint_and_tight(reports, size, seed):
    features = unit(np.random.default_rng(seed).poisson(0.15, (reports, 25)))
    batches = tight_batches(features, size)
    rows = [row for batch in batches for row in batch]
    assert len(rows) == len(set(rows))
    for batch in batches:
        assert size / 2 < len(batch) <= size
        pairs = (features[batch] @ features[batch].T).toarray()[np.triu_indices(len(batch), 1)]
        assert pairs.mean() >= LEAST_SIMILARITY - 1e-6


def test_classes_are_ranked_by_their_centres_whatever_their_sizes():
    labelled = unit([[1, 0, 0]] * 5 + [[0, 1, 0]])
    members = np.array([[False, True, False]] * 5 + [[False, False, True]])
    centres = class_centres(labelled, members)
    assert centres.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    assert ranked_classes(unit([[1, 2, 0], [0, 1, 1]]), centres).tolist() == [2, 1, 0]
