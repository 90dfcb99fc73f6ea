"""The things a user starts from several places: a dialog or two, then one command."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dcri_desktop.domain.imports import TableOptions
from dcri_desktop.domain.progress import Progress
from dcri_desktop.services import exporting, labels, reading, references, reports
from dcri_desktop.services.project import Outcome, Project
from dcri_desktop.ui.dialogs.files import FilePicker
from dcri_desktop.ui.dialogs.messages import tell
from dcri_desktop.ui.dialogs.project_settings import SettingsDialog
from dcri_desktop.ui.dialogs.table_import import TableImportDialog
from dcri_desktop.ui.session import Session


class Flows:
    def __init__(self, parent: QWidget, session: Session, files: FilePicker) -> None:
        self._parent, self._session, self._files = parent, session, files

    def take_dropped(self, paths: Sequence[Path]) -> None:
        tables = [path for path in paths if path.suffix.lower() in reading.TABLE_SUFFIXES]
        if not tables:
            self.add_references(paths)
        elif len(paths) == 1:
            self.preview_reports(tables[0])
        else:
            tell(self._parent, "Drop one export at a time, and the references on their own.")

    def import_reports(self) -> None:
        for path in self._files.to_open("Import reports", "Tables", reading.TABLE_SUFFIXES):
            self.preview_reports(path)

    def preview_reports(self, path: Path) -> None:
        def chosen(table: reading.Table, options: TableOptions, for_testing: bool) -> None:
            def command(project: Project, progress: Progress) -> Outcome:
                batch = reading.read_reports(table, options, progress)
                return reports.import_reports(
                    project, batch, progress, labels_for_testing=for_testing
                )

            self._session.do(command)

        TableImportDialog(self._parent, self._session.tasks, path, chosen).open()

    def import_labels(self, *, for_testing: bool = False) -> None:
        def chosen(table: reading.Table, options: TableOptions, for_testing: bool) -> None:
            self._session.do(
                lambda project, _: labels.import_labels(
                    project, reading.read_labels(table, options), for_testing=for_testing
                )
            )

        tasks = self._session.tasks
        for path in self._files.to_open("Import labels", "Tables", reading.TABLE_SUFFIXES):
            TableImportDialog(
                self._parent, tasks, path, chosen, labels_only=True, for_testing=for_testing
            ).open()

    def add_reference_folder(self) -> None:
        self.add_references(self._files.folder("A folder with a file or subfolder for each class"))

    def add_documents(self, class_name: str) -> None:
        title = f"Add documents to “{class_name}”"
        paths = self._files.to_open(title, "Documents", reading.DOCUMENT_SUFFIXES, many=True)
        self.add_references(paths, class_name)

    def add_references(self, paths: Sequence[Path], class_name: str | None = None) -> None:
        if paths:
            self._session.do(
                lambda project, progress: references.add_references(
                    project, references.files_by_class(paths, class_name), progress
                )
            )

    def export_results(self) -> None:
        session = self._session
        if session.obstacle:
            tell(self._parent, f"There are no labels to export. {session.obstacle}")
            return
        name = f"{session.path.with_suffix('')} labels"  # beside the project
        kinds = {"Excel workbook": ".xlsx", "CSV": ".csv"}
        path = self._files.to_save("Export the labelled reports", name, kinds)
        if path is None:
            return
        known = session.results.draft

        def command(project: Project, progress: Progress) -> Outcome:
            # An export never lags behind the last answer, even if the window's model still does.
            draft = known
            if draft is None or not draft.is_current(project.state):
                draft = session.classifier.classify(project.state, progress)
            return exporting.export_results(project, draft, path, progress, full=True)

        session.do(command)

    def edit_settings(self) -> None:
        SettingsDialog(self._parent, self._session).open()

    def undo(self) -> None:
        self._session.do(lambda project, _: project.undo())

    def redo(self) -> None:
        self._session.do(lambda project, _: project.redo())
