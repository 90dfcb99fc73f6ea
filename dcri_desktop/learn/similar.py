"""How alike two reports are, by their words and by their meaning."""

import numpy as np

from dcri_desktop.text.arrays import Floats, Ints
from dcri_desktop.text.counts import TermCounts
from dcri_desktop.text.weighting import rarity, unit_tfidf

MEANING_SHARE = 0.5


class WordIndex:
    def __init__(self, counts: TermCounts) -> None:
        self._column_of = counts.column_of
        # Damped: at full strength, rare names and codes outweigh the words for what went wrong.
        self._rarity = np.sqrt(rarity(counts.matrix))
        self._by_term = unit_tfidf(counts.matrix, self._rarity).tocsc()

    def likeness(self, query: TermCounts) -> Floats:
        """The cosine of one text with each report, from 0 to 1."""
        columns = np.array([self._column_of.get(term, -1) for term in query.terms], int)
        known = columns >= 0
        # A word that no report has still counts, or one shared word would be a perfect match.
        query_rarity = np.full(len(columns), self._rarity.max(initial=1), np.float32)
        query_rarity[known] = self._rarity[columns[known]]
        weights = unit_tfidf(query.matrix, query_rarity).toarray()[0]
        return np.asarray(self._by_term[:, columns[known]] @ weights[known])


def with_meaning(by_words: Floats, vectors: Floats, query: Floats) -> Floats:
    """`vectors` is (reports, width), of unit length like `query`."""
    return np.asarray((1 - MEANING_SHARE) * by_words + MEANING_SHARE * (vectors @ query))


def best_first(likeness: Floats, rows: Ints, most: int) -> Ints:
    """Ties go to the earlier row, so a search can be repeated."""
    if len(rows) > most:
        rows = rows[likeness[rows] >= np.partition(likeness[rows], -most)[-most]]
    return rows[np.argsort(-likeness[rows], kind="stable")[:most]]
