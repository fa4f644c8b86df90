"""The store on an engine: an index for each collection, one for records and one for blobs."""

import re

from analogon.errors import InvalidInputError
from analogon.settings import Settings
from analogon.store.elasticsearch.aliases import Alias, definition_of
from analogon.store.elasticsearch.blobs import ElasticsearchBlobs
from analogon.store.elasticsearch.connection import Connection
from analogon.store.elasticsearch.index import ElasticsearchIndex
from analogon.store.elasticsearch.records import ElasticsearchRecords
from analogon.store.elasticsearch.remapping import outdated_index


class ElasticsearchStore:
    def __init__(self, settings: Settings) -> None:
        # Dots join the parts of a name, and no part has one, so two prefixes or collections never share an index.
        self._prefix = settings.elasticsearch_prefix
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", self._prefix):
            raise InvalidInputError(
                "ANALOGON_ELASTICSEARCH_PREFIX must be up to 64 small letters, digits, - and _, "
                "starting with a letter or digit."
            )
        self.connection = Connection(settings)
        self._indexes: dict[str, ElasticsearchIndex] = {}
        self._documents = definition_of("documents")
        self._records = Alias(self.connection, f"{self._prefix}.records", definition_of("records"))
        self.records = ElasticsearchRecords(self._records)
        self.blobs = ElasticsearchBlobs(Alias(self.connection, f"{self._prefix}.blobs", definition_of("blobs")))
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
        advice = "; a collection has an older mapping, so run `analogon remap`" if self._any_outdated() else ""
        return f"{product} {version.get('number')} at {self.connection.address}{advice}"

    def close(self) -> None:
        self.connection.close()

    def _any_outdated(self) -> bool:
        every = Alias(self.connection, f"{self._prefix}.documents.*", self._documents)
        return outdated_index(every) is not None
