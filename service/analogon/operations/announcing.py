"""Telling every process that documents have been written, and sparing each the work of placing many."""

from dataclasses import replace

from analogon.model.rows import Rows
from analogon.operations.collection import Collection
from analogon.operations.state import CollectionState, LaterInfo
from analogon.operations.viewing import LaterRows, Snapshot
from analogon.store.values import new_id

FEWEST_SHARED = 300
GROWTH = 0.05
"""The later rows are stored whole, so they are stored again only when they have grown by this share."""


def announce(collection: Collection) -> None:
    """From now on every view has what was written to the index."""
    collection.change_state(_announced)


def announce_placed(collection: Collection) -> None:
    """The same, with this process's rows of the later documents where those are worth storing."""
    seen = collection.snapshot() if collection.state().model else None
    if seen and _has_grown(seen):
        _share(collection, seen)
    else:
        announce(collection)


def _has_grown(seen: Snapshot) -> bool:
    shared = seen.state.later.rows if seen.state.later else 0
    return len(seen.unedited.rows.later.keys) - shared >= max(FEWEST_SHARED, GROWTH * shared)


def _share(collection: Collection, seen: Snapshot) -> None:
    rows, before = _compact(collection, seen.unedited.rows), seen.state.later
    info = LaterInfo(collection.artifacts.save(LaterRows(rows.later, rows.live)), len(rows.later.keys), seen.cursor)

    def with_rows(now: CollectionState) -> CollectionState:
        return _announced(replace(now, later=info) if (now.model, now.later) == (seen.state.model, before) else now)

    unused = before if collection.change_state(with_rows).later == info else info
    if unused:
        collection.artifacts.delete(unused.version)


def _compact(collection: Collection, rows: Rows) -> Rows:
    """Placed afresh when most later rows are dead, or replacing the same documents would grow them without end."""
    size = len(rows.model.keys)
    present = rows.later.keys[rows.live[size:]]
    if 2 * len(present) >= len(rows.later.keys):
        return rows
    return Rows.of(rows.model).updated(collection.profiles(present), rows.model.keys[~rows.live[:size]])


def _announced(state: CollectionState) -> CollectionState:
    return replace(state, announcement=new_id())
