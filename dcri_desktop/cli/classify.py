"""`dcri classify`: from an export and references to labelled reports."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dcri_desktop.cli.common import PATH, read_corpus, say, table_options
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import TableOptions
from dcri_desktop.domain.settings import LANGUAGES, METHODS, Settings

if TYPE_CHECKING:
    from dcri_desktop.services.project import Outcome, Project


@click.command()
@click.argument("corpus", type=PATH)
@click.option("--references", type=PATH, help="A folder with a file or subfolder for each class.")
@click.option("--out", type=PATH, required=True, help="The .csv or .xlsx file to write.")
@click.option("--method", type=click.Choice(list(METHODS), case_sensitive=False))
@click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False))
@click.option("--labels", type=PATH, help="A table of id and label: the expert's answers.")
@click.option("--label-column", help="The column of labels in that table.")
@click.option("--project", "project_path", type=PATH, help="A project file to create or update.")
@table_options
def classify(
    corpus: Path,
    references: Path | None,
    out: Path,
    method: str | None,
    language: str | None,
    labels: Path | None,
    label_column: str | None,
    project_path: Path | None,
    table: TableOptions,
) -> None:
    """Label the reports in CORPUS from the references."""
    # Imported here, so that --help and the window don't wait for numpy.
    from dcri_desktop.services.labels import import_labels
    from dcri_desktop.services.reading import read_labels, read_table
    from dcri_desktop.services.references import add_references, files_by_class
    from dcri_desktop.services.reports import import_reports

    for source in (corpus, labels, project_path):
        if source and source.resolve() == out.resolve():
            raise UserError(f"--out would overwrite “{source.name}”. Choose another name.")
    if not (references or labels or project_path):
        raise click.UsageError("Give --references: a folder with a document for each class.")

    # Read first, so that a mistyped name leaves no half-made project.
    batch = read_corpus(corpus, table)
    files = files_by_class([references]) if references else {}
    answers = labels and read_labels(read_table(labels), TableOptions(label_column=label_column))
    chosen = {name: value for name, value in [("method", method), ("language", language)] if value}
    with closing(_project_with(chosen, project_path)) as project:
        if files:
            _report(add_references(project, files, mirror=True))
        _report(import_reports(project, batch))
        if answers:
            _report(import_labels(project, answers, for_testing=False))
        del batch
        _classify_and_export(project, out)


def _project_with(settings: dict[str, str], path: Path | None) -> "Project":
    from dcri_desktop.services.project import Actor, Project
    from dcri_desktop.services.settings import change_settings

    actor = Actor.of_this_computer()
    fresh = Settings(**settings)  # type: ignore[arg-type]
    if path is None:
        return Project.unsaved(actor, fresh)
    if not path.exists():
        return Project.create(path, actor, fresh)
    project = Project.open(path, actor)
    try:
        if (outcome := change_settings(project, **settings)).changes:
            _report(outcome)
    except UserError:
        project.close()
        raise
    return project


def _classify_and_export(project: "Project", out: Path) -> None:
    from dcri_desktop.services.classification import Classifier
    from dcri_desktop.services.drafts import load_draft, save_draft
    from dcri_desktop.services.exporting import export_results

    draft = load_draft(project)
    if draft is None or not draft.is_current(project.state):
        draft = Classifier().classify(project.state)
        save_draft(project, draft)
    say(f"Method: {draft.method}. Model: {draft.id}.", draft.notices)
    _report(export_results(project, draft, out, full=False))


def _report(outcome: "Outcome") -> None:
    say(f"{outcome.summary}.", outcome.problems)
