"""Reports that say almost the same."""

import numpy as np

from dcri_desktop.text.arrays import Flags, Floats, Ints, Sparse
from dcri_desktop.text.weighting import unit_tfidf

NEAR_COPY = 0.9  # cosine
_AT_ONCE = 5000


def likeness(counts: Sparse, rows: Ints, others: Ints) -> Floats:
    """Cosines, (rows, others). No term is weighted by rarity, so no third report has a say."""
    flat = np.ones(counts.shape[1], np.float32)
    left, right = unit_tfidf(counts[rows], flat), unit_tfidf(counts[others], flat)
    return np.asarray((left @ right.T).toarray())


def near_copies(counts: Sparse, originals: Ints) -> Flags:
    """For every report: whether it is one of `originals` or a near-copy of one."""
    found = np.zeros(counts.shape[0], bool)
    found[originals] = True
    for start in range(0, len(found) if len(originals) else 0, _AT_ONCE):
        rows = np.arange(start, min(start + _AT_ONCE, len(found)))
        found[rows] |= likeness(counts, rows, originals).max(axis=1) >= NEAR_COPY
    return found
