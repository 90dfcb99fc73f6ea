"""The text of a web page, as a browser lays it out in paragraphs."""

import re
from html.parser import HTMLParser

from dcri_desktop.domain.progress import Progress
from dcri_desktop.readers.files import damage_reported

_BLOCK_TAG = re.compile(
    r"p|div|h[1-6]|li|[uod]l|d[dt]|tr|table|caption|pre|hr|blockquote|section|article|header|footer"
)
_UNSEEN_TAGS = frozenset({"script", "style", "title", "template", "xml", "documentproperties"})
_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPACE_AT_BREAK = re.compile(r" ?\n ?")
_PIECE_CHARACTERS = 1 << 16


class VisibleText(HTMLParser):
    """Gathers text as it streams by, since a tree of a large export would take gigabytes."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._unseen_tag = ""
        self._keeps_lines = False

    def read(self, name: str, markup: str, progress: Progress) -> None:
        for start in range(0, len(markup), _PIECE_CHARACTERS):
            progress(f"Reading {name}", start / len(markup))
            with damage_reported(name, "a web page"):
                self.feed(markup[start : start + _PIECE_CHARACTERS])
        with damage_reported(name, "a web page"):
            self.close()

    def take_text(self) -> str:
        text = _SPACE_AT_BREAK.sub("\n", re.sub(" {2,}", " ", "".join(self._parts)))
        self._parts.clear()
        return re.sub(r"\n{3,}", "\n\n", text).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN_TAGS:
            self._unseen_tag = self._unseen_tag or tag
        elif tag == "br":
            self._parts.append("\n")
        elif tag in ("td", "th"):
            self._parts.append(" ")
        elif _BLOCK_TAG.fullmatch(tag):
            self._parts.append("\n\n")
        self._keeps_lines |= tag in ("pre", "data")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen_tag:
            self._unseen_tag = ""
        elif _BLOCK_TAG.fullmatch(tag):
            self._parts.append("\n\n")
        self._keeps_lines &= tag not in ("pre", "data")

    def handle_data(self, data: str) -> None:
        if not self._unseen_tag:
            self._parts.append(data if self._keeps_lines else _SPACE.sub(" ", data))


def html_text(name: str, markup: str, progress: Progress) -> str:
    page = VisibleText()
    page.read(name, markup, progress)
    return page.take_text()
