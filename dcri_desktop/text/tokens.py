"""Finds the terms in a text: stems of words, and tags such as BR-4101 kept whole."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import Stemmer

from dcri_desktop.domain.resources import RESOURCES

VERSION = 1
"""Part of every model's record. Raise it when a text would give other terms than before."""

_HYPHENS = "-\u2010\u2011\u2013"
_APOSTROPHES = "'’"
# Accents typed as separate marks and soft hyphens belong to their word.
_RUN = r"[^\W_]+(?:[\u0300-\u036f\u00ad]+[^\W_]*)*"
_WORD = re.compile(
    rf"{_RUN}(?:(?<=[nN])[{_APOSTROPHES}][tT](?![^\W_])|(?:[{_HYPHENS}](?=\d){_RUN})*)"
)
_NUMBER_WITH_UNIT = re.compile(r"\d+([^\W\d]*)")
_DROPPED = dict.fromkeys([*range(0x300, 0x370), 0xAD, *map(ord, _HYPHENS + _APOSTROPHES)])
_LONGEST_WORD = 40  # longer runs are hashes and encoded attachments

JOINERS = "-'"
"""The only ASCII characters, other than letters and digits, that can stand inside a word."""


class Token(NamedTuple):
    term: str
    start: int
    end: int


def folded(text: str) -> str:
    """Without case, accents or hyphens, so that spellings of one word compare equal."""
    return unicodedata.normalize("NFKD", text).casefold().translate(_DROPPED)


@cache
def _stop_words(language: str) -> frozenset[str]:
    lines = (RESOURCES / "stop_words" / f"{language}.txt").read_text("utf-8").splitlines()
    return frozenset(folded(word) for line in lines if line[:1] != "#" for word in line.split())


class Tokeniser:
    """For one thread at a time, as the stemmer is."""

    def __init__(self, language: str) -> None:
        self._stem = Stemmer.Stemmer(language, 0).stemWord
        self._stop_words = _stop_words(language)

    def tokens(self, text: str) -> Iterator[Token]:
        for match in _WORD.finditer(text):
            if term := self._term(match[0]):
                yield Token(term, *match.span())

    def _term(self, written: str) -> str:
        word = folded(written)
        if word == "cannot" or (len(written) > 2 and written[-2] in _APOSTROPHES):
            return "not"
        if number := _NUMBER_WITH_UNIT.fullmatch(word):
            word = number[1]  # "5mL" reads like "5 mL": the unit counts, the amount doesn't
        if not 2 <= len(word) <= _LONGEST_WORD or word in self._stop_words:
            return ""
        return self._stem(word) if word.isalpha() else word
