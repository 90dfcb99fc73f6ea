"""Reading the text of an SOP or of a single report."""

from pathlib import Path

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.imports import Document
from dcri_desktop.domain.progress import Progress, unwatched
from dcri_desktop.readers import files, limits
from dcri_desktop.readers.cleaning import tidy

_PLAIN_SUFFIXES = frozenset({".txt", ".text", ".md", ".markdown"})
_HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
_WORD_SUFFIXES = frozenset({".docx", ".docm"})
DOCUMENT_SUFFIXES = (
    _PLAIN_SUFFIXES | _HTML_SUFFIXES | _WORD_SUFFIXES | {".pdf", ".rtf", ".eml", ".msg"}
)


def read_document(path: Path, progress: Progress = unwatched) -> Document:
    progress(f"Reading {path.name}", 0.0)
    source, content = files.read_file(path, limits.MAX_DOCUMENT_BYTES)
    notes: list[str] = []
    text = _extract(path.name, path.suffix.lower(), content, progress, notes)
    return Document(source, tidy(text), content, tuple(notes))


def _extract(name: str, suffix: str, content: bytes, progress: Progress, notes: list[str]) -> str:
    if suffix not in DOCUMENT_SUFFIXES and suffix != ".doc":
        raise UserError(
            f"{name} is not a kind of document that can be read. "
            "Save it as DOCX, PDF, RTF, HTML or plain text."
        )
    if not content and suffix not in _PLAIN_SUFFIXES:
        raise UserError(f"{name} is empty, perhaps after a failed download. Fetch a fresh copy.")
    # Word opens RTF under any name, so systems save it under any name.
    if content.startswith(b"{\\rtf"):
        from dcri_desktop.readers.documents.rtf import rtf_text

        return rtf_text(name, content)
    if suffix == ".rtf":
        raise files.damaged(name, "an RTF document")
    if suffix == ".pdf" or content.startswith(b"%PDF-"):
        from dcri_desktop.readers.documents.pdf import pdf_text

        return pdf_text(name, content, progress, notes)
    if suffix in _WORD_SUFFIXES or suffix == ".doc":
        from dcri_desktop.readers.documents.word import word_text

        return word_text(name, content)
    if suffix in (".eml", ".msg"):
        from dcri_desktop.readers.documents.mail import eml_text, msg_text

        return (eml_text if suffix == ".eml" else msg_text)(name, content, progress)
    if suffix in _HTML_SUFFIXES:
        from dcri_desktop.readers.documents.html_text import html_text

        return html_text(name, files.decode(name, content), progress)
    return files.decode(name, content)
