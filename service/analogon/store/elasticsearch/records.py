"""Records. A write skips the refresh, which only a scan needs, so frequent small updates stay cheap."""

import uuid
from collections.abc import Iterator, Sequence

import msgspec

from analogon.store.elasticsearch import bulk
from analogon.store.elasticsearch.aliases import Alias, Json
from analogon.store.protocol import Record

_VERSION_FIELDS = ("_seq_no", "_primary_term")


class ElasticsearchRecords:
    def __init__(self, alias: Alias) -> None:
        self._alias = alias

    def get(self, name: str) -> Record | None:
        return self.get_many([name]).get(name)

    def get_many(self, names: Sequence[str]) -> dict[str, Record]:
        return {stored["_id"]: _record(stored) for stored in self._alias.fetch(names, "value")}

    def put(self, name: str, value: bytes, version: str | None) -> bool:
        stamp = uuid.uuid4().hex
        source = msgspec.json.encode({"name": name, "value": value.decode(), "stamp": stamp})
        seen = dict(zip(_VERSION_FIELDS, map(int, version.split(":")), strict=True)) if version else None
        if not bulk.write(self._alias, [bulk.replacing(seen, name, source)]):
            return True
        # A request that was repeated after its answer got lost conflicts with itself.
        return any(stored["_source"]["stamp"] == stamp for stored in self._alias.fetch([name], "stamp"))

    def delete(self, name: str) -> None:
        bulk.delete(self._alias, [name])

    def scan(self, prefix: str) -> Iterator[tuple[str, Record]]:
        self._alias.refresh()
        hits = self._alias.scan(starting_with(prefix), "name", seq_no_primary_term=True, _source=["value"])
        return iter([(hit["_id"], _record(hit)) for hit in hits])


def starting_with(prefix: str) -> Json:
    return {"prefix": {"name": prefix}} if prefix else {"match_all": {}}


def _record(stored: Json) -> Record:
    return Record(stored["_source"]["value"].encode(), ":".join(str(stored[name]) for name in _VERSION_FIELDS))
