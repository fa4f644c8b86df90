"""Vocabularies and models: immutable blobs in the store, memory-mapped from a cache on the local disk."""

import mmap
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from analogon.arrays import pack, unpack
from analogon.errors import UnavailableError
from analogon.files import written_whole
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
            return _mapped(path, kind)
        data = self.blobs.get(self.prefix + version)
        if data is None:
            raise UnavailableError("The collection's model was replaced just now. Try again.")
        # The cache only saves time and memory, so a full or read-only disk must not stop the answer.
        with suppress(OSError):
            self._cache(path, data)
            return _mapped(path, kind)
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


def _cached_name(version: str) -> str:
    """An upgrade rewrites a model under its own version."""
    return f"{version}-{FORMAT_VERSION}"


def _mapped(path: Path, kind: type[T]) -> T:
    with path.open("rb") as file:
        return unpack(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), kind)
