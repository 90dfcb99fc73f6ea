"""The steps that bring documents and taxonomies into the references."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.imports import Document
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.records import Reference
from dcri_desktop.domain.wording import counted, listed
from dcri_desktop.services.importing.reading import DOCUMENT_SUFFIXES
from dcri_desktop.services.projects.project import Command
from dcri_desktop.services.taxonomy import curation, references, taxonomy_files
from dcri_desktop.services.taxonomy.versions import Difference, differences
from dcri_desktop.ui.dialogs.files import FilePicker
from dcri_desktop.ui.dialogs.messages import confirm
from dcri_desktop.ui.dialogs.preview import PreviewDialog
from dcri_desktop.ui.dialogs.sharing import SharingDialog
from dcri_desktop.ui.dialogs.versions import differences_card
from dcri_desktop.ui.session import Session
from dcri_desktop.ui.tasks import Lane

_Read = TypeVar("_Read")
_Changes = list[tuple[str, list[Difference]]]  # for each document's name
_UNLIKELY_CLASSES = 60


class ReferenceFlows:
    def __init__(self, parent: QWidget, session: Session, files: FilePicker) -> None:
        self._parent, self._session, self._files = parent, session, files

    def change(self, title: str, command: Command, above: QWidget | None = None) -> None:
        """Shows which reports would move first, where there are suggestions to move."""
        if self._session.results.draft or above:
            PreviewDialog(self._parent, self._session, title, command, above).open()
        else:
            self._session.do(command)

    def add_documents(self, class_name: str) -> None:
        title = f"Add documents to “{class_name}”"
        self.add(self._files.to_open(title, "Documents", DOCUMENT_SUFFIXES, many=True), class_name)

    def add(self, paths: Sequence[Path], class_name: str | None = None) -> None:
        """A new version waits until its differences have been seen."""
        if len(paths) == 1 and paths[0].suffix.lower() == taxonomy_files.SUFFIX:
            self._session.do(lambda project, _: taxonomy_files.import_taxonomy(project, paths[0]))
        elif paths:
            self._read(partial(self._read_delivery, paths, class_name), self._take_delivery)

    def _read_delivery(
        self, paths: Sequence[Path], class_name: str | None, progress: Progress
    ) -> tuple[references.Delivery, _Changes]:
        files, state = references.files_by_class(paths, class_name), self._session.project.state
        if class_name is None:
            files = references.by_title(state, references.to_known_classes(state, files))
        delivery = references.read_references(files, progress)
        renewals = references.renewals(state, delivery)
        return delivery, [(old.name, differences(old.text, new.text)) for old, new in renewals]

    def _take_delivery(self, found: tuple[references.Delivery, _Changes]) -> None:
        delivery, changes = found
        command: Command = lambda project, _: references.add_documents(project, delivery)  # noqa: E731
        classes = len({name for name, _ in delivery.documents})
        if changes:
            self._show_versions(changes, command)
        elif classes > _UNLIKELY_CLASSES:
            question = (
                f"These documents would be the references of {counted(classes, 'class')}. "
                "If they are reports, cancel and drop them on the Reports pane."
            )
            confirm(self._parent, question, "Add references", partial(self._session.do, command))
        else:
            self._session.do(command)

    def add_version(self, old: Reference) -> None:
        def read(path: Path, progress: Progress) -> tuple[Document, _Changes]:
            new = references.read_reference(path, progress)
            return new, [(old.name, differences(old.text, new.text))]

        def show(found: tuple[Document, _Changes]) -> None:
            new, changes = found
            self._show_versions(
                changes, lambda project, _: references.add_version(project, old.id, new)
            )

        title = f"The new version of “{old.name}”"
        for path in self._files.to_open(title, "Documents", DOCUMENT_SUFFIXES):
            self._read(partial(read, path), show)

    def _show_versions(self, changes: _Changes, command: Command) -> None:
        title = f"New version of {listed([name for name, _ in changes], 2)}"
        self.change(title, command, differences_card(changes))

    def share_file(self) -> None:
        def read(path: Path, progress: Progress) -> Document:
            document = references.read_reference(path, progress)
            curation.sections(document.text)  # kept, so the dialog has them at once
            return document

        title = "A document to share between classes"
        for path in self._files.to_open(title, "Documents", DOCUMENT_SUFFIXES):
            self._read(partial(read, path), self.share)

    def share(self, document: Document | Reference) -> None:
        def apply(given: dict[str, set[int]]) -> None:
            self.change(
                "Share the document between classes",
                lambda project, _: curation.share_document(project, document, given),
            )

        SharingDialog(self._parent, self._session.state, document, apply).open()

    def import_taxonomy(self) -> None:
        for path in self._files.to_open("Add a taxonomy", "Taxonomies", [taxonomy_files.SUFFIX]):
            self.change(
                f"Add the classes and references of “{path.name}”",
                partial(
                    lambda file, project, _: taxonomy_files.import_taxonomy(project, file), path
                ),
            )

    def export_taxonomy(self) -> None:
        name = f"{self._session.path.with_suffix('')} taxonomy"
        title = "Save the classes and their references, to start another project"
        if path := self._files.to_save(title, name, {"Taxonomy": taxonomy_files.SUFFIX}):
            self._session.do(lambda project, _: taxonomy_files.export_taxonomy(project, path))

    def _read(self, work: Callable[[Progress], _Read], done: Callable[[_Read], None]) -> None:
        """In the commands' lane, so that a long PDF holds up no search or report."""
        self._session.tasks.start(Lane.FILE, work, done)
