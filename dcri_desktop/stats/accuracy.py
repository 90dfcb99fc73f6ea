"""How well suggestions agree with labels that the model never saw."""

import math

import numpy as np

from dcri_desktop.text.arrays import Flags, Floats, Ints

_Z = 1.959964  # 95%, two-sided
_SHRINKAGE = np.array([0.02, 0.1])  # keeps the fit finite when every check was right


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the normal one, it holds up at small counts and 100%."""
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    half = _Z * (right * (total - right) / total + _Z**2 / 4) ** 0.5 / (total + _Z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def checks_for_margin(share: float, margin: float) -> int:
    """How many checks in all would make the interval reach `margin` to each side, at this share."""
    variance = share * (1 - share)
    return math.ceil(
        _Z**2 * (variance + math.hypot(variance, margin * (1 - 2 * share))) / (2 * margin**2)
        - _Z**2
    )


def confusion_matrix(true: Flags, suggested: Flags) -> Ints:
    """Counts by true class (rows) and suggested class (columns), from (reports, classes) flags.

    With several labels to a report, each missed class is paired with each wrongly suggested one.
    """
    missed, extra = (true & ~suggested).astype(np.float64), (suggested & ~true).astype(np.float64)
    return np.asarray(missed.T @ extra + np.diag((true & suggested).sum(axis=0)), np.int64)


def calibration(confidence: Floats, is_right: Flags) -> tuple[float, float]:
    """Slope and intercept of the log-odds of being right, by logistic regression on confidence."""
    design = np.column_stack([confidence - 0.5, np.ones(len(confidence))])
    line = np.zeros(2)
    for _ in range(25):
        chance = 1 / (1 + np.exp(-design @ line))
        curvature = (design.T * chance * (1 - chance)) @ design + np.diag(_SHRINKAGE)
        line += np.linalg.solve(curvature, design.T @ (is_right - chance) - _SHRINKAGE * line)
    return float(line[0]), float(line[1] - 0.5 * line[0])
