"""Which files a collection has read, so that another import reads only what changed and can prune what is gone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from analogon.arrays import pack, unpack
from analogon.jobs.records import Job
from analogon.operations.collection import Collection, fetched
from analogon.readers.items import InputFile
from analogon.store.protocol import Keyword, Selection

SOURCES_PER_QUERY = 500


@dataclass(frozen=True, slots=True)
class Reading:
    fingerprint: str
    """Empty when part of the file was rejected, so that it is read, and reported, again."""
    revisions: dict[int, int]
    """By key. A document at this revision or a later one holds what the file held, or a user's correction of it."""


class Ledger:
    """Each import saves its own merged copy and removes those it merged, so two at once lose nothing."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._prefix = f"{collection.prefix}files/"
        self._merged = collection.store.blobs.names(self._prefix)
        self.readings: dict[str, Reading] = {}
        for name in self._merged:
            if data := collection.store.blobs.get(name):
                self.readings |= unpack(data, dict[str, Reading])

    def unchanged(self, files: Sequence[InputFile]) -> dict[str, Reading]:
        """The files that are as they were, and all of whose documents are still stored."""
        same = {
            file.source: reading
            for file in files
            if (reading := self.readings.get(file.source)) and reading.fingerprint == file.fingerprint != ""
        }
        keys = np.array([key for reading in same.values() for key in reading.revisions], np.int64)
        heads = {head.key: head for head in fetched(self._collection.index.heads, keys)}
        return {
            source: reading
            for source, reading in same.items()
            if all(
                key in heads and heads[key].source == source and heads[key].revision >= revision
                for key, revision in reading.revisions.items()
            )
        }

    def vanished(self, roots: Sequence[str], present: set[str], unread: Sequence[str]) -> set[str]:
        """The files under the roots that were read once and are not there now."""
        looked_in, passed_over = set(map(PurePath, roots)), set(map(PurePath, unread))
        absent = (source for source in self.readings if source not in present)
        return {source for source in absent if _is_under(source, looked_in) and not _is_under(source, passed_over)}

    def stored_keys(self, sources: Iterable[str]) -> Iterator[int]:
        ordered = sorted(sources)
        for start in range(0, len(ordered), SOURCES_PER_QUERY):
            keyword = Keyword("source", tuple(ordered[start : start + SOURCES_PER_QUERY]))
            yield from self._collection.index.select(Selection(keywords=(keyword,))).tolist()

    def save(self, job: Job) -> None:
        blobs = self._collection.store.blobs
        blobs.put(self._prefix + job.id, pack(self.readings))
        for name in self._merged:
            blobs.delete(name)


def _is_under(source: str, paths: set[PurePath]) -> bool:
    file = PurePath(source)
    return not paths.isdisjoint((file, *file.parents))
