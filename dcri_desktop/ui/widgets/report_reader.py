"""Shows one report, with the evidence for its suggested class."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from dcri_desktop.domain.periods import day_name
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.records import Report
from dcri_desktop.domain.wording import joined
from dcri_desktop.services.model.evidence import (
    Evidence,
    ReferencePassage,
    closest_passage,
    explain,
)
from dcri_desktop.services.model.results import Results
from dcri_desktop.services.model.search import Selection
from dcri_desktop.services.trends.recurrence import Match
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tasks import Lane
from dcri_desktop.ui.widgets.basics import shortened
from dcri_desktop.ui.widgets.prose import Prose

_SHOWN_AT_FIRST = 12_000  # characters; laying out more would hold up the next key
_LONGEST_TITLE = 140
_WORTH_A_MENTION = 0.1  # a part's share in the decision
_Further = tuple[ReferencePassage | None, list[Match]]
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![ \t]*\n))*")


class ReportReader(Prose):
    def __init__(self, name: str, session: Session, go: Navigate) -> None:
        super().__init__(name)
        self._session, self._go = session, go
        self._topic = f"passage for {name}"

    def show_message(self, text: str) -> None:
        self._session.tasks.drop(self._topic)
        self.start_over()
        self.paragraph(text, "muted")

    def show_report(
        self,
        results: Results,
        row: int,
        *,
        between: tuple[int, int] | None = None,
        remarks: Callable[[], None] | None = None,
        whole: bool = False,
        blind: bool = False,
    ) -> Evidence | None:
        """`between` sets which two classes to weigh. `remarks` writes under the report's text."""
        report = results.state.reports[row]
        evidence = None if blind else explain(results, row, between)
        self._session.tasks.drop(self._topic)
        self.start_over()
        facts = [report.key, day_name(report.date), *_brief_fields(report).values()]
        self.paragraph(" · ".join(filter(None, facts)), "muted")
        self._write_text(results, report.text if whole else report.text[:_SHOWN_AT_FIRST], evidence)
        if not whole and len(report.text) > _SHOWN_AT_FIRST:
            self.paragraph()
            everything = partial(
                self.show_report,
                results,
                row,
                between=between,
                remarks=remarks,
                whole=True,
                blind=blind,
            )
            self.add(f"Show all {len(report.text):,} characters", link=everything)
        if remarks:
            remarks()
        if evidence is None:
            self._write_rest(results, report, None, (None, []))
        else:
            self._write_reasons(results, evidence)

            def look_further(progress: Progress) -> _Further:
                passage = closest_passage(results, row, evidence.suggested)
                return passage, self._session.finder.earlier_like(results, row, progress=progress)

            done = partial(self._write_rest, results, report, evidence)
            self._session.tasks.start(Lane.VIEW, look_further, done, topic=self._topic)
        self.verticalScrollBar().setValue(0)
        return evidence

    def list_reports(self, results: Results, keys: Iterable[str]) -> None:
        """One line for each, which leads to the report."""
        reports = results.state.reports
        for key in filter(reports.row_of.__contains__, keys):
            row = reports.row_of[key]
            self.paragraph(space=4)
            self.add(
                key,
                link=partial(self._go, Place.REPORTS, Selection.of_report(key)),
            )
            self.add(f"  {shortened(reports[row].title, 60)}  ")
            self.dot(results.label_colour(row))
            self.add(
                " · ".join(filter(None, [results.label_text(row), day_name(reports[row].date)])),
                "small",
            )

    def _write_text(self, results: Results, text: str, evidence: Evidence | None) -> None:
        paragraphs = [match.span() for match in _PARAGRAPH.finditer(text)]
        if not paragraphs:
            self.paragraph("This report has no text.", "muted")
        marks = evidence.marks if evidence else ()
        for number, (start, end) in enumerate(paragraphs):
            is_title = not number and len(paragraphs) > 1 and end - start <= _LONGEST_TITLE
            look = "title" if is_title else "body"
            self.paragraph(look=look, space=8)
            for mark in marks:
                if evidence and start <= mark.start and mark.end <= end:
                    self.add(text[start : mark.start], look)
                    write = self._marker(results, evidence, for_suggested=mark.for_suggested)
                    write(text[mark.start : mark.end], look, link=self._term_link(mark.term))
                    start = mark.end
            self.add(text[start:end], look)

    def _marker(
        self, results: Results, evidence: Evidence, *, for_suggested: bool
    ) -> Callable[..., None]:
        classes = results.state.classes
        if for_suggested:
            return partial(self.add, fill=classes[evidence.suggested].colour)
        return partial(self.add, underline=classes[evidence.runner_up].colour)

    def _term_link(self, term: str) -> Callable[[], None]:
        return partial(self._go, Place.TERMS, term)

    def _write_reasons(self, results: Results, evidence: Evidence) -> None:
        suggested = results.class_name(evidence.suggested)
        runner_up = results.class_name(evidence.runner_up)
        if (
            not evidence.words_for
            and not evidence.words_against
            and not evidence.leads.get("meaning")
        ):
            self.heading("No evidence")
            self.paragraph("No word in this report points to a class.", "muted")
            return
        self.heading(f"Why {suggested}, not {runner_up}?")
        if evidence.leads.keys() - {"words", "class sizes"} or evidence.leads["words"] < 0:
            self.paragraph(_what_decided(evidence, suggested, runner_up), space=4)
        for name, words, is_suggested in [
            (suggested, evidence.words_for, True),
            (runner_up, evidence.words_against, False),
        ]:
            self.paragraph(space=4)
            self._marker(results, evidence, for_suggested=is_suggested)(f"For {name}")
            self.add(f"  {', '.join(words) or 'no word'}", "muted")

    def _write_rest(
        self,
        results: Results,
        report: Report,
        evidence: Evidence | None,
        further: _Further,
    ) -> None:
        passage, earlier = further
        if evidence and passage:
            owner = results.state.classes[evidence.suggested]
            self.heading("Closest passage of the reference")
            with self.quotation(owner.colour):
                self.paragraph()
                source = " · ".join(filter(None, (passage.document, passage.heading)))
                self.add(source, link=partial(self._go, Place.REFERENCES, (owner.id, passage)))
                self.paragraph(passage.text, space=2)
        if earlier:
            self.heading("Has this happened before?  ")
            self.add("Search further", link=partial(self._go, Place.RECURRENCE, report.key))
            self.list_reports(results, (results.state.reports[match.row].key for match in earlier))
        if others := [name for name in report.fields if name not in _brief_fields(report)]:
            self.heading("Other columns")
            for name in others:
                self.paragraph(f"{name}  ", "muted", space=2)
                self.add(shortened(report.fields[name], 2000))


def _what_decided(evidence: Evidence, suggested: str, runner_up: str) -> str:
    """Words are not all that counts, so say which way each part of the model leans."""
    if "class limits" in evidence.leads:
        return f"The other classes are limited to other reports, which leaves {suggested}."
    names = {"words": "its words", "meaning": "its overall meaning", "class sizes": "class sizes"}
    size = sum(map(abs, evidence.leads.values()))
    parts = sorted(evidence.leads.items(), key=lambda part: -abs(part[1]))
    sentences = []
    for name, sign in [(suggested, 1), (runner_up, -1)]:
        if side := [names[part] for part, lead in parts if sign * lead > _WORTH_A_MENTION * size]:
            verb = "favours" if side == [names["meaning"]] else "favour"
            sentences.append(f"{joined(side)} {verb} {name}")
    text = "; ".join(sentences)
    return f"{text[:1].upper()}{text[1:]}."


def _brief_fields(report: Report) -> dict[str, str]:
    """The first few columns that are short enough for the line above the title."""
    facts = {name: f"{name} {value}" for name, value in report.fields.items()}
    return dict([item for item in facts.items() if len(item[1]) <= 24][:3])
