"""Fits a draft to a snapshot of a project."""

from dataclasses import replace

from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.term_edits import EditKind
from dcri_desktop.learn.asking import least_certain_first, most_helpful_first
from dcri_desktop.learn.ensemble.fitting import fit_ensemble
from dcri_desktop.learn.ensemble.memory import Memory
from dcri_desktop.learn.hiclass import fit_svm
from dcri_desktop.learn.lesson import Meanings
from dcri_desktop.learn.paper import fit_paper
from dcri_desktop.services.model.drafts import MADE_WITH, Draft
from dcri_desktop.services.model.language_check import check_languages
from dcri_desktop.services.model.lessons import LessonMaker, Material
from dcri_desktop.services.model.vectors import Vectors


def what_is_missing(state: ProjectState) -> str:
    """Why the project cannot be classified yet, or nothing."""
    if not state.reports:
        return "There are no reports yet. Import some first."
    described = {reference.class_id for reference in state.references}
    described |= {edit.class_id for edit in state.term_edits if edit.kind == EditKind.ASSIGN}
    if len(described) < 2:
        described |= {c for label in state.labels.values() for c in label.class_ids or ()}
    if not described:
        return (
            "There are no references yet. Give at least two classes a reference document, or "
            "confirm a report or assign a term for each."
        )
    if len(described) == 1:
        return "Only one class has a reference. Labelling needs at least two to choose between."
    return ""


class Classifier(LessonMaker):
    def __init__(self, vectors: Vectors | None = None) -> None:
        super().__init__()
        self._memory = Memory()
        self._last_meanings: tuple[object, Meanings | None] = None, None
        self.vectors = vectors or Vectors()

    def classify(
        self,
        state: ProjectState,
        progress: Progress = unwatched,
        *,
        wait_for_vectors: bool = True,
        brief: bool = False,
    ) -> Draft:
        """Where `full` cannot run, or not at once, `words` does. The draft says which.

        A `brief` draft has the same suggestions, but may lack the rounds before the last.
        """
        if missing := what_is_missing(state):
            raise UserError(missing)
        method = state.settings.effective_method
        material = self.material(state, method, progress)
        lesson = material.lesson
        notices = (*material.notices, *check_languages(state, lesson))
        if method == "full":
            lesson = replace(
                lesson, meanings=self.meanings(material, progress, wait=wait_for_vectors)
            )
            method = "full" if lesson.meanings else "words"
        if method == "svm":
            fit = fit_svm(lesson, progress, several=state.settings.several_labels)
        elif method == "paper":
            fit = fit_paper(lesson, progress)
        else:
            fit = fit_ensemble(lesson, progress, self._memory, brief=brief)
        if not fit.confidence.any():
            raise UserError(
                "No word in the reports tells the classes apart. Import more reports, or add "
                "references that use the reports' words."
            )
        ask = least_certain_first if method in ("paper", "svm") else most_helpful_first
        columns = list(map(lesson.reports.column_of.__getitem__, fit.model.place_of))
        return Draft(
            fit=fit,
            method=method,
            glossary=material.glossary,
            made_with=MADE_WITH,
            inputs_stamp=state.trail.stamp(MODEL_INPUTS),
            reports_stamp=state.trail.stamp(Change.REPORTS),
            class_ids=tuple(report_class.id for report_class in material.classes),
            is_answered=lesson.is_answered,
            is_held_out=lesson.is_held_out,
            review_order=ask(lesson, fit),
            words=tuple(lesson.reports.words[column] for column in columns),
            reports_per_term=lesson.spread[columns],
            notices=notices,
        )

    def meanings(self, material: Material, progress: Progress, *, wait: bool) -> Meanings | None:
        groups, (for_groups, meanings) = material.texts, self._last_meanings
        if groups == for_groups:
            return meanings
        everything = [text for texts in groups for text in texts]
        if not self.vectors.is_at_hand(everything, progress, wait=wait):
            return None
        self.vectors.encode(everything, progress)
        meanings = Meanings(*map(self.vectors.matrix, groups))
        self._last_meanings = groups, meanings
        return meanings

    def prepare_vectors(self, state: ProjectState, progress: Progress = unwatched) -> bool:
        """Encodes what `full` needs. False if that takes the sentence model, and there is none."""
        return (
            self.meanings(self.material(state, "full", progress), progress, wait=True) is not None
        )
