"""Vocabularies and models: immutable blobs in the store, memory-mapped from a cache on the local disk.

A model's only text is its clusters' names. They are kept in a small blob of their own, which no disk caches and which
is rewritten when a phrase loses its last document.
"""

import mmap
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

from analogon.arrays import Hashes, pack, unpack
from analogon.clustering.identity import Change
from analogon.clustering.labels import Name, terms_of
from analogon.clustering.tree import UNSORTED
from analogon.collection.state import ModelInfo
from analogon.errors import UnavailableError
from analogon.files import written_whole
from analogon.model.model import Model, Placed
from analogon.store.protocol import FORMAT_VERSION, Blobs
from analogon.store.values import new_id

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Artifacts:
    blobs: Blobs
    prefix: str
    folder: Path

    def save(self, value: object) -> str:
        """Store the value, and return its new version."""
        version = new_id()
        self.blobs.put(self.prefix + version, pack(value))
        return version

    def load(self, version: str, kind: type[T]) -> T:
        path = self.folder / _cached_name(version)
        with suppress(FileNotFoundError):
            return _map_file(path, kind)
        data = self.blobs.get(self.prefix + version)
        if data is None:
            raise UnavailableError("The collection's model was replaced just now. Try again.")
        # The cache only saves time and memory, so a full or read-only disk must not stop the answer.
        with suppress(OSError):
            self._cache(path, data)
            return _map_file(path, kind)
        return unpack(data, kind)

    def delete(self, version: str) -> None:
        self.blobs.delete(self.prefix + version)

    def sweep(self, versions: Collection[str], before: str) -> None:
        """Delete all but these versions. Those from `before` on stay, as a later job may be about to publish them."""
        for name in self.blobs.names(self.prefix):
            if name < self.prefix + before and name.removeprefix(self.prefix) not in versions:
                self.blobs.delete(name)
        self.trim_cache(versions)

    def trim_cache(self, versions: Collection[str]) -> None:
        kept = set(map(_cached_name, versions))
        for path in self.folder.glob("*"):
            # Windows cannot remove a file that is mapped; a later call gets it. Whoever is still writing a file that
            # is removed here answers from memory instead.
            if path.name.partition(".")[0] not in kept:
                with suppress(OSError):
                    path.unlink()

    def _cache(self, path: Path, data: bytes) -> None:
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(exist_ok=True)
        with written_whole(path) as file:
            file.write(data)


@dataclass(frozen=True, slots=True)
class Summary:
    """All that the history shows of a model."""

    names: dict[int, Name]
    changes: list[Change]
    clusters: int
    terms: Hashes
    """The terms that the names use, so that a deletion can find the names to rewrite."""

    @classmethod
    def of(cls, names: dict[int, Name], changes: list[Change], clusters: int) -> Self:
        return cls(names, changes, clusters, terms_of(names.values()))


def save_model(artifacts: Artifacts, model: Model, cursor: str) -> ModelInfo:
    """The blocks in `rest` are left out, as the workers that placed them have saved them already."""
    summary = Summary.of(model.names, model.changes, int((model.tree.parents[UNSORTED + 1 :] < 0).sum()))
    versions = artifacts.save(replace(model, names={}, changes=[], rest=())), artifacts.save(summary)
    return ModelInfo(*versions, time.time(), len(model.keys), model.options, cursor, model.next_id, (), model.encoder)


def load_model(artifacts: Artifacts, info: ModelInfo) -> Model:
    summary = load_summary(artifacts, info)
    rest = tuple(artifacts.load(version, Placed) for version in info.rest)
    return replace(artifacts.load(info.version, Model), names=summary.names, changes=summary.changes, rest=rest)


def load_summary(artifacts: Artifacts, info: ModelInfo) -> Summary:
    """The summary is empty if the model has just dropped out of the history."""
    data = artifacts.blobs.get(artifacts.prefix + info.summary)
    return unpack(data, Summary) if data else Summary.of({}, [], 0)


def _cached_name(version: str) -> str:
    """An upgrade rewrites a model without changing its version, so the format is part of the name."""
    return f"{version}-{FORMAT_VERSION}"


def _map_file(path: Path, kind: type[T]) -> T:
    with path.open("rb") as file:
        return unpack(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), kind)
