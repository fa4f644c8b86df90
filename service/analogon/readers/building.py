"""Building a document from the fields of a record, or from what a reader extracted from a whole file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from analogon.documents import MAX_ID_BYTES, Document
from analogon.errors import InvalidInputError
from analogon.messages import Message, message
from analogon.readers.columns import Columns, choose_columns
from analogon.readers.items import Found, InputFile, Item, Note, ReadOptions
from analogon.readers.language_names import language_code
from analogon.readers.values import as_text, make_storable, storable_text
from analogon.settings import Settings
from analogon.writers.layout import DERIVED_FIELDS, is_export

MAX_METADATA_FIELDS = 1000
NOT_AN_OBJECT = message('A record must be a JSON object, such as {"text": "..."}.')
_NOT_A_SCALAR = {
    "id": message("The id must be a string or a number."),
    "title": message("The title must be a string or a number."),
    "text": message("The text must be a string or a number."),
}

_LONGEST_HEADLINE = 150


def document_from(record: object, source: str, fallback_id: str, settings: Settings, id_prefix: str = "") -> Document:
    """The document that a JSON record describes. `fallback_id` serves when it states no id."""
    if not isinstance(record, dict):
        raise InvalidInputError(NOT_AN_OBJECT)
    fields = make_storable(record)
    columns = choose_columns(list(fields), ReadOptions())
    return build_document(fields, columns, source, fallback_id, id_prefix, settings)


def build_document(
    fields: dict[str, Any], columns: Columns, source: str, fallback_id: str, id_prefix: str, settings: Settings
) -> Document:
    """Pops the text, title and id from `fields`; the rest becomes the metadata. Strings must be valid Unicode."""
    if len(columns.text) == 1:
        text = fields.pop(columns.text[0], None)
    else:
        text = _join_texts(fields.pop(name, None) for name in columns.text)
    if not isinstance(text, str):
        raise InvalidInputError(
            message("The record has no text.") if text is None else message("The text must be a string.")
        )
    title = _require_scalar(fields.pop(columns.title, ""), "title") if columns.title else ""
    if (not text or text.isspace()) and not title.strip():
        raise InvalidInputError("The text is empty.")
    check_length(len(title) + len(text), settings)
    stated_id = _require_scalar(fields.pop(columns.id, ""), "id") if columns.id else ""
    document_id = check_id(id_prefix + (stated_id if stated_id.strip() else fallback_id))
    if not fields:
        return Document(document_id, text, title, fields, None, source)

    language = language_code(fields.get(columns.language)) if columns.language else None
    if language and columns.language:
        del fields[columns.language]
    pages = _pop_export_fields(fields, len(text)) if is_export(fields) else ()
    if isinstance(fields.get("metadata"), dict):
        nested = fields.pop("metadata")
        fields |= nested
    return Document(document_id, text, title, _check_metadata_limits(fields), language, source, pages)


def clean_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    """Metadata from outside, as it can be stored."""
    return _check_metadata_limits(make_storable(metadata))


def check_length(characters: int, settings: Settings) -> None:
    if characters > settings.max_document_characters:
        raise InvalidInputError(describe_too_long(settings))


def describe_too_long(settings: Settings) -> Message:
    return message(
        "The document is longer than %(limit)s characters. Split it, or raise ANALOGON_MAX_DOCUMENT_CHARACTERS.",
        limit=f"{settings.max_document_characters:,}",
    )


def check_id(document_id: str) -> str:
    if len(document_id.encode()) > MAX_ID_BYTES:
        raise InvalidInputError("The id is longer than %(limit)s bytes.", limit=format(MAX_ID_BYTES, ","))
    return document_id


def _check_metadata_limits(metadata: dict[str, Any]) -> dict[str, Any]:
    if len(metadata) > MAX_METADATA_FIELDS:
        raise InvalidInputError(
            "The record has more than %(limit)s metadata fields.", limit=format(MAX_METADATA_FIELDS, ",")
        )
    for name, value in metadata.items():
        if type(value) is not str:
            metadata[name] = make_storable(value, depth=1)
    return metadata


def _join_texts(texts: Iterable[Any]) -> str | None:
    present = [_require_scalar(text, "text") for text in texts if text is not None]
    return "\n\n".join(filter(None, present)) if present else None


def _require_scalar(value: Any, role: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | bool):
        raise InvalidInputError(_NOT_A_SCALAR[role])
    return as_text(make_storable(value))


def _pop_export_fields(fields: dict[str, Any], text_length: int) -> tuple[int, ...]:
    """Drop what analysis will work out again. Return the page offsets, if they still fit the text."""
    pages = fields.pop("pages", None)
    for name in ("language", *DERIVED_FIELDS):
        fields.pop(name, None)
    if isinstance(pages, list) and all(type(start) is int and 0 <= start <= text_length for start in pages):
        return tuple(sorted(pages))
    return ()


@dataclass(frozen=True, slots=True)
class Extract:
    text: str
    title: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    """Such as `author` and `date`. Empty values are dropped."""
    pages: tuple[int, ...] = ()
    notes: tuple[Message, ...] = ()


def build_items(extract: Extract, file: InputFile, options: ReadOptions, settings: Settings) -> list[Item]:
    if not extract.text or extract.text.isspace():
        raise InvalidInputError("The file has no text.")
    check_length(len(extract.text), settings)
    metadata = {name: value for name, value in extract.metadata.items() if value}
    document = Document(
        id=check_id(options.id_prefix + file.name),
        text=storable_text(extract.text),
        title=storable_text(" ".join(extract.title.split())),
        metadata=clean_metadata(metadata | {"source": file.name}),
        source=file.source,
        pages=extract.pages,
    )
    return [*(Note(file.name, note) for note in extract.notes), Found(document, file.name, path=file.path)]


def find_headline(text: str) -> str:
    """The first line, if it stands apart and reads like a heading."""
    line, gap, _ = text[: _LONGEST_HEADLINE + 2].partition("\n\n")
    line = line.strip()
    return line if gap and "\n" not in line and not line.endswith(tuple(".,:;。，：；،")) else ""


def join_pages(pages: Iterable[str]) -> tuple[str, tuple[int, ...]]:
    """The pages as one text, and where each begins in it."""
    texts = list(pages)
    text = "".join(texts).rstrip()
    starts = accumulate(map(len, texts[:-1]), initial=0)
    return text, tuple(min(start, len(text)) for start in starts)
