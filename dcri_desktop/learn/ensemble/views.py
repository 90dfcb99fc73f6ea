"""Ways to guess a report's label from the other reports' labels, never from its own."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from dcri_desktop.domain.progress import Progress
from dcri_desktop.learn.ensemble.algebra import unit_rows
from dcri_desktop.learn.ensemble.linear import Features
from dcri_desktop.learn.ensemble.sample import scrambled
from dcri_desktop.text.arrays import Floats, Sparse

View = Callable[[Floats], Floats]
"""From every report's (reports, classes) target to a guess at each, leaving its own out."""

_TOPICS = 128
_POWER_STEPS = 3
_NEIGHBOURS = 10
_ROWS_AT_ONCE = 500
_RARE_TERM_DAMPING = 0.3
_TOPIC_RIDGE, _MEANING_RIDGE = 0.5, 0.15  # against the variance of the ten main axes
_STEP = "Comparing the reports"


def slow_views(reports: Features, seeds: NDArray[np.uint64], progress: Progress) -> dict[str, View]:
    topics = _topics(reports.words, seeds, progress)
    meaning = reports.meaning - reports.meaning.mean(axis=0)
    graph = _neighbours(np.hstack([unit_rows(topics), unit_rows(meaning)]), progress)
    views = {"topics": _ridge(topics, _TOPIC_RIDGE), "neighbours": graph.dot}
    if meaning.size:
        views["meaning"] = _ridge(meaning, _MEANING_RIDGE)
    return views


def term_votes(words: Sparse) -> View:
    """Each term votes for the labels of the other reports that have it."""
    by_term = words.T.tocsr()
    elsewhere = by_term.sum(axis=1)[words.indices] - words.data + _RARE_TERM_DAMPING
    votes = sparse.csr_array((words.data / elsewhere, words.indices, words.indptr), words.shape)
    own = votes.multiply(words).sum(axis=1)[:, None]
    return lambda target: votes @ (by_term @ target) - own * target


def _ridge(features: Floats, strength: float) -> View:
    """Ridge regression, with the hat matrix giving the exact leave-one-out answer."""
    axes, variances = _axes(features)
    kept = variances / (variances + strength * variances[-10:].sum() / 10)
    own = (np.square(axes) @ kept)[:, None]
    return lambda target: (axes @ ((target.T @ axes) * kept).T - own * target) / (1 - own)


def _topics(words: Sparse, seeds: NDArray[np.uint64], progress: Progress) -> Floats:
    """Latent semantic analysis by randomised SVD: each report along the main directions."""
    # Each report's random start comes from its wording, so one more report barely moves the rest.
    noise = scrambled(np.add.outer(seeds, np.arange(_TOPICS, dtype=np.uint64)))
    basis: Floats = (noise >> np.uint64(40)).astype(np.float32) / 2**23 - 1
    by_term = words.T.tocsr()
    for step in range(_POWER_STEPS):
        progress(_STEP, 0.5 * step / _POWER_STEPS)
        basis = words @ (by_term @ (basis - basis.mean(axis=0)))
        basis = _axes(basis - basis.mean(axis=0))[0]
    loadings = by_term @ basis
    variances, turn = np.linalg.eigh(loadings.T @ loadings)
    return np.asarray(basis @ (turn * np.sqrt(np.maximum(variances, 0))))


def _axes(features: Floats) -> tuple[Floats, Floats]:
    """The orthonormal principal axes (rows, rank), with their variances in rising order."""
    precise = features.astype(np.float64)
    variances, turn = np.linalg.eigh(precise.T @ precise)
    is_real = variances > max(1e-9 * variances.max(initial=0), 1e-8)
    axes = precise @ (turn[:, is_real] / np.sqrt(variances[is_real]))
    return axes.astype(np.float32), variances[is_real].astype(np.float32)


def _neighbours(points: Floats, progress: Progress) -> Sparse:
    """Averages over each report's nearest others and the reports that chose it."""
    size, nearest = len(points), []
    wanted = min(_NEIGHBOURS, size - 1)
    away = -points.T
    for start in range(0, size, _ROWS_AT_ONCE):
        progress(_STEP, 0.5 + 0.5 * start / size)
        distances = points[start : start + _ROWS_AT_ONCE] @ away
        np.fill_diagonal(distances[:, start:], np.inf)
        nearest.append(np.argpartition(distances, wanted - 1, axis=1)[:, :wanted].ravel())
    links = (
        np.ones(size * wanted, np.float32),
        np.concatenate(nearest),
        np.arange(size + 1) * wanted,
    )
    graph = sparse.csr_array(links, (size, size))
    graph = graph + graph.T
    return sparse.diags_array(1 / graph.sum(axis=1)) @ graph
