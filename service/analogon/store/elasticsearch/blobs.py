"""Blobs, compressed and cut into chunks, which the stored fields call parts.

Chunk 0 has the blob's name as its id and is written last; it names the upload to which the other chunks belong. So a
reader finds a whole blob or none, and a small blob is one document.
"""

import base64
import uuid
from collections.abc import Mapping, Sequence

import msgspec
import zstandard

from analogon.chunks import chunks
from analogon.store.elasticsearch import bulk
from analogon.store.elasticsearch.aliases import Alias, starting_with
from analogon.store.elasticsearch.connection import Json

CHUNK_BYTES = 128 << 10
"""Java is slow to free arrays of half a megabyte. Chunks of 4 MB filled the engine's heap, and it refused requests."""
_CHUNKS_AT_ONCE = 32


class ElasticsearchBlobs:
    def __init__(self, alias: Alias) -> None:
        self._alias = alias

    def get(self, name: str) -> bytes | None:
        tried = None
        # Chunks go missing when the blob is replaced or deleted under the reader.
        while (first := self._fetch_first_chunk(name, "data")) and first["_source"]["upload"] != tried:
            tried, ids = first["_source"]["upload"], _further_ids(first["_source"])
            further = [chunk for some in chunks(ids, _CHUNKS_AT_ONCE) for chunk in self._alias.fetch(some, "data")]
            if len(further) == len(ids):
                encoded = (chunk["_source"]["data"] for chunk in (first, *further))
                return b"".join(zstandard.decompress(base64.b64decode(data)) for data in encoded)
        return None

    def put(self, name: str, value: bytes) -> None:
        upload = _new_upload(name, value)
        for some in chunks(list(enumerate(_further_ids(upload), 1)), _CHUNKS_AT_ONCE):
            actions = [bulk.Action("index", id, _encode_chunk(upload, value, id, chunk)) for chunk, id in some]
            bulk.write(self._alias, actions)
        first, old = _encode_chunk(upload, value, name, 0), None
        # Guarded, so that of two writers each removes exactly the chunks that it displaced.
        while bulk.write(self._alias, [bulk.guard_write(old, name, first)]):
            old = self._fetch_first_chunk(name)
            if old and old["_source"]["upload"] == upload["upload"]:
                return
        if old:
            bulk.delete(self._alias, _further_ids(old["_source"]))

    def put_many(self, values: Mapping[str, bytes]) -> None:
        """For names whose bytes never change, so that small ones need no guard and can share requests."""
        small = {name: value for name, value in values.items() if len(value) <= CHUNK_BYTES}
        sources = {name: _encode_chunk(_new_upload(name, value), value, name, 0) for name, value in small.items()}
        bulk.write(self._alias, [bulk.Action("index", name, source) for name, source in sources.items()])
        for name in values.keys() - small.keys():
            self.put(name, values[name])

    def remove(self, names: Sequence[str]) -> None:
        firsts = self._alias.fetch(names, "upload", "parts")
        # The first chunks go last, since only they lead to the others.
        bulk.delete(self._alias, [id for first in firsts for id in _further_ids(first["_source"])])
        bulk.delete(self._alias, [first["_id"] for first in firsts])

    def names(self, prefix: str) -> list[str]:
        self._alias.refresh()
        return self._find_ids({"bool": {"filter": [starting_with(prefix), {"term": {"part": 0}}]}})

    def delete(self, prefix: str) -> None:
        bulk.delete(self._alias, self.names(prefix))
        # Found by name, so the chunks of a writer that was killed go too.
        further = {"bool": {"filter": [starting_with(prefix), {"range": {"part": {"gt": 0}}}]}}
        bulk.delete(self._alias, self._find_ids(further))

    def _fetch_first_chunk(self, name: str, *fields: str) -> Json | None:
        return next(iter(self._alias.fetch([name], "upload", "parts", *fields)), None)

    def _find_ids(self, query: Json) -> list[str]:
        return [hit["sort"][0] for hit in self._alias.scan(query, "id", stored_fields="_none_")]


def _new_upload(name: str, value: bytes) -> Json:
    return {"name": name, "upload": uuid.uuid4().hex, "parts": len(range(0, len(value) or 1, CHUNK_BYTES))}


def _encode_chunk(upload: Json, value: bytes, id: str, chunk: int) -> bytes:
    data = zstandard.compress(memoryview(value)[chunk * CHUNK_BYTES : (chunk + 1) * CHUNK_BYTES], 1)
    return msgspec.json.encode(upload | {"id": id, "part": chunk, "data": data})


def _further_ids(upload: Json) -> list[str]:
    return [f"{upload['upload']}#{chunk}" for chunk in range(1, upload["parts"])]
