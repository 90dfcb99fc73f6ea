import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from dcri_desktop.stats.accuracy import (
    calibration,
    checks_for_margin,
    confusion_matrix,
    wilson_interval,
)


@pytest.mark.parametrize(("right", "total"), [(0, 1), (1, 1), (9, 11), (92, 100), (500, 500)])
def test_interval_matches_scipy(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    assert wilson_interval(right, total) == pytest.approx(tuple(expected), abs=1e-6)


def test_confusion_matrix_matches_scikit_learn_with_many_classes():
    true, suggested = np.random.default_rng(0).integers(300, size=(2, 900)).astype(np.int16)
    expected = metrics.confusion_matrix(true, suggested, labels=range(300))
    assert (confusion_matrix(*np.eye(300, dtype=bool)[[true, suggested]]) == expected).all()


@pytest.mark.parametrize("checks", [30, 100, 400])
def test_intervals_cover_the_true_accuracy_about_95_times_in_100(checks):
    chance = np.random.default_rng(checks)
    covered = []
    for right_in_all in chance.integers(6000, 9900, size=4000):
        low, high = wilson_interval(
            chance.hypergeometric(right_in_all, 10_000 - right_in_all, checks), checks
        )
        covered.append(low <= right_in_all / 10_000 <= high)
    assert 0.94 <= np.mean(covered) <= 0.97


@pytest.mark.parametrize(("share", "margin"), [(0.5, 0.1), (0.9, 0.05), (0.98, 0.02)])
def test_the_checks_asked_for_are_just_enough_for_the_margin(share, margin):
    def half_width(total):
        low, high = wilson_interval(share * total, total)
        return (high - low) / 2

    needed = checks_for_margin(share, margin)
    assert half_width(needed) <= margin < half_width(needed - 1)


def test_calibration_recovers_the_true_chances():
    chance = np.random.default_rng(0)
    confidence = chance.random(20_000)
    is_right = chance.random(20_000) < 1 / (1 + np.exp(1 - 5 * confidence))
    assert calibration(confidence, is_right) == pytest.approx((5, -1), abs=0.2)
    assert np.isfinite(calibration(confidence[:50], np.ones(50, bool))).all()
