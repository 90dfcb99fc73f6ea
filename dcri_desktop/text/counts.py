"""Counts the terms of many texts, fast.

Texts are cut into chunks at ASCII punctuation, which runs at the speed of C. The tokeniser then
reads each distinct chunk once. No word spans a cut, so the result is the tokeniser's own.
"""

import string
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from scipy import sparse

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.text.arrays import Flags, Ints, Sparse
from dcri_desktop.text.glossary import Glossary
from dcri_desktop.text.phrases import JOINED
from dcri_desktop.text.tokens import JOINERS, Tokeniser

_KEPT = (string.ascii_letters + string.digits + JOINERS).encode()
_CUTS = bytes(byte if byte in _KEPT or byte > 127 else ord(" ") for byte in range(256))
_CHARACTERS_AT_ONCE = 200_000  # a few milliseconds, so that the window's thread gets its turn
_WEIGHT_BY_PLACE = (1 + 5 * np.exp(-np.arange(160) / 8)).astype(np.float32)


@dataclass(frozen=True)
class TermCounts:
    terms: tuple[str, ...]  # sorted, so that the texts' order leaves no trace
    words: tuple[str, ...]  # each term as it is most often written
    matrix: Sparse  # (texts, terms)
    sequence: Sparse = None  # the same with a cell for each use, in the order of the text

    @cached_property
    def column_of(self) -> dict[str, int]:
        return dict(zip(self.terms, count()))

    @cached_property
    def texts_per_term(self) -> Ints:
        return np.bincount(self.matrix.indices, minlength=len(self.terms))

    @property
    def has_words(self) -> Flags:
        return np.asarray(np.diff(self.matrix.indptr) > 0)

    def in_terms(self, terms: Sequence[str]) -> Sparse:
        """The counts in another vocabulary, (texts, len(terms))."""
        counts = _renumbered(self.matrix, self._places_in(terms), len(terms))
        counts.sort_indices()
        return counts

    def opening_first(self, terms: Sequence[str]) -> Sparse:
        """`in_terms`, where an earlier use counts more: titles and openings say the most."""
        if self.sequence is None:
            return self.in_terms(terms)
        uses = _renumbered(self.sequence, self._places_in(terms), len(terms))
        places = np.arange(uses.nnz, dtype=np.int32) - np.repeat(
            uses.indptr[:-1], np.diff(uses.indptr)
        )
        uses.data = _WEIGHT_BY_PLACE.take(places, mode="clip")
        uses.sum_duplicates()
        return uses

    def _places_in(self, terms: Sequence[str]) -> Ints:
        place_of = dict(zip(terms, count()))
        return np.array([place_of.get(term, -1) for term in self.terms], np.int32)

    def rows(self, chosen: Ints | Flags) -> "TermCounts":
        sequence = None if self.sequence is None else self.sequence[chosen]
        return TermCounts(self.terms, self.words, self.matrix[chosen], sequence)

    def rows_with(self, term: str) -> Ints:
        cells = np.flatnonzero(self.matrix.indices == self.column_of.get(term, -1))
        return np.searchsorted(self.matrix.indptr, cells, side="right") - 1


def count_terms(
    texts: Sequence[str], glossary: Glossary | str, progress: Progress = unwatched
) -> TermCounts:
    chunks, chunk_uses, row_ends = _cut_into_chunks(texts, progress)
    times_used = np.zeros(len(chunks), np.int64)
    np.add.at(times_used, chunk_uses, 1)

    tokeniser = Tokeniser(glossary)
    spellings: defaultdict[str, dict[str, int]] = defaultdict(dict)
    found: list[str] = []
    ends = [0]  # of each chunk's terms in `found`
    for number, (chunk, used) in enumerate(zip(chunks, times_used.tolist(), strict=True)):
        if number % 5000 == 0:
            progress("Reading words", 0.7 + 0.3 * number / len(chunks))
        text = chunk.decode()
        for term, start, end in tokeniser.words(text):
            word = text[start:end]
            word = word.lower() if word[1:].islower() else word
            spellings[term][word] = spellings[term].get(word, 0) + used
            found.append(term)
        ends.append(len(found))

    # Picking rows of a sparse matrix replaces each chunk by its terms, in order, at C's speed.
    terms = sorted(spellings)
    columns = np.array(list(map(dict(zip(terms, count())).__getitem__, found)), np.int32)
    by_use = _ones(columns, ends, len(terms))[chunk_uses]
    sequence = _ones(by_use.indices, by_use.indptr[row_ends], len(terms))
    del by_use, chunk_uses
    if tokeniser.groups:
        terms, sequence = _with_groups(tokeniser, terms, sequence)
    matrix = sequence.astype(np.int32)
    matrix.sum_duplicates()
    matrix.data = matrix.data.astype(np.float32)
    words = (tokeniser.names.get(term) or _usual(spellings[term]) for term in terms)
    return TermCounts(tuple(terms), tuple(words), matrix, sequence)


def _with_groups(
    tokeniser: Tokeniser, terms: list[str], sequence: Sparse
) -> tuple[list[str], Sparse]:
    text_of = np.repeat(np.arange(sequence.shape[0], dtype=np.int32), np.diff(sequence.indptr))
    terms, numbers = tokeniser.grouped(terms, sequence.indices, text_of)
    present = sorted(np.unique(numbers[numbers != JOINED]).tolist(), key=terms.__getitem__)
    places = np.full(len(terms) + 1, -1, np.int32)  # the last one is JOINED's
    places[present] = np.arange(len(present))
    grouped = _ones(numbers % len(places), sequence.indptr, len(places))
    return [terms[number] for number in present], _renumbered(grouped, places, len(present))


def _renumbered(cells: Sparse, new_columns: Ints, width: int) -> Sparse:
    """Moves cells to their new columns, in their old order. Column -1 drops them."""
    columns = new_columns[cells.indices]
    kept = sparse.csr_array(
        (cells.data * (columns >= 0), columns, cells.indptr.copy()), shape=(cells.shape[0], width)
    )
    kept.eliminate_zeros()
    return kept


def _ones(columns: Ints, row_ends: Sequence[int] | Ints, width: int) -> Sparse:
    return sparse.csr_array(
        (np.ones(len(columns), np.int8), columns, np.asarray(row_ends, np.int32)),
        shape=(len(row_ends) - 1, width),
    )


def _cut_into_chunks(texts: Sequence[str], progress: Progress) -> tuple[list[bytes], Ints, Ints]:
    """The distinct chunks, their numbers in the texts' order, and where each text ends."""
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
    return list(number_of), np.concatenate(numbers), np.cumsum(lengths)


def _usual(spellings: dict[str, int]) -> str:
    return min(spellings, key=lambda word: (-spellings[word], word))
