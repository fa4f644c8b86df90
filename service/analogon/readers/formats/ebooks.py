"""E-books: the chapters of an EPUB in reading order, and all bodies of a FictionBook, including its notes."""

import posixpath
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote

from analogon.errors import InvalidInputError
from analogon.readers.building import Extract
from analogon.readers.formats.markup import (
    Element,
    Layout,
    find_first_text,
    find_texts,
    parse_html,
    parse_xml,
    render_html,
    render_text,
)
from analogon.readers.formats.package import check_package
from analogon.readers.formats.text import decode
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

# XHTML may close these in one tag. An HTML parser would take the rest of the chapter for their content.
_EMPTY_ELEMENT = re.compile(r"<(?:title|script|style)\b[^<>]*/>")

_FB2_LAYOUT = Layout(
    paragraphs={"p", "subtitle", "stanza", "text-author", "table"}, lines={"v", "tr"}, cells={"td", "th"}
)
_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")


def extract_epub(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    check_package(path, settings)
    with zipfile.ZipFile(path) as book:
        root_file = parse_xml(book.read("META-INF/container.xml")).findall(".//{*}rootfile")[0].get("full-path", "")
        contents = parse_xml(book.read(root_file))
        chapters = _list_chapters(contents, posixpath.dirname(root_file))
        if not _list_encrypted(book).isdisjoint(chapters):
            raise InvalidInputError("The book is locked with DRM.")
        sources = (_EMPTY_ELEMENT.sub("", decode(book.read(chapter))) for chapter in chapters)
        text = "\n\n".join(filter(None, (render_html(parse_html(source)) for source in sources)))
    metadata = {
        "author": "; ".join(find_texts(contents, ".//{*}creator")),
        "date": find_first_text(contents, ".//{*}date"),
    }
    return Extract(text, find_first_text(contents, ".//{*}title"), metadata)


def _list_chapters(contents: Element, folder: str) -> list[str]:
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in contents.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    return [paths[name] for entry in contents.iter("{*}itemref") if (name := entry.get("idref")) in paths]


def _list_encrypted(book: zipfile.ZipFile) -> set[str]:
    """The encrypted members. Books without DRM may list obfuscated fonts here too."""
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = parse_xml(book.read("META-INF/encryption.xml"))
    return {unquote(entry.get("URI", "")) for entry in listing.iter("{*}CipherReference")}


def extract_fb2(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    book = parse_xml(_DECLARATION.sub("", decode(path.read_bytes(), options.encoding)).encode())
    for mark in book.findall(".//{*}a[@type='note']"):
        mark.clear(keep_tail=True)
    about = "{*}description/{*}title-info/{*}"
    authors = (
        " ".join(name for kind in ("first", "middle", "last") for name in find_texts(author, f"{{*}}{kind}-name"))
        or find_first_text(author, "{*}nickname")
        for author in book.iterfind(about + "author")
    )
    date = next((date.get("value") for date in book.iterfind(about + "date[@value]")), None)
    metadata = {"author": "; ".join(filter(None, authors)), "date": date or find_first_text(book, about + "date")}
    text = "\n\n".join(render_text(body, _FB2_LAYOUT) for body in book.iterfind("{*}body"))
    return Extract(text, find_first_text(book, about + "book-title"), metadata)
