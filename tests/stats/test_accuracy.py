import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from dcri_desktop.stats.accuracy import confusion_matrix, wilson_interval


@pytest.mark.parametrize(("right", "total"), [(0, 1), (1, 1), (9, 11), (92, 100), (500, 500)])
def test_interval_matches_scipy(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert wilson_interval(right, total) == pytest.approx(tuple(expected), abs=1e-6)


def test_confusion_matrix_matches_scikit_learn_with_many_classes():
    true, suggested = np.random.default_rng(0).integers(300, size=(2, 900)).astype(np.int16)
    expected = metrics.confusion_matrix(true, suggested, labels=range(300))
    assert (confusion_matrix(true, suggested, 300) == expected).all()
