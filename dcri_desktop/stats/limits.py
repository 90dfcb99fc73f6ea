"""Alert and action limits for counts, from a baseline."""

from dataclasses import dataclass

import numpy as np

from dcri_desktop.text.arrays import Flags, Floats, Ints

# The chance of passing each limit when nothing has changed: those of 2 and 3 sigma.
ALERT_CHANCE, ACTION_CHANCE = 0.025, 0.00135
FEWEST_PERIODS = 4


@dataclass(frozen=True)
class Usual:
    """What a baseline says about the counts to come."""

    events: float
    exposure: float  # periods, or batches
    spread: float  # variance over mean: 1 for pure chance, more where reports come in clusters

    @staticmethod
    def of(counts: Ints, exposure: Floats) -> "Usual":
        total, whole = float(counts.sum()), float(exposure.sum())
        expected = exposure * total / whole
        scatter = float(((counts - expected) ** 2 / expected).sum()) if total else 0.0
        freedom = len(counts) - 1
        # A few periods often understate clustering, so what they do show is raised by its
        # relative standard error.
        excess = max(scatter / freedom - 1, 0) * (1 + (2 / freedom) ** 0.5)
        # Half an event is Jeffreys' prior: a baseline without reports still gives limits.
        return Usual(total + 0.5, whole, 1 + excess)

    def limits(self, exposure: Floats, chance: float) -> Ints:
        """For each exposure, the lowest count that is exceeded with at most that chance."""
        distinct, places = np.unique(exposure, return_inverse=True)
        return np.array([self._limit(each, chance) for each in distinct.tolist()], int)[places]

    def _limit(self, exposure: float, chance: float) -> int:
        """Sums a negative binomial term by term, so that it holds for the rarest counts too.

        With a spread of 1 this is the exact forecast of a Poisson count whose rate is known only
        from the baseline.
        """
        if exposure <= 0:
            return 0
        mean = self.events * exposure / self.exposure
        widening = self.spread * (1 + exposure / self.exposure)
        shape = mean / (widening - 1)
        counts = np.arange(int(mean + 6 * (mean * widening) ** 0.5 + 10 * widening))
        steps = np.log((counts + shape) / (counts + 1) * (1 - 1 / widening))
        log_chances = np.concatenate([[0], steps.cumsum()]) - shape * np.log(widening)
        return int(np.searchsorted(np.exp(log_chances).cumsum(), 1 - chance))


@dataclass(frozen=True)
class Limits:
    """Arrays by period."""

    expected: Floats
    alert: Ints
    action: Ints
    is_alert: Flags
    is_signal: Flags  # above the action limit, or part of a run that is above its own


def judge(counts: Ints, exposure: Floats, baseline: Flags, judged: Flags, run: int) -> Limits:
    """`run` periods in a row are also judged together, which finds a rise that no one shows."""
    usual = Usual.of(counts[baseline], exposure[baseline])
    expected = exposure * counts[baseline].sum() / usual.exposure
    alert, action = (usual.limits(exposure, chance) for chance in (ALERT_CHANCE, ACTION_CHANCE))
    is_signal = judged & (counts > action)
    if len(counts) >= run:
        window = np.ones(run, int)
        # Capped, so that one bad period does not make a run of its quiet neighbours.
        sums = np.convolve(np.minimum(counts, action), window, "valid")
        too_many = sums > usual.limits(np.convolve(exposure, window, "valid"), ACTION_CHANCE)
        too_many &= np.convolve(judged, window, "valid") == run
        for start in np.flatnonzero(too_many).tolist():
            raised = start + np.flatnonzero((counts > expected)[start : start + run])
            is_signal[raised[0] : raised[-1] + 1] = True
    return Limits(expected, alert, action, judged & (counts > alert), is_signal)


def stretches(flags: Flags) -> list[range]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return [range(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
