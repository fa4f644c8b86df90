"""Describing analysed documents and writing them, safely beside other writers."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from analogon.documents import Document, Rejection
from analogon.embeddings.embedding import digest_of
from analogon.languages.corpus import Corpus
from analogon.model.profile import Profile
from analogon.operations.announcing import announce
from analogon.operations.batches import Staged
from analogon.operations.collection import READ_CHUNK, Collection
from analogon.operations.kept_models import forget_deleted
from analogon.searching.indexing import postings_of
from analogon.store.metadata import date_of
from analogon.store.protocol import Entry, Head, Index, Tombstone
from analogon.terms.describing import describe
from analogon.terms.signatures import signatures
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.features import bags


def next_revision(head: Head | None) -> int:
    """The time in microseconds, or more where the last writer's clock ran ahead of this one."""
    return max(time.time_ns() // 1000, head.revision + 1 if head else 0)


def entries_of(batch: Sequence[Staged], corpus: Corpus, vocabulary: Vocabulary, method: str) -> list[Entry]:
    derived = describe(corpus, vocabulary, method), postings_of(corpus), bags(corpus, vocabulary), signatures(corpus)
    entries = []
    for staged, language, description, postings, bag, signature in zip(batch, corpus.languages, *derived, strict=True):
        document = staged.document
        date = date_of(document.metadata)
        profile = Profile(document.key, staged.revision, language, bag, signature, description.keyphrases, date)
        entries.append(Entry(document, description, postings, profile))
    return entries


def write_batch(collection: Collection, batch: Sequence[Staged], corpus: Corpus, *, force: bool) -> list[Staged]:
    """Write all that no later write or deletion has overtaken. Returns those whose id another source took meanwhile."""
    state = collection.state()
    entries = entries_of(batch, corpus, collection.vocabulary(), state.keyphrase_method)
    if state.encoder:
        entries = _with_embeddings(collection.index, entries)
    by_key = {entry.profile.key: (staged, entry) for staged, entry in zip(batch, entries, strict=True)}
    clashes: list[Staged] = []

    def decide(key: int, head: Head | None) -> Entry | None:
        staged, entry = by_key[key]
        if head and not force and _taken_meanwhile(staged, head):
            clashes.append(staged)
            return None
        return entry if head is None or head.revision <= staged.revision else None

    _put(collection.require().index, list(by_key), decide)
    return clashes


def erase(collection: Collection, keys: Sequence[int]) -> set[int]:
    """Delete these documents, and return those that there were."""
    erased: set[int] = set()

    def decide(key: int, head: Head | None) -> Tombstone | None:
        if head is None or head.deleted:
            return None
        erased.add(key)
        return Tombstone(key, next_revision(head))

    for start in range(0, len(keys), READ_CHUNK):
        _put(collection.index, keys[start : start + READ_CHUNK], decide)
    if keys and collection.exists():
        announce(collection)
    drop_originals(collection, erased)
    if erased:
        forget_deleted(collection)
    return erased


def original_name(collection: Collection, key: int) -> str:
    """The blob that holds the file that a document was read from."""
    return f"{collection.prefix}originals/{key:016x}"


def drop_originals(collection: Collection, keys: set[int]) -> None:
    if keys:
        names = {original_name(collection, key) for key in keys}
        for name in names.intersection(collection.store.blobs.names(f"{collection.prefix}originals/")):
            collection.store.blobs.delete(name)


def clash(document: Document, place: str, line: int | None, owner: str = "another source") -> Rejection:
    reason = (
        f"the id {document.id!r} belongs to a different document from {owner}. "
        "Use --replace to overwrite that one, or --id-prefix to keep both"
    )
    return Rejection(place, reason, line, document.id)


def _with_embeddings(index: Index, entries: Sequence[Entry]) -> list[Entry]:
    """Keep those that are stored, where the text is the same."""
    stored, kept = index.profiles([entry.profile.key for entry in entries]), []
    for entry in entries:
        embedding = old.embedding if (old := stored.get(entry.profile.key)) else None
        is_valid = embedding and embedding.digest == digest_of(entry.document.full_text, entry.profile.language)
        kept.append(replace(entry, profile=replace(entry.profile, embedding=embedding)) if is_valid else entry)
    return kept


def _taken_meanwhile(staged: Staged, head: Head) -> bool:
    document = staged.document
    is_news = not head.deleted and head.revision != staged.replaces
    return is_news and head.source != document.source and head.digest != document.digest


def _put(index: Index, keys: Sequence[int], decide: Callable[[int, Head | None], Entry | Tombstone | None]) -> None:
    while keys:
        heads: Mapping[int, Head] = index.heads(keys)
        items = [item for key in keys if (item := decide(key, heads.get(key)))]
        keys = index.put(items, {key: head.revision for key, head in heads.items()}) if items else []
