"""From a PDF's placed lines to paragraphs in reading order, without running headers and footers."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

BROKEN_WORD = "\ufffe"

_MARGIN = 0.2  # an SOP's header is often a table of several rows
_BANDS = 100
_INDENTS_END = 0.3  # further right than this, text is a new column and not an indent
_MOST_BLOCKS_TO_ORDER = 500
_WORD = re.compile(r"[^\W\d_]{2,}")
_PAGE_NUMBER = re.compile(r"\W*\d{1,4}(?: ?/ ?\d{1,4})?\W*")
_ITEM_START = re.compile(r"(?:[§•●○▪■◦–*\uf000-\uf0ff-]|\(?\w{1,4}\)|\d+\.(?:\d+\.?)*) ")
_SENTENCE_END = re.compile(r"(?:[.:;!?][\"'’”)]?|\]|; (?:and|or))$")
_UNFINISHED = re.compile(r"(?:[,§]| (?:the|a|an|of|to|in|by|for|with|and|or))$")
_BROKEN_WORD = re.compile(rf"\b(\w*+){BROKEN_WORD}\s*(\w*)")


class Line(NamedTuple):
    """Its edges are shares of the page, from the top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top


def flowing_text(pages: list[list[Line]]) -> str:
    paragraphs: list[list[str]] = []
    for page in _without_running_lines(pages):
        for block in _in_reading_order(_blocks(page)):
            texts = [line.text for line in block]
            if paragraphs and _runs_on(paragraphs[-1][-1], texts[0]):
                paragraphs[-1] += texts  # across a page, a column, or double spacing
            else:
                paragraphs.append(texts)
    return "\n\n".join(_with_words_mended([" ".join(texts) for texts in paragraphs]))


def _without_running_lines(pages: list[list[Line]]) -> list[list[Line]]:
    """A running line has mostly the same words, at the same height, on most pages."""
    pages_with: dict[int, Counter[str]] = defaultdict(Counter)
    for page in pages:
        seen = {
            (_band(line) + nearby, word)
            for line in page
            if not _MARGIN < line.top < 1 - _MARGIN
            for word in _running_words(line)
            for nearby in (-1, 0, 1)
        }
        for band, word in seen:
            pages_with[band][word] += 1
    most_pages = max(2, 0.45 * len(pages))  # under half, as odd and even pages can differ

    def is_running(line: Line) -> bool:
        words, counts = _running_words(line), pages_with[_band(line)]
        repeated = sum(counts[word] >= most_pages for word in words)
        return bool(words) and 3 * repeated >= 2 * len(words)

    def body(page: list[Line]) -> list[Line]:
        # Only from the edges inwards: a sentence that recurs below other text is content.
        content = [line for line in page if not is_running(line)]
        top = min((line.top for line in content), default=1.0)
        bottom = max((line.bottom for line in content), default=0.0)
        return [
            line
            for line in page
            if not is_running(line)
            or (line.top > top + line.height and line.top < bottom - line.height)
        ]

    bodies = [body(page) for page in pages]
    return bodies if any(bodies) else pages


def _band(line: Line) -> int:
    return round(line.top * _BANDS)


def _running_words(line: Line) -> list[str]:
    """Numbers are left out, since page and section numbers change from page to page."""
    return ["page number"] if _PAGE_NUMBER.fullmatch(line.text) else _WORD.findall(line.text)


def _blocks(page: list[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    right_edge = max((line.right for line in page), default=1.0)
    for line in page:
        if blocks and _continues(blocks[-1][-1], line, right_edge):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _continues(above: Line, line: Line, right_edge: float) -> bool:
    height = max(above.height, line.height)
    is_close_below = -0.5 * height < line.top - above.bottom < 0.6 * height
    if not is_close_below or line.left > above.right:
        return False
    if _runs_on(above.text, line.text):
        return True
    if abs(above.height - line.height) > 0.15 * height:
        return False  # a heading
    ends = _SENTENCE_END.search(above.text)
    # A line was wrapped if the next word would not have fitted on it.
    next_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
    was_wrapped = above.right + next_word > right_edge - 0.05
    # Two long lines that end together show the edge of a column that is narrower than the page.
    was_wrapped |= abs(above.right - line.right) < 0.03 and len(above.text) > 30 and not ends
    starts_item = _ITEM_START.match(line.text) and ends
    is_table_row = not re.search(r"\b[a-z]{2}", above.text + " " + line.text)
    return was_wrapped and not starts_item and not is_table_row


def _runs_on(before: str, after: str) -> bool:
    if before.endswith(BROKEN_WORD):
        return True
    if _SENTENCE_END.search(before) or _ITEM_START.match(after):
        return False
    return after[0].islower() or bool(_UNFINISHED.search(before))


def _in_reading_order(blocks: list[list[Line]]) -> list[list[Line]]:
    """Some programs write a page's headings before its paragraphs.

    A block moves only ahead of one that is below it in the same column, so columns stay whole.
    """
    if len(blocks) > _MOST_BLOCKS_TO_ORDER:
        return blocks
    ordered: list[list[Line]] = []
    for block in blocks:
        first = block[0]
        below = (
            index
            for index, (other, *_) in enumerate(ordered)
            if other.top > first.bottom - first.height / 2
            and first.left < max(other.right, _INDENTS_END)
            and other.left < max(first.right, _INDENTS_END)
        )
        ordered.insert(next(below, len(ordered)), block)
    return ordered


def _with_words_mended(paragraphs: list[str]) -> list[str]:
    """The document's own spelling tells "manu-facture" from "tamper-evident"."""
    spelled: set[str] = set()
    for paragraph in paragraphs:
        spelled.update(_WORD.findall(_BROKEN_WORD.sub(" ", paragraph).casefold()))

    def mend(match: re.Match[str]) -> str:
        start, end = match.groups()
        is_compound = end.casefold() in spelled or not end.islower() or not start.isalpha()
        is_one_word = (start + end).casefold() in spelled or not is_compound
        return start + end if is_one_word else f"{start}-{end}"

    return [_BROKEN_WORD.sub(mend, text).replace(BROKEN_WORD, "-") for text in paragraphs]
