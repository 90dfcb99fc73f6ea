"""Fits a draft to a snapshot of a project."""

import threading

import numpy as np

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.records import ReportClass
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.wording import listed
from dcri_desktop.learn.model import UNLABELLED, Lesson
from dcri_desktop.learn.paper import fit_paper
from dcri_desktop.services.class_scope import reference_texts
from dcri_desktop.services.drafts import MADE_WITH, Draft
from dcri_desktop.services.label_arrays import first_class, label_matrix
from dcri_desktop.services.vectors import Vectors
from dcri_desktop.text.counts import TermCounts, count_terms


def what_is_missing(state: ProjectState) -> str:
    """Why the project cannot be classified yet, or nothing."""
    described = {reference.class_id for reference in state.references}
    if not state.reports:
        return "There are no reports yet. Import some first."
    if len(described) < 2:
        described |= {c for label in state.labels.values() for c in label.class_ids or ()}
    if not described:
        return "There are no references yet. Give at least two classes a reference document."
    if len(described) == 1:
        return "Only one class has a reference. Labelling needs at least two to choose between."
    return ""


class Classifier:
    """Serves one project, from any thread, and keeps the term counts between fits."""

    def __init__(self, vectors: Vectors | None = None) -> None:
        self.vectors = vectors or Vectors()
        self._counts: dict[Change, tuple[object, TermCounts]] = {}
        self._counting = threading.Lock()

    def report_counts(self, state: ProjectState, progress: Progress = unwatched) -> TermCounts:
        texts = [report.text for report in state.reports]
        return self._counted(Change.REPORTS, texts, state.settings.language, progress)

    def _counted(
        self, part: Change, texts: list[str], language: str, progress: Progress
    ) -> TermCounts:
        with self._counting:
            # Unchanged texts are the same objects, so this comparison is quick.
            if part not in self._counts or self._counts[part][0] != (language, texts):
                self._counts.pop(part, None)
                self._counts[part] = (language, texts), count_terms(texts, language, progress)
            return self._counts[part][1]

    def classify(self, state: ProjectState, progress: Progress = unwatched) -> Draft:
        if missing := what_is_missing(state):
            raise UserError(missing)
        reports = self.report_counts(state, progress)
        if not reports.terms:
            raise UserError(
                "The reports hold no words. Import them again and check the text columns."
            )
        classes, references, notices = self._described_classes(state, progress)
        if not references.in_terms(reports.terms).nnz:
            raise UserError(
                "The reports and the references have no words in common. Check that they are in "
                "the same language, and that the right text columns were imported."
            )
        answers = first_class(label_matrix(state, [c.id for c in classes], state.labels))
        fit = fit_paper(Lesson(reports, references, answers), progress)
        if not fit.scores.any():
            raise UserError(
                "No word in the reports tells the classes apart. Import more reports, or add "
                "references that use the reports' words."
            )
        keys = np.array([report.key for report in state.reports], np.dtypes.StringDType())
        by_key = np.argsort(keys)  # settles ties the same way in any row order
        columns = [reports.column_of[term] for term in fit.model.terms]
        return Draft(
            fit=fit,
            method=state.settings.method,
            language=state.settings.language,
            made_with=MADE_WITH,
            inputs_stamp=state.trail.stamp(MODEL_INPUTS),
            reports_stamp=state.trail.stamp(Change.REPORTS),
            class_ids=tuple(report_class.id for report_class in classes),
            answers=int((answers != UNLABELLED).sum()),
            review_order=by_key[np.argsort(fit.confidence[by_key], kind="stable")],
            words=tuple(reports.words[column] for column in columns),
            reports_per_term=reports.texts_per_term[columns],
            notices=notices,
        )

    def _described_classes(
        self, state: ProjectState, progress: Progress
    ) -> tuple[list[ReportClass], TermCounts, tuple[str, ...]]:
        """The classes that a model can know, by name, with their references' counts."""
        classes = sorted(state.classes, key=lambda report_class: report_class.name.casefold())
        texts = [_description(state, report_class) for report_class in classes]
        counts = self._counted(Change.REFERENCES, texts, state.settings.language, progress)
        has_words = np.diff(counts.matrix.indptr) > 0
        blank = [c.name for c, usable in zip(classes, has_words, strict=True) if not usable]
        notice = f"There is no reference text for {listed(blank)}"
        if has_words.sum() < 2:
            raise UserError(f"{notice}. Labelling needs at least two classes to choose between.")
        return (
            [c for c, usable in zip(classes, has_words, strict=True) if usable],
            TermCounts(counts.terms, counts.words, counts.matrix[has_words]),
            (f"{notice}, so no report is suggested for it.",) if blank else (),
        )


def _description(state: ProjectState, report_class: ReportClass) -> str:
    """Its references or, where it has none, the reports confirmed for it."""
    texts = reference_texts(state, report_class.id) or [
        state.reports[state.reports.row_of[key]].text
        for key, label in state.labels.items()
        if report_class.id in (label.class_ids or ())
    ]
    return "\n\n".join(sorted(texts))
