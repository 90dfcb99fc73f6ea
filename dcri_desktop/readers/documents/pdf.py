"""PDF: getting each page's lines and their places out of PDFium."""

import re
import threading
from contextlib import closing

import pypdfium2
import pypdfium2.raw

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.progress import Progress
from dcri_desktop.domain.wording import counted
from dcri_desktop.readers import files, limits
from dcri_desktop.readers.documents.pdf_layout import BROKEN_WORD, Line, flowing_text

# PDFium is not thread-safe, even across documents. Everything is also closed under this lock,
# or the garbage collector would close it later from any thread.
_PDFIUM = threading.Lock()
# PDFium marks a hyphen at a line's end with U+FFFE or U+0002, and puts no line break after it.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")


def pdf_text(name: str, content: bytes, progress: Progress, notes: list[str]) -> str:
    pages: list[list[Line]] = []
    scanned: list[str] = []
    with _PDFIUM, files.damage_reported(name, "a PDF"), closing(_open(name, content)) as document:
        if len(document) > limits.MAX_PAGES:
            raise UserError(
                f"{name} has more than the limit of {limits.MAX_PAGES:,} pages. "
                "Save the pages that you need as a new PDF."
            )
        for index in range(len(document)):
            progress(f"Reading {name}", index / len(document))
            with closing(document[index]) as page:
                pages.append(_lines(page))
                if _is_scan(page, pages[-1]):
                    scanned.append(str(index + 1))
    if not any(pages) or len(scanned) > len(pages) / 2:
        raise UserError(
            f"{name} has little or no text: it seems to be a scan. Use the original document, "
            "or run text recognition (OCR) on it first."
        )
    if scanned:
        numbers = ", ".join(scanned[:10]) + (", …" if scanned[10:] else "")
        notes.append(
            f"{name} has {counted(len(scanned), 'scanned page')} with no text to read ({numbers}). "
            "Run text recognition (OCR) on it to include them."
        )
    return flowing_text(pages)


def _open(name: str, content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise files.password_protected(name) from error
        raise


def _is_scan(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    """A picture with no text but a stamp, such as the "Controlled copy" of a document system."""
    if sum(len(line.text) for line in lines) > 100:
        return False
    width, height = page.get_size()
    pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    bounds = (picture.get_bounds() for picture in pictures)
    area: float = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > width * height / 2)


def _lines(page: pypdfium2.PdfPage) -> list[Line]:
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    width, height = page_right - page_left or 1, page_top - page_bottom or 1
    quarter_turns = page.get_rotation() // 90

    with closing(page.get_textpage()) as characters:

        def box(offset: int) -> tuple[float, float, float, float]:
            """Left, top, right and bottom, as shares of the page as it is shown."""
            index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(characters, offset)
            x0, y0, x1, y1 = characters.get_charbox(max(index, 0), loose=True)
            left, right = (x0 - page_left) / width, (x1 - page_left) / width
            top, bottom = (page_top - y1) / height, (page_top - y0) / height
            for _ in range(quarter_turns):
                left, top, right, bottom = 1 - bottom, left, 1 - top, right
            return left, top, right, bottom

        text = characters.get_text_range()
        lines = []
        offset = end = 0  # PDFium counts UTF-16 units, and Python whole characters
        for match in _LINE.finditer(text):
            offset += match.start() - end
            line = match[0].rstrip()
            units = len(line.encode("utf-16-le")) // 2
            left, top, _, bottom = box(offset)
            right = box(offset + units - 1)[2]
            offset, end = offset + units, match.start() + len(line)
            line = " ".join(line.replace("\x02", BROKEN_WORD).split())
            lines.append(Line(line, left, top, right, bottom))
        return lines
