"""Turns a project into what a method learns from."""

import re
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress

import numpy as np

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.domain.records import ReportClass
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.term_edits import EditKind
from dcri_desktop.domain.wording import listed
from dcri_desktop.learn.lesson import Lesson
from dcri_desktop.learn.neighbours import near_copies
from dcri_desktop.services.model.glossaries import glossary_of, teaching_of, without_terms
from dcri_desktop.services.model.label_arrays import label_matrix, rows_flagged
from dcri_desktop.services.taxonomy.class_scope import allowed_classes, reference_texts
from dcri_desktop.text.arrays import Flags
from dcri_desktop.text.counts import TermCounts, count_terms, with_groups
from dcri_desktop.text.glossary import Glossary
from dcri_desktop.text.tokens import Tokeniser

Texts = tuple[str, ...]
_KEPT = 3
_PASSAGE_WORDS = 100
_MOST_STAND_INS = 30  # confirmed reports that describe a class with no reference


@dataclass(frozen=True)
class Material:
    """A lesson, with the classes and texts behind its rows."""

    lesson: Lesson
    classes: list[ReportClass]  # by name, so that the order they were added in leaves no trace
    texts: tuple[Texts, ...]  # of the reports, passages and class names, without ignored terms
    glossary: Glossary
    notices: tuple[str, ...]


class LessonMaker:
    """Serves one project, from any thread, and keeps the term counts between fits."""

    def __init__(self) -> None:
        # A few of each kind: without term edits, with them, and with one being previewed.
        self._counts: dict[str, list[tuple[tuple[Glossary, Texts], TermCounts]]] = {}
        self._counting = threading.RLock()
        self._held_out: tuple[TermCounts | None, object, Flags] = (None, None, np.empty(0, bool))

    def report_counts(
        self, state: ProjectState, progress: Progress = unwatched, glossary: Glossary | None = None
    ) -> TermCounts:
        """Under the project's glossary, unless another is given."""
        glossary = glossary or glossary_of(state)
        return self._counted("reports", state.reports.texts, glossary, progress)

    def _counted(
        self, kind: str, texts: Texts, glossary: Glossary, progress: Progress
    ) -> TermCounts:
        with self._counting:
            # Unchanged texts are the same objects, so this comparison is quick.
            known = self._counts.setdefault(kind, [])
            key = (glossary, texts)
            counts = next((counts for other, counts in known if other == key), None)
            if counts is None and glossary.groups:
                ungrouped = self._counted(kind, texts, replace(glossary, groups=()), progress)
                counts = with_groups(ungrouped, Tokeniser(glossary))
            elif counts is None:
                known[:] = [each for each in known if len(each[0][1]) == len(texts)]
                counts = count_terms(texts, glossary, progress)
            known[:] = [(key, counts), *(each for each in known if each[1] is not counts)][:_KEPT]
            return counts

    def held_out(self, state: ProjectState, counts: TermCounts) -> Flags:
        """The blind sample and its near-copies."""
        for_counts, for_sample, flags = self._held_out
        if for_counts is not counts or for_sample != state.blind_sample:
            flags = near_copies(
                counts.matrix, np.flatnonzero(rows_flagged(state, state.blind_sample))
            )
            self._held_out = counts, state.blind_sample, flags
        return flags

    def material(
        self, state: ProjectState, method: str, progress: Progress = unwatched
    ) -> Material:
        glossary, reports = glossary_of(state), self.report_counts(state, progress)
        if not reports.terms:
            raise UserError(
                "The reports hold no words. Import them again and check the text columns."
            )
        is_held_out = self.held_out(state, reports)
        classes = sorted(state.classes, key=lambda report_class: report_class.name.casefold())
        answers = label_matrix(state, [c.id for c in classes], state.labels) & ~is_held_out[:, None]

        passages, owners = [], []
        for place, report_class in enumerate(classes):
            documents = reference_texts(state, report_class.id)
            if (
                not documents and method != "svm"
            ):  # an SVM learns from reports and terms as they are
                documents = _stand_ins(state, report_class, answers[:, place])
            found = [passage for text in sorted(documents) for passage in _even_passages(text)]
            passages += found
            owners += [place] * len(found)
        counts = self._counted("passages", tuple(passages), glossary, progress)
        has_words = counts.has_words
        is_known = np.isin(np.arange(len(classes)), np.array(owners, int)[has_words])
        if method == "svm":
            is_known |= answers.any(axis=0)
            is_known |= np.array([bool(_assigned_words(state, c)) for c in classes])

        blank = [c.name for c, known in zip(classes, is_known, strict=True) if not known]
        notice = f"There is no reference text for {listed(blank)}"
        if is_known.sum() < 2:
            raise UserError(f"{notice}. Labelling needs at least two classes to choose between.")
        classes = [c for c, known in zip(classes, is_known, strict=True) if known]
        names = [re.sub(r"[._\-]+", " ", report_class.name) for report_class in classes]
        teaching = teaching_of(state, [report_class.id for report_class in classes])
        counted = (reports, counts.rows(has_words), count_terms(names, glossary))
        written = (state.reports.texts, tuple(compress(passages, has_words)), tuple(names))
        texts = tuple(
            without_ignored(*group, teaching.ignored, glossary)
            for group in zip(written, counted, strict=True)
        )
        plain = reports
        if method in ("full", "words"):
            plain = self._counted("reports", texts[0], Glossary(glossary.language), progress)
        lesson = Lesson(
            reports=reports,
            plain_reports=plain,
            passages=counted[1],
            passage_classes=(np.cumsum(is_known) - 1)[np.array(owners, int)[has_words]],
            names=counted[2],
            answers=answers[:, is_known],
            is_answered=rows_flagged(state, state.labels) & ~is_held_out,
            is_held_out=is_held_out,
            by_key=np.array(state.reports.rows_by_key, np.int64),
            allowed=allowed_classes(state, classes),
            teaching=teaching,
        )
        notices = (f"{notice}, so no report is suggested for it.",) if blank else ()
        return Material(lesson, classes, texts, glossary, notices)


def without_ignored(
    texts: Texts, counts: TermCounts, ignored: Collection[str], glossary: Glossary
) -> Texts:
    """What the sentence model may read of the texts behind `counts`."""
    rows = {row for term in ignored for row in counts.rows_with(term).tolist()}
    if not rows:
        return texts
    terms, tokeniser = set(ignored), Tokeniser(glossary)
    return tuple(
        without_terms(text, terms, tokeniser) if row in rows else text
        for row, text in enumerate(texts)
    )


def _assigned_words(state: ProjectState, report_class: ReportClass) -> list[str]:
    edits = (e for e in state.term_edits if e.kind == EditKind.ASSIGN)
    return [edit.words[0] for edit in edits if edit.class_id == report_class.id]


def _stand_ins(state: ProjectState, report_class: ReportClass, is_confirmed: Flags) -> list[str]:
    """What describes a class that has no reference: its confirmed reports and its terms."""
    reports = sorted(state.reports[row][:2] for row in np.flatnonzero(is_confirmed).tolist())
    terms = ", ".join(_assigned_words(state, report_class))
    return [terms, *(text for _, text in reports[:_MOST_STAND_INS])]


@lru_cache(maxsize=1024)
def _even_passages(text: str) -> Sequence[str]:
    words = text.split()
    parts = -(-len(words) // _PASSAGE_WORDS)
    return [
        " ".join(words[len(words) * part // parts : len(words) * (part + 1) // parts])
        for part in range(parts)
    ]
