"""A collection, a search or a cluster as a stream of records."""

from collections.abc import Iterable, Iterator, Sequence

import msgspec
import numpy as np

from analogon import writers
from analogon.arrays import Keys
from analogon.chunks import chunks
from analogon.collection.library import Collection, read_in_chunks
from analogon.documents import key_of
from analogon.errors import InvalidInputError
from analogon.model.view import View
from analogon.operations.documents.stored import DocumentRecord, records_of
from analogon.operations.search.by_words import fetch_all_keys, rank
from analogon.operations.search.filters import Filters
from analogon.operations.search.requests import SearchRequest

DOCUMENTS_PER_READ = 200


def export_records(collection: Collection, query: str = "", filters: Filters | None = None) -> Iterator[DocumentRecord]:
    """Every document that the same search finds, duplicates too. Bad arguments raise here, not in the stream."""
    view = collection.view(exact=True)
    ranking = rank(collection, view, SearchRequest(query, filters or Filters(), limit=0))
    return _read_records(collection, view, fetch_all_keys(collection, view, ranking))


def export(
    collection: Collection, file_format: str, query: str = "", filters: Filters | None = None
) -> Iterator[bytes]:
    return _encode_records(file_format, export_records(collection, query, filters))


def export_documents(collection: Collection, file_format: str, ids: Sequence[str]) -> Iterator[bytes]:
    """The documents keep the order of `ids`."""
    keys = np.array([key_of(document_id) for document_id in ids], np.int64)
    return _encode_records(file_format, _read_records(collection, collection.view(), keys))


def _encode_records(file_format: str, records: Iterable[DocumentRecord]) -> Iterator[bytes]:
    if file_format not in writers.FORMATS:
        raise InvalidInputError(
            "There is no format %(format)s. Choose from %(formats)s.",
            format=repr(file_format),
            formats=", ".join(writers.FORMATS),
        )
    return writers.FORMATS[file_format](map(msgspec.to_builtins, records))


def _read_records(collection: Collection, view: View, keys: Keys) -> Iterator[DocumentRecord]:
    for chunk in chunks(keys, DOCUMENTS_PER_READ):
        entries = list(read_in_chunks(collection.index.get, chunk))
        yield from records_of(collection, view, entries)
