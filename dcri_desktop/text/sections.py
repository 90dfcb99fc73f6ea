"""Cuts a reference into its sections.

Projects store the numbers of the sections that are switched off. A change to where the cuts fall
therefore needs a migration.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from textwrap import shorten
from typing import NamedTuple

LEAF = 9  # the level of text that has no heading of its own
CONTENTS = "Contents"

_LONGEST_HEADING = 12  # words; twice that after a mark that starts nothing but headings
_FEWEST_IN_CONTENTS = 3
_SHORTEST_BLOCK = 25  # words, in a text without headings
_TITLE_CHARACTERS = 70
_DIVISION = re.compile(
    r"((?i:(part|chapter|annex|appendix|attachment|subpart|section)) (?:\d[\d.]*|[IVX]+|[A-Z]))"
    r"(?:\s*[-—–:.]\s*|\s+)(\w.*)"
)
_NUMBERED = re.compile(r"(§\s*\d[\d.]*|\d{1,2}(?:\.\d+)*[.)]?)\s+([^\W\d].*)")
_MARKED = re.compile(r"(#{1,6}) (?:(\d[\d.]*\)?|[A-Za-z]\)) )?(\w.*)")
_ADMINISTRATIVE = re.compile(
    r"(?:document )?approvals?(?: signatures)?|signatures?|distribution list|(?:table of )?contents"
    r"|(?:revision|version|document|change) (?:history|log)|history of changes",
    re.IGNORECASE,
)
_USUAL = re.compile(
    r"purpose|objectives?|scope|(?:roles and )?responsibilit(?:y|ies)|definitions|abbreviations"
    r"|references|related documents|procedure|safety|records|attachments|troubleshooting",
    re.IGNORECASE,
)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


class Heading(NamedTuple):
    mark: str  # such as "6.4" or "Subpart D"
    name: str
    level: int  # lower is higher up


class Section(NamedTuple):
    heading: str  # the whole line; empty if it has none
    name: str  # the heading without its number
    level: int
    text: str  # as written, with its heading

    @property
    def body(self) -> str:
        return self.text.strip().partition("\n")[2].strip() if self.heading else self.text.strip()

    @property
    def title(self) -> str:
        start = " ".join(self.text[: 2 * _TITLE_CHARACTERS].strip().partition("\n")[0].split())
        return (
            self.heading.lstrip("# ")
            or self.name
            or shorten(start, _TITLE_CHARACTERS, placeholder="…")
        )

    @property
    def is_administrative(self) -> bool:
        return bool(_ADMINISTRATIVE.fullmatch(self.name))

    @property
    def is_usual_in_sops(self) -> bool:
        return self.is_administrative or bool(_USUAL.fullmatch(self.name))


def heading_in(line: str) -> Heading | None:
    """Reads a line such as "6.4 Failed test", "Subpart D—Equipment" or "Revision history"."""
    if len(line) > 300:
        return None
    line = " ".join(line.split())
    if match := _MARKED.fullmatch(line):
        name = match[3].rstrip(".:")
        return Heading(match[2] or "", name, 1 + len(match[1])) if _is_capitalised(name) else None
    if match := _DIVISION.fullmatch(line):
        level = {"subpart": 1, "section": 2}.get(match[2].lower(), 0)
        found, most = Heading(match[1], match[3], level), 2 * _LONGEST_HEADING
    elif match := _NUMBERED.fullmatch(line):
        mark = match[1].rstrip(".)")
        depth = mark.removesuffix(".0").count(".")
        found = Heading(mark, match[2].rstrip(".:"), 2 if mark[0] == "§" else min(2 + depth, 8))
        most = _LONGEST_HEADING * (2 if mark[0] == "§" else 1)
    else:
        found, most = Heading("", line.rstrip(":"), 2), 0
    if _USUAL.fullmatch(found.name) or _ADMINISTRATIVE.fullmatch(found.name):
        return found if found.name[0].isupper() else None
    is_sentence = line[-1:] in tuple(".,;:") and line[0] != "§" and "§" not in found.name
    is_short = 0 < len(found.name.split()) <= most
    return found if is_short and _is_capitalised(found.name) and not is_sentence else None


def _is_capitalised(name: str) -> bool:
    """As "Sampling" is, and "pH control"."""
    return any(map(str.isupper, name[:2]))


@lru_cache(maxsize=2048)
def sections(text: str) -> tuple[Section, ...]:
    """Their texts, joined, are the whole text."""
    lines = text.splitlines(keepends=True)
    headings = {at: heading_in(line) for at, line in enumerate(lines) if line.strip()}
    starts = {at: heading for at, heading in headings.items() if heading}
    for run in list(_contents_runs(headings)):
        for at in run:
            del starts[at]
        starts[run[0]] = Heading("", CONTENTS, LEAF)
    if not starts:
        return tuple(Section("", "", LEAF, block) for block in _blocks(text))
    if min(headings) not in starts:
        starts[min(headings)] = Heading("", "", LEAF)
    places = sorted(starts)
    return tuple(
        Section(
            "" if starts[at].level == LEAF else " ".join(lines[at].split()),
            starts[at].name,
            starts[at].level,
            "".join(lines[at if at != places[0] else 0 : end]),
        )
        for at, end in zip(places, [*places[1:], len(lines)], strict=True)
    )


def _contents_runs(headings: dict[int, Heading | None]) -> Iterator[list[int]]:
    """A table of contents is a run of headings with no text that all come again."""
    keys = {
        at: (heading.mark.casefold(), heading.name[:4].casefold())
        for at, heading in headings.items()
        if heading and heading.mark
    }
    last_at = {key: at for at, key in keys.items()}
    for is_listed, group in groupby(headings, lambda at: at in keys and last_at[keys[at]] > at):
        if is_listed and len(run := list(group)) >= _FEWEST_IN_CONTENTS:
            yield run


def _blocks(text: str) -> Iterator[str]:
    start = 0
    for gap in _PARAGRAPH_BREAK.finditer(text.rstrip()):
        if len(text[start : gap.end()].split()) >= _SHORTEST_BLOCK:
            yield text[start : gap.end()]
            start = gap.end()
    yield text[start:]


def with_subsections(parts: Sequence[Section], number: int) -> range:
    end = number + 1
    while end < len(parts) and parts[number].level < parts[end].level:
        end += 1
    return range(number, end)


@lru_cache(maxsize=2048)
def text_without(text: str, left_out: Collection[int]) -> str:
    skipped = set(left_out)
    return "".join(part.text for at, part in enumerate(sections(text)) if at not in skipped)
