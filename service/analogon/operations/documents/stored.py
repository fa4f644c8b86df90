"""Reading, correcting and deleting single documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from msgspec import UNSET, UnsetType

from analogon.collection.library import Collection
from analogon.collection.predictions import categorise
from analogon.documents import Document, key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.jobs.registry import Job
from analogon.model.view import View
from analogon.operations.documents.keyphrases import build_summary
from analogon.operations.ingest.importing import open_import
from analogon.operations.listing import no_document
from analogon.operations.search.by_words import describe_versions, find_top_clusters
from analogon.operations.search.filters import Filters, build_selection, select_keys
from analogon.pipeline.stages.indexing import erase_keys, rewrite_document
from analogon.readers.building import clean_metadata
from analogon.readers.language_names import language_code
from analogon.searching.parsing import parse_strictly
from analogon.store.protocol import Entry, Selection

DETECT = "auto"


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    id: str
    title: str
    text: str
    language: str
    metadata: dict[str, Any]
    pages: tuple[int, ...]
    """The offset in the text at which each page begins."""
    keyphrases: tuple[str, ...]
    composite_terms: tuple[str, ...]
    semantic_strings: tuple[str, ...]
    summary: str
    cluster: int | None
    cluster_label: str | None
    duplicate_of: str | None
    category: str | None
    categories: tuple[str, ...]
    """Surest first, so `category` is the first of them."""
    suggested_category: str | None


@dataclass(frozen=True, slots=True)
class Correction:
    """A field that is None is not changed. `metadata` replaces all of it; the language `auto` is detected again."""

    title: str | None = None
    text: str | None = None
    metadata: dict[str, Any] | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Deletion:
    deleted: int
    missing: list[str]
    would_delete: list[str] | UnsetType = UNSET
    """Only in a dry run: the ids of the documents that would go."""


def get_entry(collection: Collection, document_id: str) -> Entry:
    key = key_of(document_id)
    entry = collection.index.get([key]).get(key)
    if entry is None:
        raise no_document(document_id)
    return entry


def get_document(collection: Collection, document_id: str) -> DocumentRecord:
    return records_of(collection, collection.view(), [get_entry(collection, document_id)])[0]


def original_file(collection: Collection, document_id: str, *, even_withheld: bool = False) -> tuple[str, bytes]:
    """The name and bytes of the file that the document is. Only admins may ask for a withheld one."""
    original = get_entry(collection, document_id).document.original
    if original and original.withheld and not even_withheld:
        raise NotFoundError(
            "The original of %(document_id)s is withheld, as its text has been corrected.",
            document_id=repr(document_id),
        )
    data = collection.originals.get(original.blob) if original else None
    if original is None or data is None:
        raise NotFoundError(
            "The document %(document_id)s has no original file. A table's row or a record has none.",
            document_id=repr(document_id),
        )
    return original.file_name, data


def correct_document(collection: Collection, document_id: str, correction: Correction) -> Job:
    """The correction is stored when this returns. The job does what follows from it, such as embedding."""
    if len(correction.text or "") > collection.library.settings.max_document_characters:
        raise InvalidInputError("The text is longer than ANALOGON_MAX_DOCUMENT_CHARACTERS allows.")
    _apply_correction(get_entry(collection, document_id).document, correction)
    with open_import(collection, kind="correction") as receiver:
        is_changed = rewrite_document(collection, document_id, partial(_apply_correction, correction=correction))
        receiver.take_written(document_id, "replaced" if is_changed else "unchanged")
    return receiver.job


def delete_documents(collection: Collection, ids: Sequence[str], *, dry_run: bool = False) -> Deletion:
    keys = {document_id: key_of(document_id) for document_id in ids}
    if dry_run:
        found = {key for key, head in collection.heads(keys.values()).items() if not head.deleted}
    else:
        found = erase_keys(collection, list(keys.values()), by_hand=True)
    missing = [document_id for document_id, key in keys.items() if key not in found]
    listed = [document_id for document_id, key in keys.items() if key in found]
    return Deletion(0, missing, listed) if dry_run else Deletion(len(found), missing)


def delete_matching(collection: Collection, query: str, filters: Filters, *, dry_run: bool = False) -> Deletion:
    """Only documents with every word of the query go, however common the word."""
    for name, bounds in filters.ranges.items():
        if bounds.min in (None, "") and bounds.max in (None, ""):
            raise InvalidInputError(
                "The range of %(name)s has no bound, so all that have it would go. Give one.", name=repr(name)
            )
    if blank := next((name for name, given in filters.metadata.items() if not given), None):
        raise InvalidInputError(
            "The filter on %(name)s has no value. Give one, or leave the filter out.", name=repr(blank)
        )
    view = collection.view(exact=True)
    selection = replace(build_selection(collection, view, "", filters), query=parse_strictly(query))
    if selection.keys is None and selection == Selection():
        raise InvalidInputError("Give a query or a filter. To remove every document, delete the collection.")
    keys = select_keys(collection, view, selection).tolist()
    if dry_run:
        return Deletion(0, [], sorted(head.id for head in collection.heads(keys).values() if not head.deleted))
    return Deletion(len(erase_keys(collection, keys, by_hand=True)), [])


def records_of(collection: Collection, view: View, entries: Sequence[Entry]) -> list[DocumentRecord]:
    keys = np.array([entry.profile.key for entry in entries], np.int64)
    categorised, records = categorise(collection, view).categories_of(keys), []
    places = zip(describe_versions(collection, view, keys), find_top_clusters(view, keys), categorised, strict=True)
    for entry, ((_, duplicate_of), (cluster, label), (categories, guess)) in zip(entries, places, strict=True):
        document, description = entry.document, entry.description
        records.append(
            DocumentRecord(
                id=document.id,
                title=document.title,
                text=document.text,
                language=entry.profile.language,
                metadata=document.metadata,
                pages=document.pages,
                keyphrases=tuple(phrase.text for phrase in description.keyphrases),
                composite_terms=description.composite_terms,
                semantic_strings=description.semantic_strings,
                summary=build_summary(document, description),
                cluster=cluster,
                cluster_label=label,
                duplicate_of=duplicate_of,
                category=categories[0] if categories else None,
                categories=categories,
                suggested_category=guess,
            )
        )
    return records


def _apply_correction(document: Document, correction: Correction) -> Document:
    if correction.title is not None:
        document = replace(document, title=correction.title)
    if correction.text is not None and correction.text != document.text:
        if not correction.text.strip():
            raise InvalidInputError("A document needs a text.")
        original = document.original and replace(document.original, withheld=True)
        document = replace(document, text=correction.text, pages=(), original=original)
    if correction.metadata is not None:
        document = replace(document, metadata=clean_metadata(correction.metadata))
    if correction.language is not None:
        code = language_code(correction.language)
        if code is None and correction.language != DETECT:
            raise InvalidInputError(
                "%(language)s is no language. Give a code such as 'ru', or %(auto)s.",
                language=repr(correction.language),
                auto=repr(DETECT),
            )
        document = replace(document, language=code)
    return document
