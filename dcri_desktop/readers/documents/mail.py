"""E-mail: the subject and the body. Addresses and attachments say nothing about a class."""

import email
import email.policy
import email.utils
from contextlib import suppress
from email.message import Message

from dcri_desktop.domain.errors import UserError
from dcri_desktop.domain.periods import usable_iso
from dcri_desktop.domain.progress import Progress
from dcri_desktop.readers import files
from dcri_desktop.readers.documents.html_text import html_text


def eml_text(name: str, content: bytes, progress: Progress) -> str:
    with files.damage_reported(name, "an e-mail"):
        message = email.message_from_bytes(content, policy=email.policy.default)
        if not message.keys():
            raise files.damaged(name, "an e-mail")
        if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
            raise UserError(f"{name} is encrypted. Open it in your mail program and save its text.")
        subject = str(message.get("subject", ""))
        body = ""
        if (part := message.get_body(("plain", "html"))) is not None:
            body = _part_text(name, part)
            if part.get_content_subtype() == "html":
                body = html_text(name, body, progress)
    return f"{subject}\n\n{body.strip()}"


def msg_text(name: str, content: bytes, progress: Progress) -> str:
    import oxmsg

    with files.damage_reported(name, "an Outlook message"):
        message = oxmsg.Message.load(content)
        body = message.body or html_text(name, message.html_body or "", progress)
        return f"{message.subject}\n\n{body.strip()}".replace("\0", "")


def sent_on(name: str, content: bytes) -> str:
    """The ISO day on which a readable message was sent. Empty for other documents."""
    sent = None
    with suppress(UserError), files.damage_reported(name, "an e-mail"):
        if name.lower().endswith(".eml"):
            sent = email.utils.parsedate_to_datetime(email.message_from_bytes(content)["date"])
        elif name.lower().endswith(".msg"):
            import oxmsg

            sent = oxmsg.Message.load(content).sent_date
    return usable_iso(sent.date()) if sent else ""


def archived_pages(name: str, archive: str) -> str:
    """The HTML of a single-file web page (MHTML), which is packed like an e-mail."""
    with files.damage_reported(name, "a web archive"):
        parts = email.message_from_bytes(archive.encode()).walk()
        return "".join(_part_text(name, p) for p in parts if p.get_content_type() == "text/html")


def _part_text(name: str, part: Message) -> str:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    return files.decode(name, payload, declared=part.get_content_charset())
