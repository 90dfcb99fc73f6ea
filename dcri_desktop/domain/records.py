"""What a project holds. A newer record with the same key or id replaces an older one."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

_LONGEST_TITLE = 160


class Report(NamedTuple):
    key: str  # the site's own id, as typed
    text: str
    date: str  # ISO, or empty
    fields: Mapping[str, str]  # the export's other columns

    @property
    def title(self) -> str:
        """The start of the first line, for lists."""
        first_line = self.text[: 2 * _LONGEST_TITLE].strip().partition("\n")[0]
        return " ".join(first_line.split())[:_LONGEST_TITLE] or "(no text)"


class ReportClass(NamedTuple):
    id: str
    name: str
    colour: int  # a place in the theme's list of class colours
    removed: bool = False


class Reference(NamedTuple):
    id: str
    class_id: str
    name: str
    sha256: str  # of the original file, which the project keeps
    text: str
    removed: bool = False


class Origin(StrEnum):
    """Where a person's label was given or taken back."""

    REVIEW = "Review"
    REPORTS = "Reports"
    IMPORT = "import"


class Label(NamedTuple):
    key: str
    class_id: str | None  # None takes the label back
    origin: str
    entry: int  # the audit entry that says who and when


class Setting(NamedTuple):
    name: str  # a field of `Settings`
    value: str | float | bool
