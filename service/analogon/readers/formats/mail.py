"""One e-mail message: its subject and its body. Attachments are named, not read."""

import email
import email.policy
from email.message import EmailMessage, MIMEPart
from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.readers.building import Extract
from analogon.readers.formats.markup import parse_html, render_html
from analogon.readers.formats.text import decode
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

# Mail programs label text with the first name when they mean its superset, or when they do not know.
_ACTUAL_CHARSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": None, "us-ascii": None, "unknown-8bit": None}


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    mail = email.message_from_bytes(path.read_bytes().removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    if not mail.keys():
        raise InvalidInputError("This is not an e-mail message: it has no headers.")
    subject = str(mail["subject"] or "")
    date = mail["date"] and mail["date"].datetime
    attachments = [name for mime in mail.walk() if (name := mime.get_filename())]
    metadata = {"author": str(mail["from"] or ""), "to": str(mail["to"] or ""), "date": date}
    return Extract(_read_body(mail, options) or subject, subject, metadata | {"attachments": attachments})


def _read_body(mail: EmailMessage, options: ReadOptions) -> str:
    bodies = (mail.get_body((kind,)) for kind in ("plain", "html"))
    return next(filter(None, (_decode_body(body, options) for body in bodies if body is not None)), "")


def _decode_body(body: MIMEPart, options: ReadOptions) -> str:
    data, charset = body.get_payload(decode=True), body.get_content_charset("us-ascii")
    text = decode(data, options.encoding or _ACTUAL_CHARSETS.get(charset, charset)) if isinstance(data, bytes) else ""
    return render_html(parse_html(text)) if body.get_content_subtype() == "html" else text.strip()
