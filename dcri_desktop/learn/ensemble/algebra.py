"""Small operations on (rows, classes) scores and on rows of features."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from dcri_desktop.text.arrays import Floats

TINY = 1e-9


def in_parallel(*products: Callable[[], Floats]) -> list[Floats]:
    """numpy and scipy release the GIL while they multiply, so these overlap."""
    with ThreadPoolExecutor(len(products), "dcri-products") as threads:
        later = [threads.submit(product) for product in products[1:]]
        return [products[0](), *(each.result() for each in later)]


def unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + TINY), np.float32)


def size_of(scores: Floats) -> float:
    """The root mean square."""
    return float(np.sqrt(np.square(scores).sum() / max(scores.size, 1)))


def standardised(scores: Floats) -> Floats:
    """Rows sum to zero, and the size is 1. Columns keep their means: classes differ in size."""
    scores = scores - scores.mean(axis=1, keepdims=True)
    return np.asarray(scores / (size_of(scores) + 1e-6))


def softmax(scores: Floats) -> Floats:
    # The floor keeps out subnormal numbers, which are very slow.
    odds = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
