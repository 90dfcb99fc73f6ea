"""Term edits that the program proposes, questions about terms, and what separates two classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.records import TermEdit
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.term_edits import EditKind
from dcri_desktop.domain.wording import counted, listed
from dcri_desktop.learn.svm import fit_one_vs_rest
from dcri_desktop.learn.term_questions import best_questions
from dcri_desktop.services.classification import Classifier
from dcri_desktop.services.glossaries import glossary_of
from dcri_desktop.services.results import HIGH_FROM, Ints, Results
from dcri_desktop.services.term_edits import edit_of
from dcri_desktop.services.terms import AGREEMENTS, term_table
from dcri_desktop.text.glossary import FOLDS
from dcri_desktop.text.proposals import abbreviations, collocations
from dcri_desktop.text.tokens import Tokeniser
from dcri_desktop.text.weighting import rarity, unit_tfidf

_MOST_OF_A_KIND = 20
_MOST_QUESTIONS = 25
_REPORTS_READ = 1500
_MOST_COMPARED = 4000  # reports of the two classes
_FEWEST_TO_FOLD = 3
_NAMING_COLUMN = re.compile(
    r"site|firm|compan|owner|assign|person|user|author|by$|name|shift", re.I
)


class Proposal(NamedTuple):
    edit: TermEdit
    reason: str


@dataclass(frozen=True)
class TermQuestion:
    term: str
    word: str = field(compare=False)
    reports: int = field(compare=False)
    shares: dict[str, float] = field(compare=False)  # of its reports, by class id


@dataclass(frozen=True)
class Contrast:
    sides: tuple[list[tuple[str, str, float]], ...]  # for each class: term, word, weight
    confused: Ints  # rows whose two best classes are these, the closest call first


def propose_edits(
    results: Results, classifier: Classifier, progress: Progress = unwatched
) -> list[Proposal]:
    state, draft = results.state, results.draft
    if draft is None:
        return []
    tokeniser, counts = Tokeniser(draft.glossary), classifier.report_counts(state, progress)
    defined = abbreviations("\n".join(reference.text for reference in state.references))
    proposals = [
        Proposal(edit_of(EditKind.MERGE, long, short), "An SOP defines this abbreviation")
        for short, long in defined.items()
        if tokeniser.term_for(short) != tokeniser.term_for(long)
        and {tokeniser.term_for(short), *(t.term for t in tokeniser.tokens(long)[-1:])}
        & counts.column_of.keys()
    ][:_MOST_OF_A_KIND]
    proposals += _nuisances(results, tokeniser)

    visible = np.flatnonzero(~draft.is_hidden)
    texts = sorted(state.reports[row].text[:3000] for row in visible.tolist())
    phrases = collocations(texts[:: len(texts) // _REPORTS_READ + 1], tokeniser, progress)
    return (
        proposals
        + [
            Proposal(edit_of(EditKind.PHRASE, phrase), "These words usually stand together")
            for phrase in phrases
            if phrase.lower() not in defined.values()
        ][:_MOST_OF_A_KIND]
    )


def _nuisances(results: Results, tokeniser: Tokeniser) -> list[Proposal]:
    """Terms that sway the labels but say when, where or who, and not what."""
    table, reports = term_table(results), results.state.reports
    if table is None:
        return []
    missing = np.flatnonzero(table.agreement == AGREEMENTS.index("Missing"))
    missing = missing[
        np.argsort(-table.weights[missing].max(axis=1) * np.log1p(table.reports[missing]))
    ]
    swaying = [row for row in missing.tolist() if table.terms[row] not in table.edited]
    proposals = []
    for name, kind in FOLDS.items():
        words = [table.words[row] for row in swaying if kind.fullmatch(table.words[row])]
        if len(words) >= _FEWEST_TO_FOLD and name not in table.glossary.folds:
            reason = f"{listed(words, 3)} now count for classes"
            proposals.append(Proposal(edit_of(EditKind.FOLD, name=name), reason))

    named_in = {
        token.term: column
        for column in filter(_NAMING_COLUMN.search, reports.field_names)
        for value in {report.fields.get(column, "") for report in reports}
        for token in tokeniser.tokens(value)[:1]
    }
    for row in swaying:
        column = named_in.get(table.terms[row])
        if column and len(proposals) < _MOST_OF_A_KIND:
            reason = (
                f"A name from the column “{column}”, in {counted(table.reports[row], 'report')}"
            )
            proposals.append(Proposal(edit_of(EditKind.IGNORE, table.words[row]), reason))
    return proposals


def term_questions(
    results: Results, classifier: Classifier, progress: Progress = unwatched
) -> list[TermQuestion]:
    """The terms whose answer should settle the most reports, best first."""
    draft, rows = results.draft, results.review_queue
    if draft is None or not len(rows):
        return []
    terms = draft.fit.model.terms
    counts = classifier.report_counts(results.state, progress).rows(rows).in_terms(terms)
    is_asked = np.array([term in results.edited_terms for term in terms], bool)
    is_taught = np.isin(np.arange(len(terms)), draft.fit.model.taught)
    has_moved = (draft.fit.rounds[0] != draft.fit.rounds[-1])[rows] & bool(results.state.references)
    questions = []
    for column, shares in islice(
        best_questions(counts, draft.fit.scores[rows], has_moved, is_asked, is_taught),
        _MOST_QUESTIONS,
    ):
        by_class = dict(zip(draft.class_ids, shares.tolist(), strict=True))
        spread = int(draft.reports_per_term[column])
        questions.append(TermQuestion(terms[column], draft.words[column], spread, by_class))
    return questions


def contrast(
    results: Results, classifier: Classifier, pair: tuple[int, int], progress: Progress = unwatched
) -> Contrast:
    """What tells two classes' reports apart, by an SVM that knows no other class."""
    draft = results.draft
    if draft is None or pair[0] == pair[1] or not {*pair} <= {*results.places.tolist()}:
        return Contrast(([], []), np.empty(0, np.int64))
    members, terms = results.members[:, list(pair)], draft.fit.model.terms
    rows = np.flatnonzero((members.sum(axis=1) == 1) & ~draft.is_hidden)
    rows = rows[:: len(rows) // _MOST_COMPARED + 1]
    counts = classifier.report_counts(results.state, progress).rows(rows).in_terms(terms)
    weights = fit_one_vs_rest(unit_tfidf(counts, rarity(counts)), members[rows, :1], progress)[0][
        :, 0
    ]
    sides = tuple(
        [(terms[c], draft.words[c], float(side[c])) for c in np.argsort(-side)[:30] if side[c] > 0]
        for side in (weights, -weights)
    )
    scores = draft.fit.scores
    ours = scores[:, [results.places.tolist().index(place) for place in pair]]
    are_best_two = (scores > ours.min(axis=1, keepdims=True)).sum(axis=1) <= 1
    is_mistaken = (
        results.test_members[:, list(pair)[::-1]] & results.suggested_members[:, list(pair)]
    ).any(axis=1)
    is_close = are_best_two & (draft.fit.confidence < HIGH_FROM) & ~results.is_confirmed
    confused = np.flatnonzero((is_close | is_mistaken) & ~draft.is_hidden)
    return Contrast(sides, confused[np.argsort(draft.fit.confidence[confused], kind="stable")])


def unused_words(
    state: ProjectState, classifier: Classifier, edits: Sequence[TermEdit]
) -> list[str]:
    """Those of the edits that no report has: most likely typing errors."""
    tokeniser, counts = Tokeniser(glossary_of(state)), classifier.report_counts(state)
    names = (edit.name or edit.words[0] for edit in edits)
    return [name for name in names if tokeniser.term_for(name) not in counts.column_of]
