"""One e-mail message: its subject and its body. Attachments are named, not read."""

import email
import email.policy
from email.message import EmailMessage, MIMEPart
from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.readers.decoding import decode
from analogon.readers.extract import Extract
from analogon.readers.formats.html import parse_html, text_of_html
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

# Mail programs label text with the first name when they mean its superset, or when they do not know.
_MEANT = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": None, "us-ascii": None, "unknown-8bit": None}


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    message = email.message_from_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    if not message.keys():
        raise InvalidInputError("This is not an e-mail message: it has no headers.")
    subject = str(message["subject"] or "")
    date = message["date"] and message["date"].datetime
    attachments = [name for part in message.walk() if (name := part.get_filename())]
    metadata = {"author": str(message["from"] or ""), "to": str(message["to"] or ""), "date": date}
    return Extract(_body(message, options) or subject, subject, metadata | {"attachments": attachments})


def _body(message: EmailMessage, options: ReadOptions) -> str:
    parts = (message.get_body((kind,)) for kind in ("plain", "html"))
    return next(filter(None, (_text(part, options) for part in parts if part is not None)), "")


def _text(part: MIMEPart, options: ReadOptions) -> str:
    data, charset = part.get_payload(decode=True), part.get_content_charset("us-ascii")
    text = decode(data, options.encoding or _MEANT.get(charset, charset)) if isinstance(data, bytes) else ""
    return text_of_html(parse_html(text)) if part.get_content_subtype() == "html" else text.strip()
