"""Deleting documents."""

from collections.abc import Sequence
from dataclasses import replace

from analogon.documents import hash_of_source
from analogon.operations.collection import READ_CHUNK, Collection
from analogon.operations.departures import expect_departures, note_departures
from analogon.operations.kept_models import forget_deleted
from analogon.operations.writing import next_revision, put_checked
from analogon.store.protocol import Head, Tombstone
from analogon.store.values import new_id


def erase(collection: Collection, keys: Sequence[int], *, by_hand: bool) -> set[int]:
    """Returns the keys that there were. What is deleted by hand stays out of later imports of the same record."""
    erased: dict[int, Head] = {}

    def decide(key: int, head: Head | None) -> Tombstone | None:
        if head is None or head.deleted:
            return None
        erased[key] = head
        return Tombstone(key, next_revision(head), head.record, hash_of_source(head.source) if by_hand else "")

    if not keys or not collection.exists():
        return set()
    present = [key for key, head in collection.heads(keys).items() if not head.deleted]
    expect_departures(collection, len(present))
    for start in range(0, len(present), READ_CHUNK):
        some = present[start : start + READ_CHUNK]
        note_departures(collection, list(collection.index.documents(some).values()))
        put_checked(collection.index, some, decide)
    # Also with nothing to delete: an earlier try may have been killed before it could announce its work.
    collection.change_state(lambda state: replace(state, announcement=new_id(), leftovers=new_id()))
    collection.originals.remove(head.original for head in erased.values())
    forget_deleted(collection)
    return set(erased)
