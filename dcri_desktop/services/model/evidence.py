"""Why the model suggests a class for a report."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dcri_desktop.domain.records import ReportClass
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.learn.rules import BARRED
from dcri_desktop.services.model.glossaries import glossary_of
from dcri_desktop.services.model.results import Floats, Ints, Results
from dcri_desktop.services.taxonomy.class_scope import reference_texts
from dcri_desktop.text.counts import TermCounts, count_terms
from dcri_desktop.text.glossary import Glossary
from dcri_desktop.text.passages import passages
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
    words_for: tuple[str, ...]  # strongest first
    words_against: tuple[str, ...]
    marks: tuple[Mark, ...]
    leads: dict[str, float]  # each part's share in the suggestion's lead; they add up to it


class ReferencePassage(NamedTuple):
    document: str
    heading: str
    text: str


def support(results: Results, rows: Ints) -> Floats:
    """For each class, from 0 to 1: lengths for bars, not probabilities."""
    shares = np.zeros(len(results.class_ids))
    if results.draft and results.draft.fit.confidence[rows].any():
        scores = results.draft.fit.scores[rows].mean(axis=0)
        spread = scores[scores > BARRED / (2 * len(rows))].std() or 1.0
        odds = np.exp(2 * (scores - scores.max()) / spread)
        shares[results.places] = odds / odds.sum()
    return shares


def explain(results: Results, row: int, between: tuple[int, int] | None = None) -> Evidence | None:
    """What decided between the two best classes, or two given: the terms of the score's sum."""
    draft = results.draft
    if draft is None or results.is_withheld[row]:
        return None
    model, text = draft.fit.model, results.state.reports[row].text
    scores, places = draft.fit.scores[row], results.places.tolist()
    best, second = np.argsort(-scores, kind="stable")[:2]
    if between and {*between} <= {*places}:
        best, second = map(places.index, between)
    columns, word_scores = model.word_scores(count_terms([text], draft.glossary))
    pulls = word_scores[:, best] - word_scores[:, second]
    faintest = max(_FAINTEST * np.abs(pulls).max(initial=0), 1e-9)
    strongest_for, strongest_against = (
        [columns[i] for i in np.argsort(-side)[:_WORDS_A_SIDE] if side[i] >= faintest]
        for side in (pulls, -pulls)
    )
    side_of = {model.terms[column]: True for column in strongest_for}
    side_of |= {model.terms[column]: False for column in strongest_against}

    leads = {
        "words": float(pulls.sum()),
        "class sizes": float(model.bias[best] - model.bias[second]),
    }
    rest = float(scores[best] - scores[second]) - sum(leads.values())
    if scores[second] <= BARRED:
        leads["class limits"] = rest
    elif model.meaning.size:
        leads["meaning"] = rest
    return Evidence(
        places[best],
        places[second],
        tuple(draft.words[column] for column in strongest_for),
        tuple(draft.words[column] for column in strongest_against),
        tuple(
            Mark(start, end, term, side_of[term])
            for term, start, end in Tokeniser(draft.glossary).tokens(text[:_MARKED_CHARACTERS])
            if term in side_of
        ),
        leads,
    )


def closest_passage(results: Results, row: int, place: int) -> ReferencePassage | None:
    """The passage of a class's references that has most of the report's words for that class."""
    draft = results.draft
    if draft is None or place not in results.places:
        return None
    found, counts = _indexed_references(results.state, results.class_ids[place])
    asked = count_terms([results.state.reports[row].text], draft.glossary)
    columns, word_scores = draft.fit.model.word_scores(asked)
    pulls = word_scores[:, results.places.tolist().index(place)] - word_scores.mean(axis=1)
    shared = counts.in_terms([draft.fit.model.terms[column] for column in columns]).sign()
    rarity = np.log((len(found) + 1) / (shared.sum(axis=0) + 0.5))
    matches = shared @ (np.sqrt(np.maximum(pulls, 0)) * rarity)
    matches /= np.sqrt(np.diff(counts.matrix.indptr) + _PASSAGE_WORDS)
    return found[int(matches.argmax())] if matches.any() else None


def passages_with(
    state: ProjectState, term: str
) -> list[tuple[ReportClass, int, ReferencePassage]]:
    """For each class whose references use a term: in how many passages, and the first of them."""
    uses = []
    for report_class in state.classes:
        found, counts = _indexed_references(state, report_class.id)
        if len(rows := counts.rows_with(term)):
            uses.append((report_class, len(rows), found[rows[0]]))
    return sorted(uses, key=lambda use: -use[1])


def _indexed_references(
    state: ProjectState, class_id: str
) -> tuple[list[ReferencePassage], TermCounts]:
    names = [reference.name for reference in state.references_of(class_id)]
    documents = zip(names, reference_texts(state, class_id), strict=True)
    return _indexed(tuple(documents), glossary_of(state))


@lru_cache(maxsize=128)
def _indexed(
    documents: tuple[tuple[str, str], ...], glossary: Glossary
) -> tuple[list[ReferencePassage], TermCounts]:
    found = [
        ReferencePassage(name, *p)
        for name, text in documents
        for p in passages(text, _PASSAGE_WORDS)
    ]
    return found, count_terms([f"{p.heading} {p.text}" for p in found], glossary)
