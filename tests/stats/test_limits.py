import numpy as np
import pytest
from scipy import stats

from dcri_desktop.stats.limits import ACTION_CHANCE, ALERT_CHANCE, Usual, judge, stretches


def judged(baseline, later, exposure=None):
    counts = np.concatenate([baseline, later]).astype(int)
    is_later = np.arange(len(counts)) >= len(baseline)
    exposure = np.ones(len(counts)) if exposure is None else np.array(exposure, float)
    return judge(counts, exposure, ~is_later, is_later, run=3)


@pytest.mark.parametrize("events", [0.5, 6.5, 300.5, 90_000.5])
@pytest.mark.parametrize("spread", [1, 2.5, 40])
def test_limits_are_the_quantiles_of_the_forecast(events, spread):
    exposure = np.array([0.2, 1, 3])
    mean, widening = events * exposure / 12, spread * (1 + exposure / 12)
    for chance in (ALERT_CHANCE, ACTION_CHANCE):
        exact = stats.nbinom.ppf(1 - chance, mean / (widening - 1), 1 / widening)
        assert Usual(events, 12, spread).limits(exposure, chance).tolist() == exact.tolist()


@pytest.mark.parametrize("months", [12, 24])
@pytest.mark.parametrize(("mean", "spread"), [(0.1, 1), (0.5, 1), (3, 1), (30, 1), (3, 3), (30, 3)])
def test_false_alarms_are_rare(mean, spread, months):
    """With -s, prints the figures that docs/trends.md gives."""
    random, sites, shape = np.random.default_rng(7), 1500, mean / max(spread - 1, 1e-6)
    counts = random.poisson(random.gamma(shape, mean / shape, (sites, months + 12)))
    verdicts = [judged(site[:months], site[months:]) for site in counts]
    alerts = np.mean([verdict.is_alert[months:] for verdict in verdicts])
    actions = np.mean(counts[:, months:] > [verdict.action[months:] for verdict in verdicts])
    signals = np.mean([len(stretches(verdict.is_signal)) for verdict in verdicts]) / 12
    usual = counts[:, :months].mean(axis=1, keepdims=True)
    three_sigma = np.mean(counts[:, months:] > usual + 3 * usual**0.5)
    print(f"\n{mean} {spread} {months} {alerts:.2%} {actions:.2%} {signals:.2%} {three_sigma:.2%}")
    # A spread that is estimated from a few months is itself uncertain.
    assert alerts < (ALERT_CHANCE if spread == 1 else 0.035)
    assert actions < (ACTION_CHANCE * 1.2 if spread == 1 else 0.007)
    assert signals < (0.0025 if spread == 1 else 0.008)
    assert signals < three_sigma


def test_a_tripled_rate_is_usually_found_within_half_a_year():
    random = np.random.default_rng(7)
    found = [
        judged(random.poisson(2, 24), random.poisson(6, 6)).is_signal.any() for _ in range(1000)
    ]
    print(f"\nfound: {np.mean(found):.0%}")
    assert np.mean(found) > 0.8


def test_a_rise_under_the_action_limit_is_found_by_its_run():
    verdict = judged([1] * 12, [1, 0, 5, 5, 5, 1])
    assert verdict.action[-1] > 5
    assert stretches(verdict.is_signal) == [range(14, 17)]


def test_one_bad_month_is_not_a_run():
    assert stretches(judged([1] * 12, [2, 1, 30, 1, 2]).is_signal) == [range(14, 15)]


def test_a_baseline_without_reports_still_gives_limits():
    assert judged([0] * 12, [1, 0, 0, 4]).is_signal[12:].tolist() == [False, False, False, True]


def test_more_batches_explain_more_reports():
    assert judged([2] * 12, [20]).is_signal[-1]
    assert not judged([2] * 12, [20], [10] * 12 + [100]).is_alert[-1]
