"""One record, from JSON or from a table's row, to a document."""

from collections.abc import Iterable
from typing import Any

from analogon.documents import MAX_ID_BYTES, Document
from analogon.errors import InvalidInputError
from analogon.messages import Message, message
from analogon.readers.columns import Columns, choose_columns
from analogon.readers.items import ReadOptions
from analogon.readers.language_names import language_code
from analogon.readers.values import as_text, storable
from analogon.settings import Settings
from analogon.writers.layout import DERIVED_FIELDS, is_export

__all__ = ["build_document", "check_id", "check_length", "checked_metadata", "document_from", "language_code"]

MAX_METADATA_FIELDS = 1000
NOT_AN_OBJECT = message('A record must be a JSON object, such as {"text": "..."}.')
_NOT_A_SCALAR = {
    "id": message("The id must be a string or a number."),
    "title": message("The title must be a string or a number."),
    "text": message("The text must be a string or a number."),
}


def document_from(record: object, source: str, fallback_id: str, settings: Settings, id_prefix: str = "") -> Document:
    """The document that a JSON record describes. `fallback_id` serves when it states no id."""
    if not isinstance(record, dict):
        raise InvalidInputError(NOT_AN_OBJECT)
    fields = storable(record)
    columns = choose_columns(list(fields), ReadOptions())
    return build_document(fields, columns, source, fallback_id, id_prefix, settings)


def build_document(
    fields: dict[str, Any], columns: Columns, source: str, fallback_id: str, id_prefix: str, settings: Settings
) -> Document:
    """Uses up `fields`, whose strings must be valid Unicode. What is left of them becomes the metadata."""
    if len(columns.text) == 1:
        text = fields.pop(columns.text[0], None)
    else:
        text = _joined(fields.pop(name, None) for name in columns.text)
    if not isinstance(text, str):
        raise InvalidInputError(
            message("The record has no text.") if text is None else message("The text must be a string.")
        )
    title = _scalar(fields.pop(columns.title, ""), "title") if columns.title else ""
    if (not text or text.isspace()) and not title.strip():
        raise InvalidInputError("The text is empty.")
    check_length(len(title) + len(text), settings)
    stated_id = _scalar(fields.pop(columns.id, ""), "id") if columns.id else ""
    document_id = check_id(id_prefix + (stated_id if stated_id.strip() else fallback_id))
    if not fields:
        return Document(document_id, text, title, fields, None, source)

    language = language_code(fields.get(columns.language)) if columns.language else None
    if language and columns.language:
        del fields[columns.language]
    pages = _take_exported(fields, len(text)) if is_export(fields) else ()
    if isinstance(fields.get("metadata"), dict):
        nested = fields.pop("metadata")
        fields |= nested
    return Document(document_id, text, title, _within_limits(fields), language, source, pages)


def checked_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    """Metadata from outside, as it can be stored."""
    return _within_limits(storable(metadata))


def check_length(characters: int, settings: Settings) -> None:
    if characters > settings.max_document_characters:
        raise InvalidInputError(too_long(settings))


def too_long(settings: Settings) -> Message:
    return message(
        "The document is longer than %(limit)s characters. Split it, or raise ANALOGON_MAX_DOCUMENT_CHARACTERS.",
        limit=f"{settings.max_document_characters:,}",
    )


def check_id(document_id: str) -> str:
    if len(document_id.encode()) > MAX_ID_BYTES:
        raise InvalidInputError("The id is longer than %(limit)s bytes.", limit=format(MAX_ID_BYTES, ","))
    return document_id


def _within_limits(metadata: dict[str, Any]) -> dict[str, Any]:
    if len(metadata) > MAX_METADATA_FIELDS:
        raise InvalidInputError(
            "The record has more than %(limit)s metadata fields.", limit=format(MAX_METADATA_FIELDS, ",")
        )
    for name, value in metadata.items():
        if type(value) is not str:
            metadata[name] = storable(value, depth=1)
    return metadata


def _joined(parts: Iterable[Any]) -> str | None:
    present = [_scalar(part, "text") for part in parts if part is not None]
    return "\n\n".join(filter(None, present)) if present else None


def _scalar(value: Any, role: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list | bool):
        raise InvalidInputError(_NOT_A_SCALAR[role])
    return as_text(storable(value))


def _take_exported(fields: dict[str, Any], text_length: int) -> tuple[int, ...]:
    """Drop what analysis will work out again. Return the page offsets, if they still fit the text."""
    pages = fields.pop("pages", None)
    for name in ("language", *DERIVED_FIELDS):
        fields.pop(name, None)
    if isinstance(pages, list) and all(type(start) is int and 0 <= start <= text_length for start in pages):
        return tuple(sorted(pages))
    return ()
