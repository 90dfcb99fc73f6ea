"""Counts the terms of many texts, fast.

The tokeniser reads each distinct chunk of the texts once. No word spans two chunks, so the result
is the tokeniser's own.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat

import numpy as np
from scipy import sparse

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.text.arrays import Flags, Ints, Sparse
from dcri_desktop.text.chunks import Chunker
from dcri_desktop.text.glossary import Glossary
from dcri_desktop.text.phrases import JOINED
from dcri_desktop.text.tokens import Tokeniser

_WEIGHT_BY_PLACE = (1 + 5 * np.exp(-np.arange(160) / 8)).astype(np.float32)

Terms = Sequence[str] | dict[str, int]  # in order, or already with their places


@dataclass(frozen=True)
class TermCounts:
    terms: tuple[str, ...]  # sorted, so that the texts' order leaves no trace
    words: tuple[str, ...]  # each term as it is most often written
    matrix: Sparse  # (texts, terms)
    sequence: Sparse = None  # the same with a cell for each use in order, if that is known

    @cached_property
    def column_of(self) -> dict[str, int]:
        return dict(zip(self.terms, count()))

    @cached_property
    def texts_per_term(self) -> Ints:
        return np.bincount(self.matrix.indices, minlength=len(self.terms))

    @property
    def has_words(self) -> Flags:
        return np.asarray(np.diff(self.matrix.indptr) > 0)

    def in_terms(self, terms: Terms) -> Sparse:
        """The counts in another vocabulary, (texts, len(terms))."""
        counts = _renumbered(self.matrix, self._places_in(terms), len(terms))
        counts.sort_indices()
        return counts

    def opening_first(self, terms: Terms) -> Sparse:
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

    def _places_in(self, terms: Terms) -> Ints:
        place_of = terms if isinstance(terms, dict) else dict(zip(terms, count()))
        return np.array(list(map(place_of.get, self.terms, repeat(-1))), np.int32)

    @cached_property
    def term_hashes(self) -> Ints:
        return np.array([zlib.crc32(term.encode()) for term in self.terms], np.int64)

    def rows(self, chosen: Ints | Flags) -> "TermCounts":
        sequence = None if self.sequence is None else self.sequence[chosen]
        return TermCounts(self.terms, self.words, self.matrix[chosen], sequence)

    def rows_with(self, term: str) -> Ints:
        cells = np.flatnonzero(self.matrix.indices == self.column_of.get(term, -1))
        return np.searchsorted(self.matrix.indptr, cells, side="right") - 1


def count_terms(
    texts: Sequence[str], glossary: Glossary | str, progress: Progress = unwatched
) -> TermCounts:
    chunker, blocks, rows_done = Chunker(sum(map(len, texts))), [], 0
    for numbers, sizes in chunker.blocks(texts):
        progress("Reading words", 0.6 * rows_done / len(texts))
        blocks.append((numbers, sizes))
        rows_done += len(sizes)
    chunks = list(chunker.number_of)
    times_used = np.zeros(len(chunks), np.int64)
    for numbers, _ in blocks:
        np.add.at(times_used, numbers, 1)

    tokeniser = Tokeniser(glossary)
    spellings: defaultdict[str, dict[str, int]] = defaultdict(dict)
    found: list[str] = []
    ends = [0]  # of each chunk's terms in `found`
    for number, (chunk, used) in enumerate(zip(chunks, times_used.tolist(), strict=True)):
        if number % 5000 == 0:
            progress("Reading words", 0.6 + 0.3 * number / len(chunks))
        text = chunk.decode()
        for term, start, end in tokeniser.words(text):
            word = text[start:end]
            word = word.lower() if word[1:].islower() else word
            spellings[term][word] = spellings[term].get(word, 0) + used
            found.append(term)
        ends.append(len(found))

    terms = sorted(spellings)
    columns = np.array(list(map(dict(zip(terms, count())).__getitem__, found)), np.int32)
    sequence = _ones(*_terms_in_order(blocks, columns, np.array(ends, np.int32)), len(terms))
    words = [tokeniser.names.get(term) or _usual(spellings[term]) for term in terms]
    return with_groups(_from_sequence(terms, words, sequence), tokeniser)


def _from_sequence(terms: Sequence[str], words: Sequence[str], sequence: Sparse) -> TermCounts:
    matrix = _ones(sequence.indices.copy(), sequence.indptr.copy(), len(terms), np.float32)
    matrix.sum_duplicates()
    return TermCounts(tuple(terms), tuple(words), matrix, sequence)


def _terms_in_order(
    blocks: list[tuple[Ints, Ints]], columns: Ints, ends: Ints
) -> tuple[Ints, Ints]:
    """Replaces each chunk by its terms, and says where each text ends. Uses `blocks` up."""
    terms_in = np.diff(ends)
    uses, row_ends = [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
    blocks.reverse()
    while blocks:
        numbers, sizes = blocks.pop()
        counts = terms_in[numbers]
        so_far = np.concatenate([[0], np.cumsum(counts)])
        uses.append(columns[np.repeat(ends[numbers] - so_far[:-1], counts) + np.arange(so_far[-1])])
        row_ends.append(row_ends[-1][-1] + so_far[np.cumsum(sizes)])
    return np.concatenate(uses), np.concatenate(row_ends)


def with_groups(counts: TermCounts, tokeniser: Tokeniser) -> TermCounts:
    """Joins phrases and merges synonyms in counts that were made without them."""
    if not tokeniser.groups:
        return counts
    sequence = counts.sequence
    text_of = np.repeat(np.arange(sequence.shape[0], dtype=np.int32), np.diff(sequence.indptr))
    terms, numbers = tokeniser.grouped(list(counts.terms), sequence.indices, text_of)
    present = sorted(
        np.flatnonzero(np.bincount(numbers[numbers != JOINED])).tolist(), key=terms.__getitem__
    )
    places = np.full(len(terms) + 1, -1, np.int32)  # the last one is JOINED's
    places[present] = np.arange(len(present))
    grouped = _ones(numbers % len(places), sequence.indptr, len(places))
    return _from_sequence(
        [terms[number] for number in present],
        [tokeniser.names.get(terms[number]) or counts.words[number] for number in present],
        _renumbered(grouped, places, len(present)),
    )


def _renumbered(cells: Sparse, new_columns: Ints, width: int) -> Sparse:
    """Moves cells to their new columns, in their old order. Column -1 drops them."""
    columns = new_columns[cells.indices]
    kept = sparse.csr_array(
        (cells.data * (columns >= 0), columns, cells.indptr.copy()), shape=(cells.shape[0], width)
    )
    kept.eliminate_zeros()
    return kept


def _ones(
    columns: Ints, row_ends: Sequence[int] | Ints, width: int, kind: type = np.int8
) -> Sparse:
    return sparse.csr_array(
        (np.ones(len(columns), kind), columns, np.asarray(row_ends, np.int32)),
        shape=(len(row_ends) - 1, width),
    )


def _usual(spellings: dict[str, int]) -> str:
    return max(sorted(spellings), key=spellings.__getitem__)
