"""What each term says about each class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.services.classification import Classifier
from dcri_desktop.services.results import Floats, Ints, Results
from dcri_desktop.services.search import Selection, matching
from dcri_desktop.text.tokens import Tokeniser

AGREEMENTS = ("Agrees", "Conflicts", "Missing", "")
"""The paper's consistent, corrupt and missing words, and those that favour no class."""

_SEPARATION = 0.4  # the paper's bar for a word that is specific to a class: 1.5 times as likely
_EXAMPLES = 12
_TYPICAL_WORDS, _TYPICAL_REPORTS = 15, 5
_CONTEXT = 60  # characters on each side


@dataclass(frozen=True)
class TermTable:
    terms: tuple[str, ...]
    words: tuple[str, ...]
    reports: Ints
    weights: Floats  # (terms, classes)
    places: Ints  # the project's class behind each column of `weights`
    agreement: Ints  # places in AGREEMENTS

    def find(self, search: str, column: int | None, descending: bool, language: str) -> Ints:
        """Rows sorted by a column: term, reports, the classes, agreement; or most telling first."""
        rows = matching(np.arange(len(self.words)), self.words.__getitem__, search)
        stems = {token.term for token in Tokeniser(language).tokens(search)}
        if stems:  # "filters" finds "filter"
            rows = np.union1d(rows, [r for r, t in enumerate(self.terms) if t in stems]).astype(int)
        if column is None:
            keys = -self.weights[rows].max(axis=1) * np.log1p(self.reports[rows])
        elif column == 0:
            keys = rows  # the terms are in alphabetical order
        elif column == 1:
            keys = self.reports[rows]
        elif column - 2 < len(self.places):
            keys = self.weights[rows, column - 2]
        else:
            keys = self.agreement[rows]
        return rows[np.argsort(-keys if descending else keys, kind="stable")]


class Usage(NamedTuple):
    row: int
    before: str
    word: str
    after: str


def term_table(results: Results, *, from_references: bool = False) -> TermTable | None:
    draft = results.draft
    if draft is None:
        return None
    order = np.argsort(results.places)
    learned, given = draft.fit.model.weights, draft.fit.reference_weights
    learned_class, given_class = _specific_class(learned), _specific_class(given)
    agreement = np.select(
        [learned_class < 0, given_class < 0, learned_class != given_class], [3, 2, 1], 0
    )
    return TermTable(
        draft.fit.model.terms,
        draft.words,
        draft.reports_per_term,
        (given if from_references else learned)[:, order],
        results.places[order],
        agreement,
    )


def _specific_class(weights: Floats) -> Ints:
    """The class that each term clearly favours, or -1."""
    top_two = np.partition(weights, -2, axis=1)[:, -2:]
    return np.where(top_two[:, 1] - top_two[:, 0] >= _SEPARATION, weights.argmax(axis=1), -1)


def term_usage(
    results: Results, classifier: Classifier, term: str, word: str, progress: Progress = unwatched
) -> tuple[Selection, list[Usage]]:
    """The reports that use a term, and a spread of them with the words around it."""
    state = results.state
    rows = classifier.report_counts(state, progress).rows_with(term)
    tokeniser = Tokeniser(state.settings.language)
    usages = []
    for row in rows[:: max(1, len(rows) // _EXAMPLES)][:_EXAMPLES].tolist():
        text = state.reports[row].text
        _, start, end = next(token for token in tokeniser.tokens(text) if token.term == term)
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if start > _CONTEXT:
            before = "…" + before.partition(" ")[2]
        if end + _CONTEXT < len(text):
            after = after.rpartition(" ")[0] + "…"
        usages.append(Usage(row, before, text[start:end], after))
    return Selection.of(f"Reports with “{word}”", results, rows), usages


def typical_of(results: Results, place: int) -> tuple[list[tuple[str, str]], list[int]]:
    """A class's most telling terms with their words, and the rows of its surest reports."""
    draft = results.draft
    if draft is None or place not in results.places:
        return [], []
    model = draft.fit.model
    pull = model.weights[:, results.places.tolist().index(place)] * np.log1p(draft.reports_per_term)
    rows = draft.review_order[::-1]
    rows = rows[(results.labels[rows] == place) & (results.suggested[rows] == place)]
    telling = [column for column in np.argsort(-pull)[:_TYPICAL_WORDS] if pull[column] > 0]
    return [(model.terms[c], draft.words[c]) for c in telling], rows[:_TYPICAL_REPORTS].tolist()
