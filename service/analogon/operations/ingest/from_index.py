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
from analogon.operations.ingest.importing import ImportOptions, OnProgress, receiving
from analogon.pipeline.manifest import short
from analogon.pipeline.receiving.pruning import reject_prune, too_many
from analogon.pipeline.receiving.receiver import Receiver, Sender
from analogon.readers.building import build_document
from analogon.readers.columns import choose_columns, quoted
from analogon.readers.items import Found, ReadOptions
from analogon.readers.values import storable
from analogon.settings import Settings
from analogon.store.elasticsearch.foreign import ForeignIndex, Listed
from analogon.store.elasticsearch.store import ElasticsearchStore
from analogon.store.protocol import Keyword, Selection

LONGEST_NUMBER_LIST = 32
"""A longer list of numbers is an embedding, which is of no use as metadata."""
Taken = dict[int, tuple[int, int]]
"""The key and revision that each version of a foreign document was given here, by the hash of that version."""


def import_index(collection: Collection, name: str, options: ImportOptions, on_progress: OnProgress) -> Job:
    store = engine_store(collection.library, "--from-index")
    foreign, source = ForeignIndex(store.connection, name), f"index:{name}"
    if any(map(store.owns, foreign.uuids)):
        raise InvalidInputError(
            "%(name)s takes in Analogon's own indices. Use `analogon backup` to copy those.", name=repr(name)
        )
    blob = f"{collection.prefix}indices/{key_of(name):016x}"
    with receiving(collection, on_progress) as receiver:
        before = {} if options.replace else _load(collection, blob)
        taken: Taken = {}
        sender = Sender(overwrites=options.replace)
        for page in foreign.pages():
            marks = {listed: key_of(repr((listed, options.reading))) for listed in page}
            kept = _still_stored(collection, {mark: before[mark] for mark in marks.values() if mark in before})
            receiver.counts["unchanged"] += len(kept)
            changed = [listed for listed in page if marks[listed] not in kept]
            fresh = _take(receiver, sender, foreign, changed, source, options.reading)
            taken |= kept | {marks[listed]: place for listed, place in fresh.items() if listed.version}
        # A rejected document may be the new state of a stored one, which is then not gone.
        if options.prune and not receiver.counts["rejected"]:
            present = {key for key, _ in taken.values()} | receiver.revisions.keys()
            stored = collection.index.select(Selection(keywords=(Keyword("source", (source,)),))).tolist()
            gone = [key for key in stored if key not in present]
            if not options.force and (reason := too_many(len(gone), len(stored) - len(gone))):
                receiver.take(reject_prune(name, reason), sender)
            else:
                receiver.remove(gone)
        collection.store.blobs.put(blob, pack(np.array([(mark, *place) for mark, place in taken.items()], np.int64)))
    return receiver.job


def engine_store(library: Library, command: str) -> ElasticsearchStore:
    if not isinstance(library.store, ElasticsearchStore):
        raise InvalidInputError(
            "%(command)s works on a search engine. Name it in ANALOGON_ELASTICSEARCH_URL.", command=command
        )
    return library.store


def _load(collection: Collection, blob: str) -> Taken:
    data = collection.store.blobs.get(blob)
    return {mark: (key, revision) for mark, key, revision in unpack(data, Longs).tolist()} if data else {}


def _still_stored(collection: Collection, taken: Taken) -> Taken:
    """A later revision is a user's correction, which stays. An earlier one means that the last import stopped short."""
    heads = collection.index.heads([key for key, _ in taken.values()])
    return {
        mark: (key, revision)
        for mark, (key, revision) in taken.items()
        if key in heads and not heads[key].deleted and heads[key].revision >= revision
    }


def _take(
    receiver: Receiver,
    sender: Sender,
    foreign: ForeignIndex,
    changed: Sequence[Listed],
    source: str,
    options: ReadOptions,
) -> dict[Listed, tuple[int, int]]:
    contents, keys = foreign.contents(changed), {}
    for listed in changed:
        if (content := contents.get((listed.index, listed.id))) is not None:
            item = _item_of(listed, content, source, options, receiver.collection.library.settings)
            receiver.take(item, sender)
            if isinstance(item, Found):
                keys[listed] = item.document.key, short(item.document.digest)
    receiver.admit_waiting()
    return {
        listed: (key, receiver.revisions[key])
        for listed, (key, digest) in keys.items()
        if sender.records.get(key) == digest
    }


def _item_of(
    listed: Listed, content: dict[str, Any], source: str, options: ReadOptions, settings: Settings
) -> Found | Rejection:
    place = f"{listed.index}/{listed.id}"
    try:
        fields = _flat(storable(content))
        columns = choose_columns([name for name in fields if options.id_column or name != "id"], options)
        if not columns.text:
            raise InvalidInputError(
                "No text was found among %(fields)s. Name its field with --text-field.", fields=quoted(fields)
            )
        for name in (*columns.text, columns.title or ""):
            if isinstance(fields.get(name), list):
                fields[name] = "\n".join(str(value) for value in fields[name] if value is not None)
        columns = replace(columns, id=columns.id if options.id_column else None)
        return Found(build_document(fields, columns, source, listed.id, options.id_prefix, settings), place)
    except InvalidInputError as error:
        return Rejection.of(place, error.message, id=listed.id)


def _flat(content: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Give nested fields their dotted names, as the engine itself does."""
    fields: dict[str, Any] = {}
    for name, value in content.items():
        if isinstance(value, dict):
            fields |= _flat(value, f"{prefix}{name}.")
        elif not (isinstance(value, list) and len(value) > LONGEST_NUMBER_LIST and isinstance(value[0], int | float)):
            fields[prefix + name] = value
    return fields
