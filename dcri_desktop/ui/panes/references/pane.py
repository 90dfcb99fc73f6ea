"""The classes, and the documents that define each."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextCursor

from dcri_desktop.domain.records import Reference, ReportClass
from dcri_desktop.domain.wording import counted
from dcri_desktop.services import classes
from dcri_desktop.services.evidence import ReferencePassage
from dcri_desktop.services.references import is_heading, remove_reference
from dcri_desktop.services.search import ReportQuery, Selection
from dcri_desktop.services.terms import typical_of
from dcri_desktop.ui.dialogs.files import dropped_paths
from dcri_desktop.ui.dialogs.flows import Flows
from dcri_desktop.ui.dialogs.messages import ask_text, confirm
from dcri_desktop.ui.navigation import Navigate, Place
from dcri_desktop.ui.panes.pane import Pane, Step
from dcri_desktop.ui.panes.references.class_list import ClassList
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tables.cells import Cell
from dcri_desktop.ui.widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    button,
    card,
    row,
    shortened,
    side_by_side,
)
from dcri_desktop.ui.widgets.prose import Prose

_SHOWN_AT_FIRST = 30_000  # characters of a reference


class ReferencesPane(Pane):
    place = Place.REFERENCES

    def __init__(self, session: Session, flows: Flows, go: Navigate) -> None:
        super().__init__(session, flows, go)
        self._classes: tuple[ReportClass, ...] = ()
        self._written: object = None  # what the reader shows, so that it keeps its place
        self.setAcceptDrops(True)
        self.class_list = ClassList()
        self.class_list.moved.connect(self._show_class)
        self.class_list.dropped.connect(self._add_dropped)

        self.name = ElidedLabel(look="title")
        self.documents = Choice("Document", self._show_document)
        self.remove_document = button("Remove document", self._remove_document, "link")
        self.reader = Prose("Reference text")
        self.typical = Prose("What is typical of the class")
        document = card(
            row(
                self.name,
                button("Rename…", self._rename, "link"),
                button("Remove class…", self._remove_class, "link"),
                grow=self.name,
            ),
            row(self.documents, self.remove_document, grow=self.documents),
            self.reader,
            row(button("Add documents to this class…", self._add_documents), STRETCH),
            margin=18,
        )
        self.lay_out(
            side_by_side(
                "references",
                (card(self.class_list, margin=6), 260),
                (document, 520),
                (card(self.typical), 270),
            ),
            button("New class…", self._new_class),
            button("Add a folder…", flows.add_reference_folder, "primary"),
        )

    @property
    def current(self) -> ReportClass:
        return self._classes[self.class_list.row]

    def empty_state(self) -> Step | None:
        if self.session.state.classes:
            return None
        self._classes = ()
        return Step(
            "Add a reference for each class",
            "Drop a folder here that has one SOP, or one subfolder, for each class, named after "
            "the class. Or add the classes one by one, and drop PDF, Word or text files on them.",
            "Add a folder of references…",
            self.flows.add_reference_folder,
        )

    def refresh(self) -> None:
        results, state = self.session.results, self.session.state
        self.subtitle.setText("The documents that define each class")
        known = [report_class.id for report_class in self._classes]
        new = [class_id for class_id in results.class_ids if class_id not in known]
        wanted = new[0] if new else known[self.class_list.row]
        self._classes = state.classes
        sizes = results.members.sum(axis=0).tolist()
        cells = []
        for report_class, size in zip(state.classes, sizes, strict=True):
            documents = len(state.references_of(report_class.id))
            have = counted(documents, "document") if documents else "No reference yet"
            detail = f"{have} · {counted(size, 'report')}"
            bar = size / max(*sizes, 1)
            cells.append(
                Cell(report_class.name, report_class.colour, bar=bar, bold=True, detail=detail)
            )
        place = results.class_ids.index(wanted) if wanted in results.class_ids else 0
        self.class_list.fill(cells, place)
        self._show_class()

    def reveal(self, item: object) -> None:
        match item:
            case (str(class_id), ReferencePassage() as passage) if (
                class_id in self.session.results.class_ids
            ):
                self.class_list.step(
                    self.session.results.class_ids.index(class_id) - self.class_list.row
                )
                for reference in self.session.state.references_of(class_id):
                    if reference.name == passage.document:
                        self.documents.show_value(reference)
                self._show_document(whole=True)
                self.reader.moveCursor(QTextCursor.MoveOperation.Start)
                self.reader.find(" ".join(passage.text.split()[:6]))

    def _show_class(self) -> None:
        references = self.session.state.references_of(self.current.id)
        self.name.setText(self.current.name)
        self.documents.offer(
            (f"{r.name} · {counted(r.text.count(' ') + 1, 'word')}", r) for r in references
        )
        self.documents.setVisible(bool(references))
        self.remove_document.setVisible(bool(references))
        self._show_document()
        self._show_typical()

    def _show_document(self, *, whole: bool = False) -> None:
        reference: Reference | None = self.documents.value
        if not whole and self._written == (reference, self.palette().cacheKey()):
            return
        self._written = (reference, self.palette().cacheKey())
        self.reader.start_over()
        if reference is None:
            self.reader.paragraph(
                "Drop this class's SOP here, as a PDF, Word or text file. Until it has a reference "
                "or a confirmed report, no report is suggested for it.",
                "muted",
            )
            return
        text = reference.text if whole else reference.text[:_SHOWN_AT_FIRST]
        for line in filter(str.strip, text.splitlines()):
            if is_heading(line):
                self.reader.heading(line.strip())
            else:
                self.reader.paragraph(" ".join(line.split()))
        if len(text) < len(reference.text):
            self.reader.paragraph()
            self.reader.add("Show the rest", link=partial(self._show_document, whole=True))
        self.reader.verticalScrollBar().setValue(0)

    def _show_typical(self) -> None:
        results, page = self.session.results, self.typical
        page.start_over()
        terms, rows = typical_of(results, self.class_list.row)
        if not rows:
            page.paragraph("Once reports are labelled with this class, its typical", "muted")
            page.add(" words and reports are shown here.", "muted")
            return
        page.heading("Most telling words")
        page.paragraph()
        for number, (term, word) in enumerate(terms):
            page.add(", " if number else "")
            page.add(word, link=partial(self.go, Place.TERMS, term))
        page.heading("Most typical reports")
        for report in (results.state.reports[report_row] for report_row in rows):
            page.paragraph()
            alone = Selection(f"Report {report.key}", frozenset([report.key]))
            page.add(report.key, link=partial(self.go, Place.REPORTS, alone))
            page.add(f" {shortened(report.title, 70)}")
        page.paragraph(space=14)
        all_of_them = partial(self.go, Place.REPORTS, ReportQuery(class_id=self.current.id))
        page.add("All reports of this class", link=all_of_them)

    def _new_class(self) -> None:
        def add(name: str) -> None:
            self.session.do(lambda project, _: classes.add_class(project, name))

        ask_text(self, "New class", "Name of the class, such as a process step:", add)

    def _rename(self) -> None:
        old = self.current

        def rename(name: str) -> None:
            self.session.do(lambda project, _: classes.rename_class(project, old.id, name))

        ask_text(self, "Rename the class", "Its labels and references stay.", rename, old.name)

    def _remove_class(self) -> None:
        removed = self.current
        labels = int(self.session.results.confirmed_members[:, self.class_list.row].sum())
        confirm(
            self,
            f"Remove “{removed.name}” and its references? Its "
            f"{counted(labels, 'confirmed report')} will return to Review. Undo brings all back.",
            "Remove class",
            lambda: self.session.do(lambda project, _: classes.remove_class(project, removed.id)),
        )

    def _remove_document(self) -> None:
        reference_id = self.documents.value.id
        self.session.do(lambda project, _: remove_reference(project, reference_id))

    def _add_documents(self) -> None:
        self.flows.add_documents(self.current.name)

    def _add_dropped(self, paths: list[Path], place: int) -> None:
        self.flows.add_references(paths, self._classes[place].name if place >= 0 else None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        """Files go to the class on show. A folder brings its own classes."""
        paths = dropped_paths(event)
        self._add_dropped(paths, -1 if self.is_empty or paths[0].is_dir() else self.class_list.row)
        event.acceptProposedAction()
