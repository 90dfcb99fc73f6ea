"""Word documents, as they read with all tracked changes accepted."""

import io
import re

from docx2python import docx2python
from docx2python.depth_collector import Par

from dcri_desktop.domain.errors import UserError
from dcri_desktop.readers import files, limits
from dcri_desktop.readers.archives import open_archive

# What docx2python writes in place of links, pictures and note marks.
_PLACEHOLDER = re.compile(
    r'<a href="[^"]*">|</a>|----(?:media/|Image alt text|(?:foot|end)note)[^\n]*?----(?:>[^<]*<)?'
    r"|^(?:foot|end)note-?\d+\)\t"
)
_HEADING_STYLE = re.compile(r"(?:Heading|berschrift|Titre|Ttulo|Titolo)([1-6])")
_BULLET = re.compile(r"^\t*--\t")


def word_text(name: str, content: bytes) -> str:
    files.refuse_encrypted_office_file(name, content)
    if content.startswith(files.OLE_SIGNATURE):
        raise UserError(
            f"{name} is in the old Word format (.doc), which cannot be read. "
            "Open it in Word and save it as .docx."
        )
    with files.damage_reported(name, "a Word document (.docx)"):
        open_archive(name, content, limits.MAX_UNPACKED_DOCUMENT_BYTES).close()
        with docx2python(io.BytesIO(content), duplicate_merged_cells=False) as document:
            for part in document.docx_reader.content_files():
                # Deleted text is skipped anyway, but moved text would appear at both places.
                for stale in part.root_element.findall(".//{*}moveFrom"):
                    stale.clear()
            header, body, footer, footnotes, endnotes = map(
                _paragraphs,
                (
                    document.header_pars,
                    document.body_pars,
                    document.footer_pars,
                    document.footnotes_pars,
                    document.endnotes_pars,
                ),
            )
    # First, odd and even pages each have a header and a footer, mostly the same.
    return "\n\n".join(
        [*dict.fromkeys(header), *body, *footnotes, *endnotes, *dict.fromkeys(footer)]
    )


def _paragraphs(tables: list[list[list[list[Par]]]]) -> list[str]:
    found = (par for table in tables for row in table for cell in row for par in cell)
    return [text for text in map(_text, found) if text]


def _text(paragraph: Par) -> str:
    """A heading is marked as in Markdown, since Word often numbers headings only for show."""
    text = _BULLET.sub("• ", _PLACEHOLDER.sub("", "".join(paragraph.run_strings))).strip()
    if text in ("", "•"):
        return ""
    heading = _HEADING_STYLE.fullmatch(paragraph.style)
    return f"{'#' * int(heading[1])} {text}" if heading else text
