"""PowerPoint presentations. A slide, with its speaker's notes, is a page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from analogon.readers.building import Extract, join_pages
from analogon.readers.formats.package import check_package
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

_BOILERPLATE = {PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.DATE}


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    check_package(path, settings)
    presentation = Presentation(str(path))
    slides, properties = list(presentation.slides), presentation.core_properties
    text, pages = join_pages(_read_slide(slide) + "\n\n" for slide in slides)
    heading = slides[0].shapes.title if slides else None
    # The stored title is nearly always the template's "PowerPoint Presentation".
    title = (heading.text if heading else "") or properties.title
    return Extract(text, title, {"author": properties.author, "date": properties.created}, pages)


def _read_slide(slide: Any) -> str:
    texts = [*_read_shapes(slide.shapes), *(_read_shapes(slide.notes_slide.shapes) if slide.has_notes_slide else ())]
    return "\n\n".join(text.replace("\v", "\n") for text in texts if text.strip())


def _read_shapes(shapes: Any) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _read_shapes(shape.shapes)
        elif shape.is_placeholder and shape.placeholder_format.type in _BOILERPLATE:
            continue
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield "\n".join("\t".join(cell.text for cell in row.cells) for row in shape.table.rows)
