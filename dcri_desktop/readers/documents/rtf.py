"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from dcri_desktop.readers import files

_LINK_TARGET = re.compile(r'\("(?:https?|mailto|file):[^"\n]*"\)')


def rtf_text(name: str, content: bytes) -> str:
    markup = files.decode(name, content)
    with files.damage_reported(name, "an RTF document"):
        text: str = rtf_to_text(markup, errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells a character such as an emoji as two halves, which striprtf leaves apart.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # striprtf ends each paragraph with one line break and each table cell with a bar.
    lines = (line.strip().removesuffix("|") for line in _LINK_TARGET.sub("", text).split("\n"))
    return "\n\n".join(line.replace("|", " | ") for line in lines if line)
