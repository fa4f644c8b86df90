"""Word documents: the body with its tables and text boxes, then the footnotes and endnotes."""

import re
from pathlib import Path

from docx2python import docx2python
from docx2python.iterators import iter_paragraphs

from analogon.readers.extract import Extract
from analogon.readers.formats import doc
from analogon.readers.formats.markup import Element
from analogon.readers.formats.package import check_package, is_compound_file
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

# docx2python writes notes, pictures, links and bullets into the text as marks of its own.
_MARK = re.compile(r"----Image alt text---->[^<]*<|----(?:(?:foot|end)note-?\d+|\S*media/\S+?)----")
_LABEL = re.compile(r"^(?:(?:foot|end)note-?\d+\)|\t*--)\t")
_LINK = re.compile(r'<a href="[^"]*">(.*?)</a>', re.DOTALL)


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    check_package(path, settings)
    if is_compound_file(path):
        return doc.extract(path, options, settings)
    with docx2python(path, duplicate_merged_cells=False) as content:
        for part in content.docx_reader.content_files():
            _drop_copies(part.root_element)
        parts = [*content.body_pars, *content.footnotes_pars, *content.endnotes_pars]
        paragraphs = [(par.style, text) for par in iter_paragraphs(parts) if (text := _plain(par.run_strings))]
        properties = content.core_properties
    heading = next((text for style, text in paragraphs[:3] if style.startswith(("Title", "Heading"))), "")
    metadata = {"author": properties.get("creator"), "date": properties.get("created")}
    return Extract("\n\n".join(text for _, text in paragraphs), properties.get("title") or heading, metadata)


def _drop_copies(root: Element) -> None:
    """Word writes each text box a second time, for older programs."""
    for fallback in list(root.iter("{*}Fallback")):
        if fallback.find(".//{*}txbxContent") is not None:
            fallback.clear()


def _plain(runs: list[str]) -> str:
    return _LINK.sub(r"\1", _MARK.sub("", _LABEL.sub("", "".join(runs)))).strip()
