"""HIClass's one-vs-rest linear SVMs, and its largest-gap rule for labels and certainty.

Each class minimises |w|² / 2 + b² / 2 + COST * Σ max(0, 1 - y (w·x + b))² by Newton's method. The
classes are columns of the same arrays, so one pass over the reports serves them all.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.text.arrays import Flags, Floats, Sparse

COST = 1.0  # the usual C
_TOLERANCE = 0.02  # on the gradient's length, which bounds the error of the weights
_MOST_STEPS = 40
_DIRECTION_TOLERANCE = 0.15  # a rough direction will do, as each step changes who is in the margin
_MOST_DIRECTION_ROUNDS = 50
_LENGTH_ROUNDS = 3


def fit_one_vs_rest(
    features: Sparse, members: Flags, progress: Progress = unwatched, has_bias: Flags | None = None
) -> tuple[Floats, Floats]:
    """Weights (terms, classes) and biases (classes,): scores are `features @ weights + biases`.

    `features` is (reports, terms) with rows of unit length, `members` (reports, classes). A report
    may be in several classes or none. A class without members scores -1 everywhere. Rows
    without `has_bias` are fitted by the weights alone.
    """
    size, classes = members.shape
    used = np.flatnonzero(np.bincount(features.indices, minlength=features.shape[1]))
    taught = np.flatnonzero(members.any(axis=0))
    weights = np.zeros((features.shape[1], classes), np.float32)
    biases = np.full(classes, -1, np.float32)
    if len(taught):
        constant = sparse.csr_array(np.c_[np.ones(size) if has_bias is None else has_bias])
        design = sparse.hstack([features[:, used], constant], format="csr", dtype=np.float32)
        signs = np.where(members[:, taught], 1, -1).astype(np.float32, order="C")
        solution = _minimise(design, signs, progress)
        weights[np.ix_(used, taught)] = solution[:-1]
        biases[taught] = solution[-1]
    return weights, biases


def largest_gap(scores: Floats) -> tuple[Flags, Floats]:
    """The classes above each row's widest gap (reports, classes), and that gap (reports,).

    The smaller the gap, the less certain the row. Equal scores have no gap, and give no label.
    """
    if scores.shape[1] < 2:
        # With nothing to compare it with, the SVM's own boundary decides.
        return scores > 0, np.abs(scores).sum(axis=1)
    falling = np.sort(scores, axis=1)[:, ::-1]
    gaps = falling[:, :-1] - falling[:, 1:]
    below = np.take_along_axis(falling, gaps.argmax(axis=1, keepdims=True) + 1, axis=1)
    return scores > below, gaps.max(axis=1)


def _minimise(design: Sparse, signs: Floats, progress: Progress) -> Floats:
    """(columns of `design`, classes), with the bias last."""
    solution = np.zeros((design.shape[1], signs.shape[1]), np.float32)
    solution[-1] = signs.mean(axis=0)
    unsolved = np.arange(signs.shape[1])
    for step in range(_MOST_STEPS):

        def report(share: float = 1 - 0.7**step) -> None:
            progress("Training the SVMs", share)

        weights, sides = solution.take(unsolved, axis=1), signs.take(unsolved, axis=1)
        errors = design @ weights - sides
        in_margin = errors * sides < 0
        gradient = weights + 2 * COST * (design.T @ (errors * in_margin))
        steep = _dots(gradient, gradient) > _TOLERANCE**2
        if not steep.any():
            break
        unsolved = unsolved[steep]
        weights, sides, errors, in_margin, gradient = (
            array.compress(steep, axis=1) for array in (weights, sides, errors, in_margin, gradient)
        )
        direction = _newton_direction(design, in_margin, gradient, report)
        length = _step_length(weights, direction, errors, design @ direction, sides)
        solution[:, unsolved] = weights + length * direction
    return solution


def _newton_direction(
    design: Sparse, in_margin: Flags, gradient: Floats, report: Callable[[], None]
) -> Floats:
    """Conjugate gradients, each class with its own coefficients."""
    # Reports beyond every margin add no curvature.
    rows = np.flatnonzero(in_margin.any(axis=1))
    design, curvature = design[rows], in_margin[rows] * np.float32(2 * COST)
    transposed = design.T
    direction = np.zeros_like(gradient)
    residual, search = -gradient, -gradient
    left = _dots(residual, residual)
    enough = _DIRECTION_TOLERANCE**2 * left
    for _ in range(_MOST_DIRECTION_ROUNDS):
        report()
        going = left > enough
        if not going.any():
            break
        bent = transposed @ (curvature * (design @ search))
        bent += search
        length = np.divide(left, _dots(search, bent), out=np.zeros_like(left), where=going)
        direction += length * search
        bent *= length
        residual -= bent
        before, left = left, _dots(residual, residual)
        search *= np.divide(left, before, out=np.zeros_like(left), where=going)
        search += residual
    return direction


def _step_length(
    weights: Floats, direction: Floats, errors: Floats, change: Floats, signs: Floats
) -> Floats:
    """How far each class should go. Along a line the loss is piecewise quadratic."""
    along, squared = _dots(weights, direction), _dots(direction, direction)
    length: Floats = np.ones_like(along)
    for _ in range(_LENGTH_ROUNDS):
        moved = errors + length * change
        felt = 2 * COST * change * (moved * signs < 0)
        slope = along + length * squared + _dots(felt, moved)
        length = length - slope / (squared + _dots(felt, change))
    return length


def _dots(left: Floats, right: Floats) -> Floats:
    """The dot product of each pair of columns."""
    return np.asarray(np.einsum("ij,ij->j", left, right))
