"""Giving text that looks the same the same characters, so that a re-import sees no change."""

import unicodedata


def tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    return as_written(text.strip())


def as_written(text: str) -> str:
    """Unchanged but for its line ends. Nothing but space is no text."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return "" if text.isspace() else text
