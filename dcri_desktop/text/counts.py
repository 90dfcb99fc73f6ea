"""Counts the terms of many texts, fast.

Texts are cut into chunks at ASCII punctuation, which runs at the speed of C. The tokeniser then
reads each distinct chunk once. No word spans a cut, so the result is the tokeniser's own.
"""

import string
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy import sparse

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.text.arrays import Ints, Sparse
from dcri_desktop.text.tokens import JOINERS, Tokeniser

_KEPT = (string.ascii_letters + string.digits + JOINERS).encode()
_CUTS = bytes(byte if byte in _KEPT or byte > 127 else ord(" ") for byte in range(256))
_CHARACTERS_AT_ONCE = 200_000  # a few milliseconds, so that the window's thread gets its turn


@dataclass(frozen=True)
class TermCounts:
    terms: tuple[str, ...]  # sorted, so that the texts' order leaves no trace
    words: tuple[str, ...]  # each term as it is most often written
    matrix: Sparse  # (texts, terms)

    @cached_property
    def column_of(self) -> dict[str, int]:
        return dict(zip(self.terms, count()))

    @cached_property
    def texts_per_term(self) -> Ints:
        return np.bincount(self.matrix.indices, minlength=len(self.terms))

    def in_terms(self, terms: Sequence[str]) -> Sparse:
        """The counts in another vocabulary, (texts, len(terms))."""
        columns = np.array([self.column_of.get(term, -1) for term in terms], np.int32)
        places = np.flatnonzero(columns >= 0).astype(np.int32)
        picker = sparse.csr_array(
            (np.ones(len(places), np.float32), (columns[places], places)),
            shape=(len(self.terms), len(terms)),
        )
        return (self.matrix @ picker).sorted_indices()

    def rows_with(self, term: str) -> Ints:
        cells = np.flatnonzero(self.matrix.indices == self.column_of.get(term, -1))
        return np.searchsorted(self.matrix.indptr, cells, side="right") - 1


def count_terms(texts: Sequence[str], language: str, progress: Progress = unwatched) -> TermCounts:
    chunks, chunk_counts = _count_chunks(texts, progress)
    uses = np.zeros(len(chunks), np.int64)
    np.add.at(uses, chunk_counts.indices, 1)

    tokeniser = Tokeniser(language)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    found_in, found = [], []
    for number, (chunk, used) in enumerate(zip(chunks, uses.tolist(), strict=True)):
        if number % 5000 == 0:
            progress("Reading words", 0.7 + 0.3 * number / len(chunks))
        text = chunk.decode()
        for term, start, end in tokeniser.tokens(text):
            word = text[start:end]
            spellings[term][word.lower() if word[1:].islower() else word] += used
            found_in.append(number)
            found.append(term)

    terms = tuple(sorted(spellings))
    column_of = dict(zip(terms, count()))
    columns = np.array([column_of[term] for term in found], np.int32)
    chunk_terms = sparse.csr_array(
        (np.ones(len(found), np.float32), (np.array(found_in, np.int32), columns)),
        shape=(len(chunks), len(terms)),
    )
    matrix = chunk_counts @ chunk_terms
    del chunk_counts
    matrix.sort_indices()
    return TermCounts(terms, tuple(_usual(spellings[term]) for term in terms), matrix)


def _count_chunks(texts: Sequence[str], progress: Progress) -> tuple[list[bytes], Sparse]:
    """The distinct chunks, and a (texts, chunks) matrix with a cell of its own for each use."""
    number_of: defaultdict[bytes, int] = defaultdict(count().__next__)
    lengths = [0]
    numbers = [np.empty(0, np.int32)]
    block: list[list[bytes]] = []
    characters = 0
    for row, text in enumerate(texts):
        block.append(text.encode(errors="replace").translate(_CUTS).split())
        characters += len(text)
        if characters > _CHARACTERS_AT_ONCE or row == len(texts) - 1:
            progress("Reading words", 0.7 * row / len(texts))
            lengths += map(len, block)
            chunks = map(number_of.__getitem__, chain.from_iterable(block))
            numbers.append(np.fromiter(chunks, np.int32, sum(map(len, block))))
            block, characters = [], 0
    indices = np.concatenate(numbers)
    del numbers
    return list(number_of), sparse.csr_array(
        (np.ones(len(indices), np.float32), indices, np.cumsum(lengths, dtype=np.int32)),
        shape=(len(texts), len(number_of)),
    )


def _usual(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda word: (-spellings[word], word))
