"""Why the model suggests a class for a report."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dcri_desktop.services.results import Floats, Results
from dcri_desktop.text.counts import TermCounts, count_terms
from dcri_desktop.text.passages import Passage, passages
from dcri_desktop.text.tokens import Tokeniser

_WORDS_A_SIDE = 8
_FAINTEST = 0.12  # of the strongest word's pull
_PASSAGE_WORDS = 35
_MARKED_CHARACTERS = 30_000


class Mark(NamedTuple):
    start: int
    end: int
    term: str
    for_suggested: bool  # otherwise it speaks for the runner-up


@dataclass(frozen=True)
class Evidence:
    suggested: int  # places in the project's classes
    runner_up: int
    support: Floats  # for each class, from 0 to 1: lengths for bars, not probabilities
    words_for: tuple[str, ...]  # strongest first
    words_against: tuple[str, ...]
    marks: tuple[Mark, ...]


class ReferencePassage(NamedTuple):
    document: str
    heading: str
    text: str


def explain(results: Results, row: int) -> Evidence | None:
    """The words that decided between the two best classes: their terms of the score's sum."""
    draft = results.draft
    if draft is None:
        return None
    model, text = draft.fit.model, results.state.reports[row].text
    scores = draft.fit.scores[row]
    best, second = np.argsort(-scores, kind="stable")[:2]
    features = model.features(count_terms([text], draft.language))
    columns = features.indices
    pulls = features.data * (model.weights[columns, best] - model.weights[columns, second])
    faintest = max(_FAINTEST * np.abs(pulls).max(initial=0), 1e-9)
    strongest_for, strongest_against = (
        [columns[i] for i in np.argsort(-side)[:_WORDS_A_SIDE] if side[i] >= faintest]
        for side in (pulls, -pulls)
    )
    side_of = {model.terms[column]: True for column in strongest_for}
    side_of |= {model.terms[column]: False for column in strongest_against}

    support = np.zeros(len(results.class_ids))
    if scores.any():
        # Scaled by the scores' own spread, since raw posteriors are all 0 or 1.
        shares = np.exp(2 * (scores - scores.max()) / scores.std())
        support[results.places] = shares / shares.sum()
    return Evidence(
        int(results.places[best]),
        int(results.places[second]),
        support,
        tuple(draft.words[column] for column in strongest_for),
        tuple(draft.words[column] for column in strongest_against),
        tuple(
            Mark(start, end, term, side_of[term])
            for term, start, end in Tokeniser(draft.language).tokens(text[:_MARKED_CHARACTERS])
            if term in side_of
        ),
    )


def closest_passage(results: Results, row: int, place: int) -> ReferencePassage | None:
    """The passage of a class's references that shares the most telling words with a report."""
    state = results.state
    language = state.settings.language
    references = state.references_of(results.class_ids[place])
    found, counts = _indexed(tuple((r.name, r.text) for r in references), language)
    asked = Counter(token.term for token in Tokeniser(language).tokens(state.reports[row].text))
    rarity = np.log((len(found) + 1) / (counts.texts_per_term + 0.5))
    query = np.zeros(len(counts.terms))
    for term, uses in asked.items():
        if term in counts.column_of:
            query[counts.column_of[term]] = 1 + math.log(uses)
    matches = counts.matrix.sign() @ (query * rarity)
    matches /= np.sqrt(np.diff(counts.matrix.indptr) + _PASSAGE_WORDS / 2)
    if not matches.any():
        return None
    document, passage = found[int(matches.argmax())]
    return ReferencePassage(document, *passage)


@lru_cache(maxsize=128)
def _indexed(
    documents: tuple[tuple[str, str], ...], language: str
) -> tuple[list[tuple[str, Passage]], TermCounts]:
    found = [(name, p) for name, text in documents for p in passages(text, _PASSAGE_WORDS)]
    return found, count_terms([f"{p.heading} {p.text}" for _, p in found], language)
