"""Linear scores over words and meaning, and the ridge regression that finds them."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from dcri_desktop.learn.ensemble.algebra import TINY, in_parallel
from dcri_desktop.text.arrays import Floats, Ints, Sparse

_RIDGE = 0.2
_MEANING_SCALE = 0.4  # of a sentence vector beside the unit vector of words
_STEPS = 12  # of conjugate gradients


@dataclass(frozen=True)
class Features:
    words: Sparse  # (rows, terms), of unit length
    meaning: Floats  # (rows, vector width), with no columns for the method `words`

    def __len__(self) -> int:
        return len(self.meaning)

    def rows(self, chosen: Ints) -> "Features":
        return Features(self.words[chosen], self.meaning[chosen])


@dataclass(frozen=True)
class Linear:
    words: Floats  # (terms, classes)
    meaning: Floats  # (vector width, classes)
    bias: Floats  # (classes,)

    def scores(self, features: Features) -> Floats:
        return np.asarray(features.words @ self.words + features.meaning @ self.meaning + self.bias)

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(
            self.words + other.words, self.meaning + other.meaning, self.bias + other.bias
        )

    def __mul__(self, factor: float) -> "Linear":
        return Linear(self.words * factor, self.meaning * factor, self.bias * factor)


def regress(features: Features, target: Floats, usual_meaning: Floats) -> Linear:
    """Solves the dual problem by conjugate gradients, all classes at once."""
    words, dense = features.words, (features.meaning - usual_meaning) * _MEANING_SCALE
    by_term = words.T.tocsr()
    # The preconditioner inverts the dense part exactly, and takes the words as unrelated.
    gram = dense.T @ dense
    inverse = np.linalg.inv(gram + (1 + _RIDGE) * np.eye(len(gram), dtype=np.float32))
    dual, way, rest = np.zeros_like(target), np.zeros_like(target), target.copy()
    error = np.zeros(target.shape[1], target.dtype)
    dense_way = np.zeros((len(gram), len(error)), target.dtype)
    for _ in range(_STEPS):
        # Reading `dense` is what takes the time, so `dense.T @ way` is carried along, not redone.
        explained = inverse @ (rest.T @ dense).T
        eased = rest - dense @ explained
        error, before = (rest * eased).sum(axis=0), error
        way = eased + error / (before + TINY) * way
        dense_way = (1 + _RIDGE) * explained + error / (before + TINY) * dense_way
        by_words, by_meaning = in_parallel(
            partial(lambda along: words @ (by_term @ along), way),
            partial(np.matmul, dense, dense_way),
        )
        image = by_words + by_meaning + _RIDGE * way
        step = error / ((way * image).sum(axis=0) + TINY)
        dual += step * way
        rest -= step * image
    meaning = dense.T @ dual * _MEANING_SCALE
    return Linear(by_term @ dual, meaning, -usual_meaning @ meaning)
