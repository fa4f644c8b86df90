"""Storing the rows of documents that came after the model, so that not every process has to place them."""

from dataclasses import replace

from analogon.collection.library import Collection
from analogon.collection.snapshots import LaterRows, Snapshot
from analogon.collection.state import CollectionState, LaterInfo
from analogon.model.rows import Rows

FEWEST_SHARED = 300
GROWTH = 0.05
"""The later rows are stored whole, so they are stored again only when they have grown by this share."""


def announce_placed(collection: Collection) -> None:
    """Announce the writes, together with this process's rows of the later documents if there are enough of them."""
    seen = collection.snapshot() if collection.state().model else None
    if seen and _has_grown(seen):
        _share(collection, seen)
    else:
        collection.announce_writes()


def _has_grown(seen: Snapshot) -> bool:
    shared = seen.state.later.rows if seen.state.later else 0
    return len(seen.unedited.rows.later.keys) - shared >= max(FEWEST_SHARED, GROWTH * shared)


def _share(collection: Collection, seen: Snapshot) -> None:
    rows, before = _compact(collection, seen.unedited.rows), seen.state.later
    info = LaterInfo(collection.artifacts.save(LaterRows(rows.later, rows.live)), len(rows.later.keys), seen.cursor)

    def with_rows(now: CollectionState) -> CollectionState:
        is_current = (now.model, now.later) == (seen.state.model, before)
        return (replace(now, later=info) if is_current else now).with_new_announcement()

    unused = before if collection.change_state(with_rows).later == info else info
    if unused:
        collection.artifacts.delete(unused.version)


def _compact(collection: Collection, rows: Rows) -> Rows:
    """Place the later rows afresh when most are dead. Otherwise repeated replacing would grow them without end."""
    size = len(rows.model.keys)
    present = rows.later.keys[rows.live[size:]]
    if 2 * len(present) >= len(rows.later.keys):
        return rows
    return Rows.of(rows.model).with_changes(collection.profiles(present), rows.model.keys[~rows.live[:size]])
