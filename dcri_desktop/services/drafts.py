"""The draft: the current model with its suggestions, and how the project keeps it."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, get_type_hints

import numpy as np

from dcri_desktop import __version__
from dcri_desktop.domain.changes import MODEL_INPUTS, Change
from dcri_desktop.domain.state import ProjectState
from dcri_desktop.domain.trail import Action
from dcri_desktop.domain.wording import counted
from dcri_desktop.learn.model import Fit
from dcri_desktop.services.project import Outcome, Project
from dcri_desktop.text import tokens
from dcri_desktop.text.arrays import Flags, Ints
from dcri_desktop.text.glossary import Glossary

MADE_WITH = f"DCRI Desktop {__version__}, tokeniser {tokens.VERSION}"
_CACHE_NAME = "draft"


@dataclass(frozen=True)
class Draft:
    fit: Fit
    method: str
    glossary: Glossary
    made_with: str
    inputs_stamp: int  # see `Trail.stamp`
    reports_stamp: int
    class_ids: tuple[str, ...]  # the classes behind the model's columns
    is_answered: Flags  # the reports whose confirmed label it learned from
    is_hidden: Flags  # the blind sample and its near-copies
    review_order: Ints  # rows of all reports, the one to ask about first
    words: tuple[str, ...]  # the model's terms as people write them
    reports_per_term: Ints
    notices: tuple[str, ...]

    @cached_property
    def id(self) -> str:
        """Names the model in exports and the trail."""
        return hashlib.sha256(self.fit.model.weights.tobytes()).hexdigest()[:8]

    def is_current(self, state: ProjectState) -> bool:
        return self.inputs_stamp == state.trail.stamp(MODEL_INPUTS)

    def is_final(self, state: ProjectState) -> bool:
        """Current, and not `words` standing in for `full`."""
        return self.is_current(state) and self.method == state.settings.method_in_force

    def fits_reports(self, state: ProjectState) -> bool:
        return self.reports_stamp == state.trail.stamp(Change.REPORTS)


def save_draft(project: Project, draft: Draft) -> Outcome:
    """Keeps the draft, so that the project opens without training again."""
    if project.path is None or project.read_only_because:
        return Outcome(Change.NONE, "")
    summary = (
        f"Suggested labels for {counted(len(draft.review_order), 'report')} with model {draft.id}"
    )
    details = [
        f"Method: {draft.method}",
        f"Language: {draft.glossary.language}",
        f"Inputs: as after entry {draft.inputs_stamp}, with "
        f"{counted(draft.is_answered.sum(), 'answer')}",
        f"Made with: {draft.made_with}",
        *draft.notices,
    ]
    return project.commit(Action.CLASSIFY, summary, details, cache={_CACHE_NAME: _packed(draft)})


def load_draft(project: Project) -> Draft | None:
    """The kept draft. None if there is none that this version made: it can be fitted again."""
    content = project.cached(_CACHE_NAME)
    if content is None:
        return None
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            values = json.loads(arrays["values"].tobytes())
            if values["made_with"] != MADE_WITH:
                return None
            draft: Draft = _assembled(Draft, values | dict(arrays), "")
    except (KeyError, ValueError, EOFError, zipfile.BadZipFile):
        return None
    return draft


def _packed(draft: Draft) -> bytes:
    parts = _flattened(draft, "")
    arrays: dict[str, Any] = {k: v for k, v in parts.items() if isinstance(v, np.ndarray)}
    values = json.dumps({name: value for name, value in parts.items() if name not in arrays})
    content = io.BytesIO()
    np.savez(content, values=np.frombuffer(values.encode(), np.uint8), **arrays)
    return content.getvalue()


def _flattened(record: Any, prefix: str) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for field in fields(record):
        value, name = getattr(record, field.name), prefix + field.name
        parts |= _flattened(value, f"{name}.") if is_dataclass(value) else {name: value}
    return parts


def _assembled(kind: Any, parts: dict[str, Any], prefix: str) -> Any:
    values = {}
    for name, hint in get_type_hints(kind).items():
        if is_dataclass(hint):
            values[name] = _assembled(hint, parts, f"{prefix}{name}.")
        else:
            values[name] = _as_tuples(parts[prefix + name])
    return kind(**values)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
