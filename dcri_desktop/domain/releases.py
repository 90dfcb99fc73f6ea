"""What is on record about released models. Their arrays are in a kept file."""

import json
from functools import lru_cache
from typing import NamedTuple

from dcri_desktop.domain.records import Saved
from dcri_desktop.domain.state import ProjectState

RELEASE = "release"
MODEL_FILE = ".npz"


class Release(NamedTuple):
    name: str
    entry: int
    model_file: str  # its SHA-256
    class_ids: list[str]
    tested_keys: list[str]  # its blind check
    several_labels: bool
    undecided_below: float


def release_in_force(state: ProjectState) -> Release | None:
    records = state.saved_of(RELEASE)
    return release_of(records[-1]) if records else None


@lru_cache(maxsize=8)
def release_of(record: Saved) -> Release:
    content = json.loads(record.content)
    return Release(record.name, record.entry, content["files"][MODEL_FILE], **content["extra"])
