"""From counts to unit-length TF-IDF vectors."""

import numpy as np
from scipy import sparse

from dcri_desktop.text.arrays import Floats, Ints, Sparse


def rarity(counts: Sparse) -> Floats:
    """Each term's inverse document frequency."""
    return rarity_from(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0])


def rarity_from(texts_per_term: Ints, texts: int) -> Floats:
    return np.asarray(np.log((1 + texts) / (1 + texts_per_term)) + 1, np.float32)


def unit_tfidf(counts: Sparse, term_rarity: Floats) -> Sparse:
    """Repeats count logarithmically. Each row depends on its own text alone."""
    data = np.log(counts.data, dtype=np.float32)
    data += 1
    data *= term_rarity[counts.indices]
    squares = sparse.csr_array((data * data, counts.indices, counts.indptr), shape=counts.shape)
    lengths = np.sqrt(squares @ np.ones(counts.shape[1], np.float32))
    del squares
    data /= np.repeat(np.maximum(lengths, 1e-12), np.diff(counts.indptr))
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)
