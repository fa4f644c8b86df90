"""Reading, correcting and deleting single documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from analogon.documents import Document, key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.jobs.records import Job
from analogon.operations.collection import Collection
from analogon.operations.filters import Filters, is_everything, selected_keys, selection_of
from analogon.operations.importing import import_items
from analogon.operations.records import DocumentRecord, records_of
from analogon.operations.writing import erase, original_name
from analogon.readers.items import Found
from analogon.readers.records import checked_metadata, language_code
from analogon.store.protocol import Entry

DETECT = "auto"


@dataclass(frozen=True, slots=True)
class Correction:
    """What is None stays as it is. `metadata` replaces all of it; the language `auto` is detected again."""

    title: str | None = None
    text: str | None = None
    metadata: dict[str, Any] | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Deletion:
    deleted: int
    missing: list[str]


def get_entry(collection: Collection, document_id: str) -> Entry:
    key = key_of(document_id)
    entry = collection.index.get([key]).get(key)
    if entry is None:
        raise no_document(document_id)
    return entry


def get_document(collection: Collection, document_id: str) -> DocumentRecord:
    return records_of(collection, collection.view(), [get_entry(collection, document_id)])[0]


def original_file(collection: Collection, document_id: str) -> tuple[str, bytes]:
    """The name and bytes of the file that it was read from; for a text file or a table's row, its text."""
    document = get_entry(collection, document_id).document
    data = collection.store.blobs.get(original_name(collection, document.key))
    if data is None:
        return "document.txt", document.full_text.strip().encode()
    return PurePath(document.source).name, data


def correct_document(collection: Collection, document_id: str, correction: Correction) -> Job:
    document = _corrected(get_entry(collection, document_id).document, correction)
    if len(document.text) > collection.library.settings.max_document_characters:
        raise InvalidInputError("The text is longer than ANALOGON_MAX_DOCUMENT_CHARACTERS allows.")
    return import_items(collection, [Found(document, document.source, None)], kind="correction")


def delete_documents(collection: Collection, ids: Sequence[str]) -> Deletion:
    keys = {document_id: key_of(document_id) for document_id in ids}
    erased = erase(collection, list(keys.values()))
    return Deletion(len(erased), [document_id for document_id, key in keys.items() if key not in erased])


def delete_matching(collection: Collection, query: str, filters: Filters) -> Deletion:
    """Only documents with all of the query's words go, never partial matches."""
    view = collection.view(exact=True)
    selection = selection_of(collection, view, query, filters)
    if is_everything(selection):
        raise InvalidInputError("Give a query or a filter. To remove every document, delete the collection.")
    return Deletion(len(erase(collection, selected_keys(collection, view, selection).tolist())), [])


def no_document(document_id: str) -> NotFoundError:
    return NotFoundError(f"There is no document {document_id!r}.")


def _corrected(document: Document, correction: Correction) -> Document:
    if correction.title is not None:
        document = replace(document, title=correction.title)
    if correction.text is not None and correction.text != document.text:
        if not correction.text.strip():
            raise InvalidInputError("A document needs a text.")
        document = replace(document, text=correction.text, pages=())
    if correction.metadata is not None:
        document = replace(document, metadata=checked_metadata(correction.metadata))
    if correction.language is not None:
        code = language_code(correction.language)
        if code is None and correction.language != DETECT:
            raise InvalidInputError(f"{correction.language!r} is no language. Give a code such as 'ru', or {DETECT!r}.")
        document = replace(document, language=code)
    return document
