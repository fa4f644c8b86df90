"""What was written since a cursor, from the engine's own sequence numbers, so no writer has to keep a log.

A shard numbers its writes, but they may finish out of order, so the highest number seen is no safe cursor. Its
global checkpoint is: every write up to it has finished on every copy. The checkpoint is read first, then the
index is refreshed, then searched for higher numbers than the last cursor's. A write above the checkpoint is just
listed again next time.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Longs
from analogon.retrying import pauses
from analogon.store.elasticsearch.aliases import Alias, ignore_missing_index
from analogon.store.elasticsearch.connection import RETRY_SECONDS, Connection, path
from analogon.store.elasticsearch.queries import decode_integers, request_integers
from analogon.store.protocol import Changes

_NO_INDEX = "none"
_FEW_WRITES = 100
_STATISTICS = "indices.*.uuid,indices.*.shards.*.seq_no,indices.*.shards.*.routing"
_DELETED = "doc['deleted'].value ? 1L : 0L"


class _NotReadyError(Exception):
    """A shard has no working primary."""


@dataclass(frozen=True, slots=True)
class _Progress:
    index: str
    uuid: str
    checkpoints: dict[int, int]
    highest: dict[int, int]


def changes_since(alias: Alias, cursor: str) -> Changes:
    alias.check()
    for _ in pauses(RETRY_SECONDS):
        # Between two requests the index may be dropped or replaced, and a new one takes a moment to start.
        with ignore_missing_index(), suppress(_NotReadyError):
            if progress := _read_progress(alias):
                return _read_changes(alias.connection, progress, cursor)
            return _build_changes(_NO_INDEX, np.empty((0, 3), np.int64), complete=cursor != _NO_INDEX)
    raise alias.connection.not_ready(alias.name)


def _read_progress(alias: Alias) -> _Progress | None:
    with ignore_missing_index():
        reply = alias.connection.call(
            "GET", path(alias.name, "_stats", "docs"), level="shards", filter_path=_STATISTICS
        )
        for index, statistics in reply.get("indices", {}).items():
            primaries = {
                int(shard): copy["seq_no"]
                for shard, copies in statistics.get("shards", {}).items()
                for copy in copies
                if copy["routing"]["primary"] and copy["routing"]["state"] != "INITIALIZING" and "seq_no" in copy
            }
            return _Progress(
                index,
                statistics["uuid"],
                {shard: numbers["global_checkpoint"] for shard, numbers in primaries.items()},
                {shard: numbers["max_seq_no"] for shard, numbers in primaries.items()},
            )
        raise _NotReadyError
    return None


def _read_changes(connection: Connection, progress: _Progress, cursor: str) -> Changes:
    uuid, *marks = cursor.split(":")
    own = uuid == progress.uuid and bool(marks)
    seen = [int(mark) for mark in marks] if own else [-1] * _count_shards(connection, progress.index)
    if len(progress.highest) < len(seen):
        raise _NotReadyError
    # Only an index restored from a snapshot falls behind its own cursor.
    if any(mark > progress.highest[shard] for shard, mark in enumerate(seen)):
        own, seen = False, [-1] * len(seen)

    moved = {
        shard: (mark, progress.highest[shard]) for shard, mark in enumerate(seen) if progress.highest[shard] > mark
    }
    numbers = sum(highest - mark for mark, highest in moved.values())
    # A refresh may have to queue behind another index's, and is needless if every write shows already.
    found = _find_written(connection, progress.index, moved) if numbers <= _FEW_WRITES else None
    if found is None or len(found) < numbers:
        connection.refresh(progress.index)
        found = _find_written(connection, progress.index, {shard: (mark, None) for shard, (mark, _) in moved.items()})
    marks = [str(max(mark, progress.checkpoints[shard])) for shard, mark in enumerate(seen)]
    return _build_changes(":".join([progress.uuid, *marks]), found, complete=not own)


def _find_written(connection: Connection, index: str, spans: Mapping[int, tuple[int, int | None]]) -> Longs:
    """Key, revision and deleted flag of each document last written within its shard's span of sequence numbers."""
    found = [np.empty(0, np.int64)]
    for shard, (after, last) in spans.items():
        body = request_integers("doc['key'].value", "doc['revision'].value", _DELETED)
        body["query"] = {"range": {"_seq_no": {"gt": after} | ({} if last is None else {"lte": last})}}
        found.append(decode_integers(connection.search(index, body, preference=f"_shards:{shard}")))
    return np.concatenate(found).reshape(-1, 3)


def _count_shards(connection: Connection, index: str) -> int:
    reply = connection.call("GET", path(index, "_settings", "index.number_of_shards"))
    return int(reply[index]["settings"]["index"]["number_of_shards"])


def _build_changes(cursor: str, rows: Longs, complete: bool) -> Changes:
    keys, revisions, deleted = rows[np.argsort(rows[:, 0])].T
    return Changes(cursor, keys[deleted == 0], revisions[deleted == 0], keys[deleted == 1], complete)
