"""Cleaning up after a text is deleted or replaced: its words leave the vocabulary, and users' labels go with it.

Before a text goes, its terms are recorded as hashes. A term loses its spelling once as many documents have left as its
document frequency. Documents that the vocabulary never counted can only make that happen too soon, which is harmless:
until the next rebuild, new documents then spell the term in their own way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Hashes, Mask, pack, unpack
from analogon.collection.library import Collection
from analogon.collection.model_store import Summary
from analogon.collection.predictions import EXAMPLES, Examples
from analogon.collection.state import EDITS, CollectionState, VocabularyInfo
from analogon.documents import Document, key_of
from analogon.languages.analysis import analyse
from analogon.model.edits import Edit, Edits
from analogon.store import values
from analogon.store.values import new_id
from analogon.terms.spans import find
from analogon.terms.vocabulary import Vocabulary

DEPARTURES = "departures/"
REBUILD_SHARE = 0.2


def expect_departures(collection: Collection, documents: int) -> None:
    """Mark the vocabulary as outdated if so many texts will go that a rebuild follows. That saves analysing them."""

    def mark_outdated(state: CollectionState) -> CollectionState:
        is_many = state.model and documents > REBUILD_SHARE * max(state.model.documents, size)
        vocabulary = state.vocabulary and (replace(state.vocabulary, outdated=True) if is_many else state.vocabulary)
        return replace(state, vocabulary=vocabulary, leftovers=new_id())

    size = collection.size()
    collection.change_state(mark_outdated)


def note_departures(collection: Collection, leaving: Sequence[Document], replacements: Sequence[Document] = ()) -> None:
    """Record the terms that these documents take away. A term that the replacement also has is not lost."""
    if leaving and (info := collection.state().vocabulary) and not info.outdated:
        vocabulary = collection.vocabulary()
        if gone := find_document_terms(vocabulary, leaving) - find_document_terms(vocabulary, replacements):
            collection.store.blobs.put(collection.prefix + DEPARTURES + new_id(), pack(np.array([*gone], np.uint64)))


def find_document_terms(vocabulary: Vocabulary, documents: Sequence[Document]) -> set[tuple[int, int]]:
    """Return a (document key, term) pair for each of the vocabulary's terms in each document."""
    if not documents:
        return set()
    corpus = analyse(documents)
    spans, keys = find(corpus, vocabulary.terms), np.array([document.key for document in documents])
    return set(zip(keys[corpus.owners[spans.starts]].tolist(), spans.terms.tolist(), strict=True))


def forget_departed_terms(collection: Collection) -> None:
    blobs, prefix, info = collection.store.blobs, collection.prefix + DEPARTURES, collection.state().vocabulary
    names = blobs.names(prefix)
    departures = [unpack(data, Hashes) for name in names if (data := blobs.get(name))]
    if not (info and departures):
        return
    pairs, vocabulary = np.unique(np.concatenate(departures), axis=0), collection.vocabulary()
    rows = vocabulary.rows(pairs[:, 1])
    departed = np.bincount(rows[rows >= 0], minlength=len(vocabulary.terms))
    drop_spellings(collection, info, departed >= vocabulary.document_frequencies)
    if len(names) > 1:
        blobs.put(prefix + new_id(), pack(pairs))
        for name in names:
            blobs.delete(name)


def drop_spellings(collection: Collection, info: VocabularyInfo, lost: Mask) -> None:
    """Publish the vocabulary without these terms' spellings, unless a newer one has been published meanwhile."""
    vocabulary = collection.vocabulary()
    if len(lost) != len(vocabulary.terms) or not vocabulary.spellings.has(np.flatnonzero(lost)).any():
        return
    version = collection.artifacts.save(replace(vocabulary, spellings=vocabulary.spellings.without(lost)))

    def publish(state: CollectionState) -> CollectionState:
        if state.vocabulary is None or state.vocabulary.version != info.version:
            return state
        return replace(state, vocabulary=replace(state.vocabulary, version=version))

    state = collection.change_state(publish)
    for unused in {version, info.version} - state.artifacts:
        collection.artifacts.delete(unused)
    collection.artifacts.trim_cache(state.artifacts)


def transfer_labels(collection: Collection, new_ids: Mapping[int, str | None]) -> None:
    """Move the categories and the cluster that users gave each key to its new id. None drops them."""

    def update_examples(examples: Examples | None) -> Examples | None:
        if examples is None or new_ids.keys().isdisjoint(examples.categories):
            return examples
        kept = {key: names for key, names in examples.categories.items() if key not in new_ids}
        moved = {key_of(target): names for key, names in examples.categories.items() if (target := new_ids.get(key))}
        return replace(examples, categories=kept | moved)

    if new_ids:
        values.update(collection.store.records, collection.prefix + EXAMPLES, Examples, update_examples)
        transfer_move_edits(collection, new_ids)


def transfer_move_edits(collection: Collection, new_ids: Mapping[int, str | None]) -> None:
    def update_edit(edit: Edit) -> Edit | None:
        if edit.document is None or key_of(edit.document) not in new_ids:
            return edit
        return replace(edit, document=target) if (target := new_ids[key_of(edit.document)]) else None

    def update_edits(edits: Edits | None) -> Edits | None:
        entries = tuple(filter(None, map(update_edit, edits.entries))) if edits else ()
        return replace(edits, entries=entries) if edits and entries != edits.entries else edits

    values.update(collection.store.records, collection.prefix + EDITS, Edits, update_edits)


@dataclass(frozen=True, slots=True)
class _SummaryTerms:
    """The one field of a Summary that every deletion needs. Decoding the names too takes thirty times as long."""

    terms: Hashes


def forget_deleted(collection: Collection) -> None:
    """Remove the phrases that no document has any more from the cluster names of every kept model."""
    blobs = collection.artifacts.blobs
    for info in collection.state().history:
        blob = collection.artifacts.prefix + info.summary
        # Read again after each write, which may have put back a phrase that a concurrent deletion removed.
        while data := blobs.get(blob):
            if not (lost := collection.view().rows.unused_phrases(unpack(data, _SummaryTerms).terms)):
                break
            summary = unpack(data, Summary)
            names = {cluster: name.without(lost) for cluster, name in summary.names.items()}
            blobs.put(blob, pack(Summary.of(names, summary.changes, summary.clusters)))
