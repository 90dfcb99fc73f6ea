"""Inferring which columns hold the id, date, text and label, from names and a sample of values."""

import re
from collections.abc import Callable
from functools import cached_property

from dcri_desktop.domain.errors import ChoiceNeeded
from dcri_desktop.readers import dates, names

_CODE = re.compile(r"(?=.*\d)\S{1,40}")
_NOT_WORDS = re.compile(r"https?://\S+|[\W\d]+")
_PROSE_WORDS = 4
_LONG_PROSE_WORDS = 10
_TOO_MANY_FOR_CHANCE = 200


class Column:
    def __init__(self, name: str, sample: list[str]) -> None:
        self.name = name
        self.words = names.words(name)
        self.values = [value for value in sample if value]
        self.is_filled = len(self.values) >= 0.8 * len(sample)

    def share(self, test: Callable[[str], object]) -> float:
        values = self.values[:100]
        return sum(map(bool, map(test, values))) / len(values) if values else 0.0

    @cached_property
    def mean_words(self) -> float:
        values = self.values[:100]
        return sum(len(value[:2000].split()) for value in values) / max(len(values), 1)

    @property
    def is_unique(self) -> bool:
        return self.is_filled and len(set(self.values)) == len(self.values)

    @property
    def counts_rows(self) -> bool:
        """1, 2, 3 would name other reports in next month's export."""
        return any(
            all(value == str(number) for number, value in enumerate(self.values, first))
            for first in (0, 1)
        )


def infer_id(columns: list[Column]) -> str:
    ranked = [(rank, column) for column in columns if (rank := _id_rank(column))]
    if ranked:
        return max(ranked, key=lambda pair: pair[0])[1].name
    # Whatever its name, a first column of distinct codes is the id.
    for column in [column for column in columns if column.values][:1]:
        if (
            column.is_unique
            and not column.words & (names.MENTIONED | names.DATE | names.TEXT)
            and not column.counts_rows
            and column.share(_CODE.fullmatch) >= 0.8
            and column.share(dates.is_spelled_date) < 0.5
        ):
            return column.name
    return ""


def _id_rank(column: Column) -> int:
    """Higher is surer; 0 is not an id. Only a sure name may repeat, as it does in child rows."""
    if column.words == {"id"}:
        return 8
    subject = column.words - names.ID
    if not column.words & names.ID:
        is_record = bool(subject) and subject <= names.RECORD | names.EVENT
        return 6 if is_record and column.share(_CODE.fullmatch) >= 0.8 else 0
    if subject & names.RECORD and subject <= names.RECORD | names.EVENT:
        return 7
    if subject and subject <= names.EVENT:
        return 5 if column.is_unique else 1
    if column.mean_words > 2 or not column.values:
        return 0
    if not subject:
        return 0 if column.counts_rows or not column.is_filled else 4 if column.is_unique else 1
    if not column.is_unique or column.counts_rows or subject & names.OUTCOME:
        return 0
    if subject & names.MENTIONED:
        return 2 if len(column.values) >= _TOO_MANY_FOR_CHANCE else 0
    return 3


def infer_date(columns: list[Column]) -> str:
    """The day that the event happened or was reported, never a due or closing date."""

    def rank(column: Column) -> int:
        is_named = bool(column.words & (names.DATE | names.START))
        if column.words & (names.END | names.MENTIONED):
            return 0
        if not is_named:
            return 2 if column.share(dates.is_spelled_date) >= 0.8 else 0
        if column.share(dates.is_date) < 0.5:
            # Chosen for want of better, so that its unreadable values are pointed out.
            return 1 if column.words & names.DATE and column.mean_words < _PROSE_WORDS else 0
        if column.words <= names.DATE:
            return 5
        return 4 if column.words & (names.START | names.EVENT | names.RECORD) else 3

    best = max(columns, key=rank, default=None)
    return best.name if best and rank(best) else ""


def infer_text(columns: list[Column]) -> tuple[tuple[str, ...], ChoiceNeeded | None]:
    """The best guess, and a question if it is no more than a guess."""
    for column in columns:
        if names.column_key(column.name) == "text":
            return (column.name,), None
    worded = [column for column in columns if column.share(_NOT_WORDS.fullmatch) < 0.5]
    others = names.MENTIONED | names.OUTCOME | names.LABEL | names.END | {"code", "id"}
    own = [column for column in worded if not column.words & others]
    named = [column for column in own if column.words & names.TEXT]
    if any(column.values for column in named) or (named and not any(c.values for c in own)):
        # A column with an unforeseen name is text too if it says more than the named ones do.
        enough = max(_LONG_PROSE_WORDS, *(column.mean_words for column in named))
        longer = [c for c in own if c.mean_words > enough and not c.words & names.REMARKS]
        return tuple(column.name for column in own if column in named + longer), None

    prose = [column for column in worded if column.mean_words >= _PROSE_WORDS]
    prose = [column for column in prose if column in own] or prose
    guesses = prose or [column for column in own if column.values] or named
    if len(guesses) == 1:
        return (guesses[0].name,), None
    choices = names.listed([column.name for column in guesses or columns])
    question = f"It is not clear which columns hold the reports' text. Choose from: {choices}."
    return tuple(column.name for column in prose), ChoiceNeeded(question, "text_columns")


def infer_label(columns: list[Column]) -> str:
    """For a table of labels. "" if no column, or more than one, could be meant."""
    named = [column for column in columns if column.words & names.LABEL]
    for candidates in (
        [column for column in named if column.words == {"label"}],
        [column for column in named if len(column.words) == 1 and column.words != {"type"}],
        named,
        [column for column in columns if column.values and not column.words & names.TEXT],
    ):
        if candidates:
            return candidates[0].name if len(candidates) == 1 else ""
    return ""
