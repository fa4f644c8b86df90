"""OpenDocument text: the body with its tables and frames, then the notes."""

import zipfile
from pathlib import Path

from lxml import etree

from analogon.readers.building import Extract, find_headline
from analogon.readers.formats.markup import Layout, find_first_text, parse_xml, render_text
from analogon.readers.formats.package import check_package
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

_LAYOUT = Layout(paragraphs={"p", "h"}, lines={"line-break"}, cells={"tab"})
_UNSEEN = ("tracked-changes", "annotation", "note-citation", "binary-data", "desc", "ruby-text", "forms")


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    check_package(path, settings)
    with zipfile.ZipFile(path) as package:
        body = parse_xml(package.read("content.xml")).findall("{*}body")[0]
        meta = parse_xml(package.read("meta.xml") if "meta.xml" in package.namelist() else b"<none/>")
    etree.strip_elements(body, *(f"{{*}}{tag}" for tag in _UNSEEN), with_tail=False)
    for space in body.iter("{*}s"):
        space.text = " "
    body.extend(list(body.iter("{*}note-body")))  # A note stands in the middle of its sentence.
    text = render_text(body, _LAYOUT)
    metadata = {
        "author": find_first_text(meta, ".//{*}initial-creator", ".//{*}creator"),
        "date": find_first_text(meta, ".//{*}creation-date", ".//{*}date").partition(".")[0],
    }
    return Extract(text, find_first_text(meta, ".//{*}title") or find_headline(text), metadata)
