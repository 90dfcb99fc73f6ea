"""Gathers changes to references into one audited command."""

from collections.abc import Iterable
from dataclasses import replace

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import Document
from dcri_desktop.domain.records import Reference, ReportClass
from dcri_desktop.domain.state import ProjectState, Revision
from dcri_desktop.domain.trail import Action
from dcri_desktop.readers.documents.identity import Identity, find_identity
from dcri_desktop.services.projects.project import Outcome, Project
from dcri_desktop.services.taxonomy.classes import ClassDirectory
from dcri_desktop.services.taxonomy.versions import inherited_switches
from dcri_desktop.text.boilerplate import boilerplate
from dcri_desktop.text.sections import sections

NOTES = "Typed notes"
"""The name of a reference that is no file."""


def reference_of(state: ProjectState, reference_id: str) -> Reference:
    for reference in state.references:
        if reference.id == reference_id:
            return reference
    raise UserError("That reference is no longer in the project.")


def template_sections(references: Iterable[Reference]) -> dict[str, dict[int, str]]:
    """For each document's text, the sections that are off from the start, with the reason."""
    texts: dict[str, set[str]] = {}
    for reference in references:
        if reference.name != NOTES:
            texts.setdefault(reference.class_id, set()).add(reference.text)
    return boilerplate(list(texts.values()))


class ReferenceEdits:
    def __init__(self, project: Project) -> None:
        self._project, self._state = project, project.state
        self._ids = self._state.new_ids()
        self._before = {reference.id: reference for reference in self._state.references}
        self._written: dict[str, Reference] = {}
        self._originals: dict[str, bytes] = {}
        self.classes = ClassDirectory(self._state, self._ids)

    @property
    def current(self) -> list[Reference]:
        return [r for r in (self._before | self._written).values() if not r.removed]

    def uses_of(self, sha256: str) -> list[Reference]:
        return [reference for reference in self.current if reference.sha256 == sha256]

    def add(self, class_id: str, document: Document) -> Reference:
        name, sha256 = document.source.name, document.source.sha256
        identity = Identity() if name == NOTES else find_identity(name, document.text)
        self._originals[sha256] = document.content
        return self.put(
            Reference(next(self._ids), class_id, name, sha256, document.text, *identity)
        )

    def add_use(self, class_id: str, model: Reference) -> Reference:
        """Gives another class a document that the project has."""
        return self.put(model._replace(id=next(self._ids), class_id=class_id))

    def put(self, reference: Reference) -> Reference:
        self._written[reference.id] = reference
        return reference

    def switch_on_only(self, reference: Reference, wanted: Iterable[int]) -> None:
        off = set(range(len(sections(reference.text)))).difference(wanted)
        self.put(reference._replace(left_out=tuple(sorted(off))))

    def remove(self, reference: Reference) -> None:
        self.put(reference._replace(removed=True))

    def renew(self, old: Reference, document: Document) -> None:
        """A document that classes share gets its new version in all of them, unless it is whole."""
        is_shared = bool(old.left_out) and len(self.uses_of(old.sha256)) > 1
        for use in self.uses_of(old.sha256) if is_shared else [old]:
            self.remove(use)
            new = self.add(use.class_id, document)
            left_out = inherited_switches(use, new.text, is_shared=is_shared)
            number = new.number or use.number
            self.put(new._replace(number=number, left_out=left_out, replaces=use.id))

    def follow_the_template(self) -> None:
        """Switches only what the template now says differently, so a person's choices stay."""
        before, after = template_sections(self._before.values()), template_sections(self.current)
        for reference in self.current:
            old = self._before.get(reference.id) or self._before.get(reference.replaces)
            was = set(before.get(old.text, ())) if old else set()
            if old and old.text != reference.text:
                template = old._replace(left_out=tuple(was))
                was = set(inherited_switches(template, reference.text, is_shared=False))
            now, off = set(after.get(reference.text, ())), set(reference.left_out)
            if was - now and len(self.uses_of(reference.sha256)) == 1:
                off -= was - now
            self.put(reference._replace(left_out=tuple(sorted(off | (now - was)))))

    def revision(self) -> Revision:
        changed = [r for r in self._written.values() if r != self._before.get(r.id)]
        return Revision(classes=self.classes.added, references=changed, originals=self._originals)

    def details(self) -> list[str]:
        owners = {c.id: c for c in (*self._state.classes, *self.classes.added)}
        lines = list(self.classes.details())
        for new in self.revision().references:
            lines += _described(owners[new.class_id], self._before.get(new.id), new)
        return lines

    def commit(self, summary: str, problems: Iterable[str] = ()) -> Outcome:
        revision, told = self.revision(), tuple(problems)
        if not revision.changes:
            return Outcome.nothing("The references are unchanged", told)
        details = [*self.details(), *told]
        outcome = self._project.commit(Action.REFERENCE, summary, details, revision)
        return replace(outcome, problems=told)


def _described(owner: ReportClass, old: Reference | None, new: Reference) -> Iterable[str]:
    if new.removed:
        yield f"{owner.name}: removed {new.name}"
        return
    if old is None:
        yield f"{owner.name}: added {new.name} (SHA-256 {new.sha256})"
        old = Reference(new.id, new.class_id, new.name, new.sha256, new.text)
    for part in Identity._fields:
        if (was := getattr(old, part)) != (now := getattr(new, part)):
            yield f"{owner.name}, {new.name}: {part} {was or 'none'} → {now or 'none'}"
    for verb, first, second in [("off", new, old), ("on", old, new)]:
        if numbers := sorted(set(first.left_out) - set(second.left_out)):
            titles = "; ".join(sections(new.text)[number].title for number in numbers)
            yield f"{owner.name}, {new.name}: switched {verb} {titles}"
