"""EPUB books: the chapters in reading order."""

import posixpath
import re
import zipfile
from pathlib import Path
from urllib.parse import unquote

from analogon.errors import InvalidInputError
from analogon.readers.decoding import decode
from analogon.readers.extract import Extract
from analogon.readers.formats.html import parse_html, text_of_html
from analogon.readers.formats.markup import Element, first_text, parse_xml, texts_at
from analogon.readers.formats.package import check_package
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

# XHTML may close these in one tag. An HTML parser would take the rest of the chapter for their content.
_EMPTY_ELEMENT = re.compile(r"<(?:title|script|style)\b[^<>]*/>")


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    check_package(path, settings)
    with zipfile.ZipFile(path) as book:
        root_file = parse_xml(book.read("META-INF/container.xml")).findall(".//{*}rootfile")[0].get("full-path", "")
        contents = parse_xml(book.read(root_file))
        chapters = _chapters(contents, posixpath.dirname(root_file))
        if not _encrypted(book).isdisjoint(chapters):
            raise InvalidInputError("The book is locked with DRM.")
        sources = (_EMPTY_ELEMENT.sub("", decode(book.read(chapter))) for chapter in chapters)
        text = "\n\n".join(filter(None, (text_of_html(parse_html(source)) for source in sources)))
    metadata = {"author": "; ".join(texts_at(contents, ".//{*}creator")), "date": first_text(contents, ".//{*}date")}
    return Extract(text, first_text(contents, ".//{*}title"), metadata)


def _chapters(contents: Element, folder: str) -> list[str]:
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in contents.iter("{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    return [paths[name] for entry in contents.iter("{*}itemref") if (name := entry.get("idref")) in paths]


def _encrypted(book: zipfile.ZipFile) -> set[str]:
    """Books without DRM list their fonts here."""
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    listing = parse_xml(book.read("META-INF/encryption.xml"))
    return {unquote(entry.get("URI", "")) for entry in listing.iter("{*}CipherReference")}
