"""The term-by-class weight matrix as a heat map."""

from functools import partial

import numpy as np

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.wording import counted
from dcri_desktop.services.results import Ints, Results
from dcri_desktop.services.search import Selection
from dcri_desktop.services.terms import AGREEMENTS, TermTable, Usage, term_table, term_usage
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.pane import Pane, Step
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell, class_cell, number_cell
from dcri_desktop.ui.tables.views import CellTable
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import Choice, card, search_box, side_by_side
from dcri_desktop.ui.widgets.prose import Prose

_MEANINGS = {
    "Agrees": "The references and the reports tie it to the same class.",
    "Conflicts": "The references tie it to another class than the reports do.",
    "Missing": "Learned from the reports: the references say little or nothing about it.",
    "": "It favours no single class.",
}


class TermsPane(Pane):
    place = Place.TERMS
    listens_to = Change.SUGGESTIONS | Change.CLASSES

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._terms: TermTable | None = None
        self._rows: Ints = np.empty(0, np.int64)
        self._wanted = ""  # the term to keep selected
        self.search = self.search_box = search_box("Find a term", self._find)
        self.search_box.setMaximumWidth(220)
        weights = [("Weights: learned", False), ("Weights: references only", True)]
        self.weights = Choice("Weights", self._find, weights)
        self.weights.setMinimumContentsLength(19)
        self.table = CellTable("Term weights", sortable=True, matrix=True)
        self.table.when_empty = "No term matches. Very rare and very common words are left out."
        self.table.sort_changed.connect(self._sort)
        self.table.selection_changed.connect(self._show_selected)
        self.detail = Prose("The selected term")
        body = side_by_side("terms", (card(self.table, margin=6), 780), (card(self.detail), 280))
        self.lay_out(body, self.search_box, self.weights)

    def empty_state(self) -> Step | None:
        return self.step_to_suggestions()

    def refresh(self) -> None:
        self._find()

    def reveal(self, item: object) -> None:
        if isinstance(item, str):
            self._wanted = item
            self.search_box.clear()
            self._find()

    def _sort(self) -> None:
        self._wanted = ""  # start from the top, which is what the user sorted for
        self._find()

    def _find(self) -> None:
        results, from_references = self.session.results, self.weights.value
        search, column = self.search_box.text(), self.table.sort_column
        descending = self.table.descending

        def work(progress: Progress) -> tuple[TermTable, Ints] | None:
            terms = term_table(results, from_references=from_references)
            language = results.state.settings.language
            return (terms, terms.find(search, column, descending, language)) if terms else None

        self.session.tasks.start(Lane.VIEW, work, partial(self._show, results), topic="terms")

    def _show(self, results: Results, found: tuple[TermTable, Ints] | None) -> None:
        if found is None:
            return
        wanted = self._wanted
        self.table.clearSelection()
        terms, rows = self._terms, self._rows = found
        classes = [results.state.classes[place] for place in terms.places]
        headers = [
            Cell("Term"),
            Cell("Reports", right=True),
            *(class_cell(report_class, right=True) for report_class in classes),
            Cell("In the SOPs"),
        ]
        hottest = float(np.abs(terms.weights).max()) or 1.0
        self.table.fill(
            headers, len(rows), partial(_cell, terms, rows, hottest), range(2, len(headers) - 1)
        )
        self.subtitle.setText(
            f"What each of {counted(len(terms.terms), 'word')} says about each class"
        )
        wanted_row = terms.terms.index(wanted) if wanted in terms.terms else -1
        self.table.select_rows(np.flatnonzero(rows == wanted_row).tolist() or [0][: len(rows)])
        if not len(rows):
            self.detail.start_over()

    def _show_selected(self) -> None:
        places, terms, results = self.table.selected_rows(), self._terms, self.session.results
        if not places or terms is None:
            return
        term_row = self._rows[places[0]]
        self._wanted, word = terms.terms[term_row], terms.words[term_row]
        self.detail.start_over()
        self.detail.paragraph(word, "title")
        self.detail.paragraph(_MEANINGS[AGREEMENTS[terms.agreement[term_row]]], "muted", space=2)
        work = partial(term_usage, results, self.session.classifier, self._wanted, word)
        self.session.tasks.start(Lane.VIEW, work, partial(self._show_usage, results), topic="usage")

    def _show_usage(self, results: Results, found: tuple[Selection, list[Usage]]) -> None:
        page, (selection, usages) = self.detail, found
        page.paragraph()
        show_all = partial(self.go, Place.REPORTS, selection)
        page.add(f"Show its {counted(len(selection.keys), 'report')}", link=show_all)
        page.heading("In context")
        for usage in usages:
            colour, name = results.label_colour(usage.row), results.label_text(usage.row)
            page.paragraph(usage.before.replace("\n", " "), space=10)
            page.add(usage.word, fill=colour)
            page.add(usage.after.replace("\n", " "))
            page.paragraph(space=1)
            page.dot(colour)
            page.add(f"{name} · {results.state.reports[usage.row].key}", "small")


def _cell(terms: TermTable, rows: Ints, hottest: float, place: int, column: int) -> Cell:
    term_row = rows[place]
    if column == 0:
        return Cell(terms.words[term_row])
    if column == 1:
        return number_cell(int(terms.reports[term_row]))._replace(muted=True)
    if column - 2 == len(terms.places):
        return Cell(AGREEMENTS[terms.agreement[term_row]], muted=True)
    weight = float(terms.weights[term_row, column - 2])
    return Cell(f"{weight:+z.1f}".replace("-", "−"), heat=weight / hottest, right=True)
