"""FictionBook: all bodies, so the notes too."""

import re
from pathlib import Path

from analogon.readers.decoding import decode
from analogon.readers.extract import Extract
from analogon.readers.formats.markup import Layout, first_text, parse_xml, text_of, texts_at
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

_LAYOUT = Layout(paragraphs={"p", "subtitle", "stanza", "text-author", "table"}, lines={"v", "tr"}, cells={"td", "th"})
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    book = parse_xml(_DECLARATION.sub("", decode(path.read_bytes(), options.encoding)).encode())
    for mark in book.findall(".//{*}a[@type='note']"):
        mark.clear(keep_tail=True)
    about = "{*}description/{*}title-info/{*}"
    authors = (
        " ".join(name for part in ("first", "middle", "last") for name in texts_at(author, f"{{*}}{part}-name"))
        or first_text(author, "{*}nickname")
        for author in book.iterfind(about + "author")
    )
    date = next((date.get("value") for date in book.iterfind(about + "date[@value]")), None)
    metadata = {"author": "; ".join(filter(None, authors)), "date": date or first_text(book, about + "date")}
    text = "\n\n".join(text_of(body, _LAYOUT) for body in book.iterfind("{*}body"))
    return Extract(text, first_text(book, about + "book-title"), metadata)
