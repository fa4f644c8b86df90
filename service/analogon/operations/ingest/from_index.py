"""Importing from a user's own index on the engine. Another run fetches only the documents that changed there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from analogon.arrays import Longs, pack, unpack
from analogon.collection.library import Collection, Library
from analogon.documents import Rejection, key_of
from analogon.errors import InvalidInputError
from analogon.jobs.registry import Job
from analogon.operations.ingest.importing import ImportOptions, OnProgress, open_import
from analogon.pipeline.manifest import short_digest
from analogon.pipeline.receiving.pruning import check_pruned_share, reject_prune
from analogon.pipeline.receiving.receiver import Feed, Receiver
from analogon.readers.building import build_document
from analogon.readers.columns import choose_columns, quote_names
from analogon.readers.items import Found, ReadOptions
from analogon.readers.values import make_storable
from analogon.settings import Settings
from analogon.store.elasticsearch.foreign import ForeignIndex, Listed
from analogon.store.elasticsearch.store import ElasticsearchStore
from analogon.store.protocol import Keyword, Selection

LONGEST_NUMBER_LIST = 32
"""A longer list of numbers is an embedding, which is of no use as metadata."""
Imported = dict[int, tuple[int, int]]
"""The key and revision that each version of a foreign document was given here, by the hash of that version."""


def import_index(collection: Collection, name: str, options: ImportOptions, on_progress: OnProgress) -> Job:
    store = require_engine(collection.library, "--from-index")
    foreign, source = ForeignIndex(store.connection, name), f"index:{name}"
    if any(map(store.owns, foreign.uuids)):
        raise InvalidInputError(
            "%(name)s takes in Analogon's own indices. Use `analogon backup` to copy those.", name=repr(name)
        )
    blob = f"{collection.prefix}indices/{key_of(name):016x}"
    with open_import(collection, on_progress) as receiver:
        before = {} if options.replace else _load_imported(collection, blob)
        imported: Imported = {}
        feed = Feed(overwrites=options.replace)
        for page in foreign.pages():
            marks = {listed: key_of(repr((listed, options.reading))) for listed in page}
            kept = _keep_stored(collection, {mark: before[mark] for mark in marks.values() if mark in before})
            receiver.counts["unchanged"] += len(kept)
            changed = [listed for listed in page if marks[listed] not in kept]
            fresh = _receive_changed(receiver, feed, foreign, changed, source, options.reading)
            imported |= kept | {marks[listed]: place for listed, place in fresh.items() if listed.version}
        # A rejected document may be the new state of a stored one, which is then not gone.
        if options.prune and not receiver.counts["rejected"]:
            present = {key for key, _ in imported.values()} | receiver.revisions.keys()
            stored = collection.index.select(Selection(keywords=(Keyword("source", (source,)),))).tolist()
            gone = [key for key in stored if key not in present]
            if not options.force and (reason := check_pruned_share(len(gone), len(stored) - len(gone))):
                receiver.take(reject_prune(name, reason), feed)
            else:
                receiver.remove(gone)
        collection.store.blobs.put(blob, pack(np.array([(mark, *place) for mark, place in imported.items()], np.int64)))
    return receiver.job


def require_engine(library: Library, command: str) -> ElasticsearchStore:
    if not isinstance(library.store, ElasticsearchStore):
        raise InvalidInputError(
            "%(command)s works on a search engine. Name it in ANALOGON_ELASTICSEARCH_URL.", command=command
        )
    return library.store


def _load_imported(collection: Collection, blob: str) -> Imported:
    data = collection.store.blobs.get(blob)
    return {mark: (key, revision) for mark, key, revision in unpack(data, Longs).tolist()} if data else {}


def _keep_stored(collection: Collection, imported: Imported) -> Imported:
    """A later revision is a user's correction, which stays. An earlier one means that the last import stopped short."""
    heads = collection.index.heads([key for key, _ in imported.values()])
    return {
        mark: (key, revision)
        for mark, (key, revision) in imported.items()
        if key in heads and not heads[key].deleted and heads[key].revision >= revision
    }


def _receive_changed(
    receiver: Receiver,
    feed: Feed,
    foreign: ForeignIndex,
    changed: Sequence[Listed],
    source: str,
    options: ReadOptions,
) -> dict[Listed, tuple[int, int]]:
    contents, keys = foreign.contents(changed), {}
    for listed in changed:
        if (content := contents.get((listed.index, listed.id))) is not None:
            item = _build_item(listed, content, source, options, receiver.collection.library.settings)
            receiver.take(item, feed)
            if isinstance(item, Found):
                keys[listed] = item.document.key, short_digest(item.document.digest)
    receiver.admit_waiting()
    return {
        listed: (key, receiver.revisions[key])
        for listed, (key, digest) in keys.items()
        if feed.records.get(key) == digest
    }


def _build_item(
    listed: Listed, content: dict[str, Any], source: str, options: ReadOptions, settings: Settings
) -> Found | Rejection:
    place = f"{listed.index}/{listed.id}"
    try:
        fields = _flatten(make_storable(content))
        columns = choose_columns([name for name in fields if options.id_column or name != "id"], options)
        if not columns.text:
            raise InvalidInputError(
                "No text was found among %(fields)s. Name its field with --text-field.", fields=quote_names(fields)
            )
        for name in (*columns.text, columns.title or ""):
            if isinstance(fields.get(name), list):
                fields[name] = "\n".join(str(value) for value in fields[name] if value is not None)
        columns = replace(columns, id=columns.id if options.id_column else None)
        return Found(build_document(fields, columns, source, listed.id, options.id_prefix, settings), place)
    except InvalidInputError as error:
        return Rejection.of(place, error.message, id=listed.id)


def _flatten(content: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Give nested fields their dotted names, as the engine itself does."""
    fields: dict[str, Any] = {}
    for name, value in content.items():
        if isinstance(value, dict):
            fields |= _flatten(value, f"{prefix}{name}.")
        elif not (isinstance(value, list) and len(value) > LONGEST_NUMBER_LIST and isinstance(value[0], int | float)):
            fields[prefix + name] = value
    return fields
