"""Reading an index that is not Analogon's, by requests that change nothing in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from analogon.errors import AnalogonError, NotFoundError, UnavailableError
from analogon.store.elasticsearch.aliases import ignore_missing_index
from analogon.store.elasticsearch.connection import Connection, Json, path

PAGE = 500
_KEEP_OPEN = "10m"


@dataclass(frozen=True, slots=True)
class Listed:
    index: str
    id: str
    routing: str | None
    version: str | None
    """Differs after any change, also in an index that was made anew. None where the index keeps no such number."""


class ForeignIndex:
    """An index, an alias or a pattern."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection, self._name = connection, name
        self.uuids: dict[str, str] = {}
        with ignore_missing_index():
            found = connection.call("GET", path(name, "_settings", "index.uuid"))
            self.uuids = {index: body["settings"]["index"]["uuid"] for index, body in found.items()}
        if not self.uuids:
            raise NotFoundError(
                "The search engine at %(address)s has no index %(name)s.", address=connection.address, name=repr(name)
            )

    def pages(self) -> Iterator[list[Listed]]:
        """One snapshot of its documents, without their contents. Both engines spell a scroll alike."""
        body = {"size": PAGE, "sort": ["_doc"], "_source": False, "seq_no_primary_term": True}
        reply = self._connection.search(self._name, body, scroll=_KEEP_OPEN)
        left = reply["hits"]["total"]["value"]
        try:
            while hits := reply["hits"]["hits"]:
                left -= len(hits)
                yield [self._parse_hit(hit) for hit in hits]
                following = {"scroll": _KEEP_OPEN, "scroll_id": reply["_scroll_id"]}
                reply = self._connection.call("POST", "/_search/scroll", following)
        finally:
            with suppress(AnalogonError):
                self._connection.call("DELETE", "/_search/scroll", {"scroll_id": [reply["_scroll_id"]]})
        # A scroll moves on even when its answer is lost.
        if left:
            raise UnavailableError(
                "The search engine left out %(count)s documents of %(name)s. Run this again.",
                count=f"{left:,}",
                name=repr(self._name),
            )

    def contents(self, listed: Sequence[Listed]) -> dict[tuple[str, str], Json]:
        """The documents by index and id. Those deleted since they were listed are left out."""
        wanted = [
            {"_index": each.index, "_id": each.id} | ({"routing": each.routing} if each.routing else {})
            for each in listed
        ]
        found = self._connection.fetch_documents(self._name, {"docs": wanted}) if wanted else []
        return {(stored["_index"], stored["_id"]): stored.get("_source", {}) for stored in found}

    def _parse_hit(self, hit: Json) -> Listed:
        known = hit.get("_seq_no", -1) >= 0 and hit["_index"] in self.uuids
        version = f"{self.uuids[hit['_index']]}:{hit['_seq_no']}:{hit['_primary_term']}" if known else None
        return Listed(hit["_index"], hit["_id"], hit.get("_routing"), version)
