"""Giving classes their reference documents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dcri_desktop.domain.changes import Change
from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import Document
from dcri_desktop.domain.progress import Progress, part_of, unwatched
from dcri_desktop.domain.records import Reference, ReportClass
from dcri_desktop.domain.state import Revision
from dcri_desktop.domain.trail import Action
from dcri_desktop.domain.wording import counted
from dcri_desktop.readers.documents import read_document
from dcri_desktop.readers.folders import find_references
from dcri_desktop.services.classes import ClassDirectory, class_of
from dcri_desktop.services.project import Outcome, Project
from dcri_desktop.text.passages import is_heading

__all__ = ["add_references", "files_by_class", "is_heading", "remove_reference"]


def files_by_class(paths: Sequence[Path], class_name: str | None = None) -> dict[str, list[Path]]:
    """All for one class if it is named. Otherwise each file, or item of a folder, is a class."""
    found: dict[str, list[Path]] = {}
    for path in paths:
        is_folder = path.is_dir() or not path.suffix
        for name, files in (find_references(path) if is_folder else {path.stem: [path]}).items():
            found.setdefault(class_name or name, []).extend(files)
    if not found:
        raise UserError(
            "There are no documents there. Choose a folder with a file or a subfolder for each "
            "class, named after the class."
        )
    return found


def add_references(
    project: Project,
    files: Mapping[str, Sequence[Path]],
    progress: Progress = unwatched,
    *,
    mirror: bool = False,
) -> Outcome:
    """Adds documents, and classes where needed. A document replaces one of the same name.

    Files that cannot be used are left out and named. With `mirror` the references become exactly
    `files`: all others are removed, and a file that cannot be read stops everything.
    """
    state, ids = project.state, project.state.new_ids()
    directory = ClassDirectory(state, ids)
    problems: list[str] = []
    wanted: list[tuple[ReportClass, Document]] = []
    for name, document in _read_all(files, problems, progress, strict=mirror):
        wanted.append((directory.find_or_add(name), document))

    present = {(r.class_id, r.sha256) for r in state.references}
    added: list[Reference] = []
    details = list(directory.details())
    for owner, document in wanted:
        name, sha256 = document.source.name, document.source.sha256
        if (owner.id, sha256) not in present:
            present.add((owner.id, sha256))
            added.append(Reference(next(ids), owner.id, name, sha256, document.text))
            details.append(f"{owner.name}: added {name} (SHA-256 {sha256})")

    staying = {(owner.id, document.source.sha256) for owner, document in wanted}
    renewed = {(reference.class_id, reference.name) for reference in added}
    removed = [
        old._replace(removed=True)
        for old in state.references
        if (old.class_id, old.sha256) not in staying
        and (mirror or (old.class_id, old.name) in renewed)
    ]
    details += [f"{class_of(state, old.class_id).name}: removed {old.name}" for old in removed]
    if not added and not removed:
        summary = "The references are already in the project" if wanted else "Nothing was added"
        return Outcome(Change.NONE, summary, tuple(problems))

    summary = f"Added {counted(len(added), 'reference')}"
    summary += f" and {counted(len(directory.added), 'class')}" if directory.added else ""
    summary += f", removed {counted(len(removed), 'earlier reference')}" if removed else ""
    revision = Revision(
        classes=directory.added,
        references=[*removed, *added],
        originals={document.source.sha256: document.content for _, document in wanted},
    )
    outcome = project.commit(Action.REFERENCE, summary, [*details, *problems], revision)
    return replace(outcome, problems=tuple(problems))


def _read_all(
    files: Mapping[str, Sequence[Path]], problems: list[str], progress: Progress, *, strict: bool
) -> Iterator[tuple[str, Document]]:
    queue = [(name, path) for name, paths in files.items() for path in paths]
    problems += [f"The folder “{name}” is empty." for name, paths in files.items() if not paths]
    for number, (name, path) in enumerate(queue):
        watch = part_of(progress, f"Reading {path.name}", number, len(queue))
        watch("", 0)
        try:
            document = read_document(path, watch)
        except UserError as problem:
            if strict:
                raise
            problems.append(str(problem))
        else:
            if document.text.strip():
                yield name, document
            else:
                problems.append(f"“{path.name}” is empty, so it was left out.")


def remove_reference(project: Project, reference_id: str) -> Outcome:
    for reference in project.state.references:
        if reference.id == reference_id:
            owner = class_of(project.state, reference.class_id)
            summary = f"Removed “{reference.name}” from “{owner.name}”"
            revision = Revision(references=[reference._replace(removed=True)])
            return project.commit(Action.REFERENCE, summary, revision=revision)
    raise UserError("That reference is no longer in the project.")
