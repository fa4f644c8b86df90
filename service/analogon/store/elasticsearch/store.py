"""The store on an engine: an index for each collection, one for records and one for blobs."""

import re
import uuid
from collections.abc import Iterator, Sequence

import msgspec

from analogon.errors import InvalidInputError
from analogon.settings import Settings
from analogon.store.elasticsearch import bulk
from analogon.store.elasticsearch.aliases import Alias, load_definition, starting_with
from analogon.store.elasticsearch.blobs import ElasticsearchBlobs
from analogon.store.elasticsearch.connection import Connection, Json
from analogon.store.elasticsearch.index import ElasticsearchIndex
from analogon.store.elasticsearch.remapping import find_outdated_index
from analogon.store.protocol import Record

_VERSION_FIELDS = ("_seq_no", "_primary_term")


class ElasticsearchStore:
    def __init__(self, settings: Settings) -> None:
        # Dots join the segments of a name, and no segment has one, so two prefixes or collections never share an index.
        self._prefix = settings.elasticsearch_prefix
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", self._prefix):
            raise InvalidInputError(
                "ANALOGON_ELASTICSEARCH_PREFIX must be up to 64 small letters, digits, - and _, "
                "starting with a letter or digit."
            )
        self.connection = Connection(settings)
        self._indexes: dict[str, ElasticsearchIndex] = {}
        self._documents = load_definition("documents")
        self._records = Alias(self.connection, f"{self._prefix}.records", load_definition("records"))
        self.records = ElasticsearchRecords(self._records)
        self.blobs = ElasticsearchBlobs(Alias(self.connection, f"{self._prefix}.blobs", load_definition("blobs")))
        self.originals = self.blobs

    def index(self, collection: str) -> ElasticsearchIndex:
        alias = Alias(self.connection, f"{self._prefix}.documents.{collection}", self._documents)
        return self._indexes.setdefault(collection, ElasticsearchIndex(alias))

    def scrub(self, collection: str) -> None:
        self.index(collection).alias.remove_unfinished()

    def owns(self, index: str) -> bool:
        return index.startswith(tuple(f"{self._prefix}.{kind}." for kind in ("documents", "records", "blobs")))

    def check(self) -> str:
        version = self.connection.call("GET", "/").get("version", {})
        product = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
        # An engine answers before its shards do.
        self._records.fetch(["any"], "name")
        every = Alias(self.connection, f"{self._prefix}.documents.*", self._documents)
        advice = "; a collection has an older mapping, so run `analogon remap`" if find_outdated_index(every) else ""
        return f"{product} {version.get('number')} at {self.connection.address}{advice}"

    def close(self) -> None:
        self.connection.close()


class ElasticsearchRecords:
    """A write skips the refresh, which only a scan needs, so frequent small updates stay cheap."""

    def __init__(self, alias: Alias) -> None:
        self._alias = alias

    def get(self, name: str) -> Record | None:
        return self.get_many([name]).get(name)

    def get_many(self, names: Sequence[str]) -> dict[str, Record]:
        return {stored["_id"]: _decode_record(stored) for stored in self._alias.fetch(names, "value")}

    def put(self, name: str, value: bytes, version: str | None) -> bool:
        stamp = uuid.uuid4().hex
        source = msgspec.json.encode({"name": name, "value": value.decode(), "stamp": stamp})
        seen = dict(zip(_VERSION_FIELDS, map(int, version.split(":")), strict=True)) if version else None
        if not bulk.write(self._alias, [bulk.guard_write(seen, name, source)]):
            return True
        # A request that was repeated after its answer got lost conflicts with itself.
        return any(stored["_source"]["stamp"] == stamp for stored in self._alias.fetch([name], "stamp"))

    def delete(self, name: str) -> None:
        bulk.delete(self._alias, [name])

    def scan(self, prefix: str) -> Iterator[tuple[str, Record]]:
        self._alias.refresh()
        hits = self._alias.scan(starting_with(prefix), "name", seq_no_primary_term=True, _source=["value"])
        return iter([(hit["_id"], _decode_record(hit)) for hit in hits])


def _decode_record(stored: Json) -> Record:
    return Record(stored["_source"]["value"].encode(), ":".join(str(stored[name]) for name in _VERSION_FIELDS))
