"""What a reader finds in a file that is one document."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.messages import Message
from analogon.readers.items import Found, InputFile, Item, Note, ReadOptions
from analogon.readers.records import check_id, check_length, checked_metadata
from analogon.readers.values import storable_text
from analogon.settings import Settings

_LONGEST_HEADLINE = 150


@dataclass(frozen=True, slots=True)
class Extract:
    text: str
    title: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    """Such as `author` and `date`. Empty values are dropped."""
    pages: tuple[int, ...] = ()
    notes: tuple[Message, ...] = ()


def items_of(extract: Extract, file: InputFile, options: ReadOptions, settings: Settings) -> list[Item]:
    if not extract.text or extract.text.isspace():
        raise InvalidInputError("The file has no text.")
    check_length(len(extract.text), settings)
    metadata = {name: value for name, value in extract.metadata.items() if value}
    document = Document(
        id=check_id(options.id_prefix + file.name),
        text=storable_text(extract.text),
        title=storable_text(" ".join(extract.title.split())),
        metadata=checked_metadata(metadata | {"source": file.name}),
        source=file.source,
        pages=extract.pages,
    )
    return [*(Note(file.name, note) for note in extract.notes), Found(document, file.name, path=file.path)]


def headline(text: str) -> str:
    """The first line, if it stands apart and reads like a heading."""
    line, gap, _ = text[: _LONGEST_HEADLINE + 2].partition("\n\n")
    line = line.strip()
    return line if gap and "\n" not in line and not line.endswith(tuple(".,:;。，：；،")) else ""


def paged(pages: Iterable[str]) -> tuple[str, tuple[int, ...]]:
    """The pages as one text, and where each begins in it."""
    texts = list(pages)
    text = "".join(texts).rstrip()
    starts = accumulate(map(len, texts[:-1]), initial=0)
    return text, tuple(min(start, len(text)) for start in starts)
