"""What calamine does not tell about an Excel sheet's cells, read from the sheet's XML."""

import re
from xml.etree import ElementTree
from zipfile import ZipFile

from dcri_desktop.domain.progress import Progress
from dcri_desktop.readers import limits
from dcri_desktop.readers.tables.sheet_extent import sheet_member, xml_pieces
from dcri_desktop.readers.tables.table import column_number

_END_OF_TEXT = re.compile(rb"<(?:/(?:\w+:)?si|(?:\w+:)?si ?/)>")
_TEXT_NUMBER = re.compile(rb"""t=["']s["'][^<]*<(?:\w+:)?v>\s*(\d+)""")
_SMALLEST_CELL = len('<c t="s"><v>0</v></c>')
_ONLY_ZEROS = re.compile(r"0{2,30}")


def check_shared_text(name: str, archive: ZipFile, title: str, progress: Progress) -> None:
    """Refuses a sheet whose texts, stored once, would fill the memory as each cell gets a copy."""
    texts, sheet = _member(archive, "xl/sharedstrings.xml"), sheet_member(archive, title)
    if texts is None:
        return
    sizes = [0]
    for piece in xml_pieces(name, archive, texts, progress):
        rest, *others = map(len, _END_OF_TEXT.split(piece))
        sizes[-1] += rest
        sizes += others
    sheet_bytes = archive.getinfo(sheet).file_size
    stored = sheet_bytes + archive.getinfo(texts).file_size
    if max(sizes) * sheet_bytes // _SMALLEST_CELL > limits.most_text(stored):
        pieces = xml_pieces(name, archive, sheet, progress, b"<c ")
        shown = (map(int, _TEXT_NUMBER.findall(piece)) for piece in pieces)
        limits.check_text(name, sum(sum(map(sizes.__getitem__, part)) for part in shown), stored)


def restore_leading_zeros(
    name: str, archive: ZipFile, title: str, rows: list[list[str]], progress: Progress
) -> None:
    """Writes the number 412, formatted as 000000, the way the sheet shows it: 000412."""
    digits_of = _padded_styles(archive)
    if not digits_of:
        return
    padded = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* s="(%b)"' % b"|".join(digits_of))
    for piece in xml_pieces(name, archive, sheet_member(archive, title), progress):
        for letters, number, style in padded.findall(piece):
            row = rows[int(number) - 1] if int(number) <= len(rows) else []
            at = column_number(letters.decode())
            if at < len(row) and row[at].isdecimal():
                row[at] = row[at].zfill(digits_of[style])


def _padded_styles(archive: ZipFile) -> dict[bytes, int]:
    member = _member(archive, "xl/styles.xml")
    if member is None:
        return {}
    styles = ElementTree.fromstring(archive.read(member))
    digits = {
        form.get("numFmtId"): len(code)
        for form in styles.iterfind("{*}numFmts/{*}numFmt")
        if _ONLY_ZEROS.fullmatch(code := form.get("formatCode", ""))
    }
    return {
        b"%d" % number: digits[style.get("numFmtId")]
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if style.get("numFmtId") in digits
    }


def _member(archive: ZipFile, wanted: str) -> str | None:
    return next((m for m in archive.namelist() if m.lower().replace("\\", "/") == wanted), None)
