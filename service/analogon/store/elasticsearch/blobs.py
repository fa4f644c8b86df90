"""Blobs, compressed and cut into parts.

Part 0 has the blob's name as its id and is written last; it names the upload to which the other parts belong. So a
reader finds a whole blob or none, and a small blob is one document.
"""

import base64
import uuid
from collections.abc import Mapping, Sequence

import msgspec
import zstandard

from analogon.chunks import chunks
from analogon.store.elasticsearch import bulk
from analogon.store.elasticsearch.aliases import Alias, Json
from analogon.store.elasticsearch.records import starting_with

PART_BYTES = 128 << 10
"""Java is slow to free arrays of half a megabyte. Parts of 4 MB filled the engine's heap, and it refused requests."""
_PARTS_AT_ONCE = 32


class ElasticsearchBlobs:
    def __init__(self, alias: Alias) -> None:
        self._alias = alias

    def get(self, name: str) -> bytes | None:
        tried = None
        # Parts go missing when the blob is replaced or deleted under the reader.
        while (first := self._first_part(name, "data")) and first["_source"]["upload"] != tried:
            tried, ids = first["_source"]["upload"], _further_ids(first["_source"])
            parts = [first, *(part for some in chunks(ids, _PARTS_AT_ONCE) for part in self._alias.fetch(some, "data"))]
            if len(parts) == len(ids) + 1:
                return b"".join(zstandard.decompress(base64.b64decode(part["_source"]["data"])) for part in parts)
        return None

    def put(self, name: str, value: bytes) -> None:
        upload = _upload_of(name, value)
        for some in chunks(list(enumerate(_further_ids(upload), 1)), _PARTS_AT_ONCE):
            bulk.write(self._alias, [bulk.Action("index", id, _source(upload, value, id, part)) for part, id in some])
        first, old = _source(upload, value, name, 0), None
        # Guarded, so that of two writers each removes exactly the parts that it displaced.
        while bulk.write(self._alias, [bulk.replacing(old, name, first)]):
            old = self._first_part(name)
            if old and old["_source"]["upload"] == upload["upload"]:
                return
        if old:
            bulk.delete(self._alias, _further_ids(old["_source"]))

    def put_many(self, values: Mapping[str, bytes]) -> None:
        """For names whose bytes never change, so that small ones need no guard and can share requests."""
        small = {name: value for name, value in values.items() if len(value) <= PART_BYTES}
        sources = {name: _source(_upload_of(name, value), value, name, 0) for name, value in small.items()}
        bulk.write(self._alias, [bulk.Action("index", name, source) for name, source in sources.items()])
        for name in values.keys() - small.keys():
            self.put(name, values[name])

    def remove(self, names: Sequence[str]) -> None:
        firsts = self._alias.fetch(names, "upload", "parts")
        # The first parts go last, since only they lead to the others.
        bulk.delete(self._alias, [id for first in firsts for id in _further_ids(first["_source"])])
        bulk.delete(self._alias, [first["_id"] for first in firsts])

    def names(self, prefix: str) -> list[str]:
        self._alias.refresh()
        return self._ids({"bool": {"filter": [starting_with(prefix), {"term": {"part": 0}}]}})

    def delete(self, prefix: str) -> None:
        bulk.delete(self._alias, self.names(prefix))
        # Found by name, so the parts of a writer that was killed go too.
        further = {"bool": {"filter": [starting_with(prefix), {"range": {"part": {"gt": 0}}}]}}
        bulk.delete(self._alias, self._ids(further))

    def _first_part(self, name: str, *fields: str) -> Json | None:
        return next(iter(self._alias.fetch([name], "upload", "parts", *fields)), None)

    def _ids(self, query: Json) -> list[str]:
        return [hit["sort"][0] for hit in self._alias.scan(query, "id", stored_fields="_none_")]


def _upload_of(name: str, value: bytes) -> Json:
    return {"name": name, "upload": uuid.uuid4().hex, "parts": len(range(0, len(value) or 1, PART_BYTES))}


def _source(upload: Json, value: bytes, id: str, part: int) -> bytes:
    data = zstandard.compress(memoryview(value)[part * PART_BYTES : (part + 1) * PART_BYTES], 1)
    return msgspec.json.encode(upload | {"id": id, "part": part, "data": data})


def _further_ids(upload: Json) -> list[str]:
    return [f"{upload['upload']}#{part}" for part in range(1, upload["parts"])]
