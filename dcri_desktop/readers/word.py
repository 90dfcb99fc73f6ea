"""Word documents, as they read with all tracked changes accepted."""

import io
import re

from docx2python import docx2python

from dcri_desktop.domain.errors import UserError
from dcri_desktop.readers import files, limits
from dcri_desktop.readers.archives import open_archive

# What docx2python writes in place of links, pictures and note marks.
_PLACEHOLDER = re.compile(
    r'<a href="[^"]*">|</a>|----(?:media/|Image alt text|(?:foot|end)note)[^\n]*?----(?:>[^<]*<)?'
    r"|^(?:foot|end)note-?\d+\)\t"
)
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
                    document.header,
                    document.body,
                    document.footer,
                    document.footnotes,
                    document.endnotes,
                ),
            )
    # First, odd and even pages each have a header and a footer, mostly the same.
    return "\n\n".join(
        [*dict.fromkeys(header), *body, *footnotes, *endnotes, *dict.fromkeys(footer)]
    )


def _paragraphs(tables: list[list[list[list[str]]]]) -> list[str]:
    texts = (text for table in tables for row in table for cell in row for text in cell)
    cleaned = (_BULLET.sub("• ", _PLACEHOLDER.sub("", text)).strip() for text in texts)
    return [text for text in cleaned if text not in ("", "•")]
