"""Cuts a reference into passages of a few sentences, each under its heading."""

import re
from typing import NamedTuple

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_LONGEST_HEADING = 12  # words


class Passage(NamedTuple):
    heading: str
    text: str


def passages(text: str, size: int) -> list[Passage]:
    """Passages of about `size` words that end with a sentence and never cross a heading."""
    found: list[Passage] = []
    heading = ""
    words: list[str] = []

    def finish() -> None:
        if words:
            found.append(Passage(heading, " ".join(words)))
            words.clear()

    for line in text.splitlines():
        if is_heading(line):
            finish()
            heading = " ".join(line.split())
            continue
        for sentence in _SENTENCE_END.split(line):
            for word in sentence.split():
                words.append(word)
                if len(words) >= 2 * size:  # text without full stops
                    finish()
            if len(words) >= size and sentence.rstrip()[-1:] in tuple(".!?;"):
                finish()
    finish()
    return found or ([Passage("", " ".join(text.split()))] if heading else [])


def is_heading(line: str) -> bool:
    """A short numbered line, such as "6.4 Failed test" or "§ 211.22 Responsibilities."."""
    match = re.match(r"\s*(§\s*\d[\d.]*|\d{1,2}(?:\.\d+)*\.?|#+)\s+([^\W\d].*)", line)
    if not match or len(match[2].split()) > _LONGEST_HEADING or not match[2][0].isupper():
        return False
    return match[1][0] == "§" or line.rstrip()[-1] not in ".,;:"
