"""How well suggestions agree with labels that the model never saw."""

import numpy as np

from dcri_desktop.text.arrays import Ints

_Z = 1.959964  # 95%, two-sided


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share. Unlike the normal one, it holds up at small counts and 100%."""
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    half = _Z * (right * (total - right) / total + _Z**2 / 4) ** 0.5 / (total + _Z**2)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def confusion_matrix(true: Ints, suggested: Ints, classes: int) -> Ints:
    """Counts by true class (rows) and suggested class (columns)."""
    cells = true.astype(np.int64) * classes + suggested
    return np.bincount(cells, minlength=classes * classes).reshape(classes, classes)
