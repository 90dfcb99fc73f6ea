"""Which terms to ask a person about: HIClass's weighted uncertainty, with no refit."""

import numpy as np

from dcri_desktop.learn.model import margins
from dcri_desktop.text.arrays import Floats, Sparse

_SHARPNESS = 3.0  # scores over their typical margin, times this, serve as log-odds
_PRIOR_REPORTS = 2.0  # keeps a term of two or three reports from looking certain


def question_values(counts: Sparse, scores: Floats) -> tuple[Floats, Floats]:
    """For each term: the uncertainty that its answer should remove, and its classes' shares.

    An answer adds to one class's score in every report with the term. The paper sums what that
    does to their uncertainty, weighted by the share of them that each class has now.
    """
    presence = counts.sign()
    typical = float(np.median(margins(scores))) or 1.0
    odds = np.exp(_SHARPNESS * (scores - scores.max(axis=1, keepdims=True)) / typical)
    beliefs = (odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)
    reports = np.asarray(presence.sum(axis=0))[:, None]
    shares = (presence.T @ beliefs) / (reports + _PRIOR_REPORTS)

    boosted = beliefs * np.float32(np.exp(_SHARPNESS))
    best = beliefs.max(axis=1, keepdims=True)
    best_after = np.maximum(boosted, best) / (1 - beliefs + boosted)
    relief = presence.T @ (best_after - best)
    return (shares * np.maximum(relief, 0) * shares).sum(axis=1), shares
