"""The bytes of the files that a collection's documents were read from.

A name is `KEY/JOB/DIGEST`. Bytes are stored before the document that names them, and never change, so a document
always has its own file. Those that no document names are swept up once their job is over.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import xxhash

from analogon.store.protocol import Files


@dataclass(frozen=True, slots=True)
class Originals:
    files: Files
    prefix: str

    def get(self, name: str) -> bytes | None:
        return self.files.get(self.prefix + name)

    def put(self, values: Mapping[str, bytes]) -> None:
        if values:
            self.files.put_many({self.prefix + name: value for name, value in values.items()})

    def names(self) -> list[str]:
        return [name.removeprefix(self.prefix) for name in self.files.names(self.prefix)]

    def remove(self, names: Iterable[str]) -> None:
        """Empty names, which documents without a file have, are passed over."""
        if whole := [self.prefix + name for name in names if name]:
            self.files.remove(whole)


def original_name(key: int, job_id: str, content: bytes) -> str:
    return f"{key:016x}/{job_id}/{xxhash.xxh3_128_hexdigest(content)}"


def key_in(name: str) -> int:
    return int(name.split("/")[0], 16)


def job_in(name: str) -> str:
    return name.split("/")[1]


def are_same_bytes(name: str, other: str) -> bool:
    return name.rpartition("/")[2] == other.rpartition("/")[2]
