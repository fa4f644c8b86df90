"""One collection's documents in one index. A document's `_id` is its key, since an id may be too long for one."""

import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import msgspec
import numpy as np

from analogon.arrays import Keys
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.model.profile import Profile
from analogon.retrying import pauses
from analogon.store.elasticsearch import bulk, queries, sources
from analogon.store.elasticsearch.aliases import Alias, own_alias
from analogon.store.elasticsearch.changes import changes_since
from analogon.store.elasticsearch.connection import INDEX_BLOCKED, Json, RefusedError, run_in_background
from analogon.store.elasticsearch.remapping import remap
from analogon.store.protocol import MAX_MATCHES, Changes, Entry, Facets, Head, Matches, Order, Selection, Tombstone

T = TypeVar("T")

BLOCK_SECONDS = 3
FEW_MATCHES = 200
MANY_MATCHES = 15_000
"""Above this, it is faster to find likely key phrases in a sample and count only those."""
SAMPLED_MATCHES = 4000


class ElasticsearchIndex:
    def __init__(self, alias: Alias) -> None:
        self.alias = alias

    def put(self, items: Sequence[Entry | Tombstone], expected: Mapping[int, int]) -> list[int]:
        # The stamp tells this call's own write from another's, should a request be repeated.
        stamp = uuid.uuid4().hex
        bodies = sources.encode_sources(items, stamp)
        for _ in pauses(BLOCK_SECONDS):
            try:
                return self._write(bodies, expected, stamp)
            except RefusedError as error:
                if error.status == 413:
                    raise _too_large_error(max(bodies.values(), key=len)) from error
                if error.kind != INDEX_BLOCKED or error.status != 403:
                    raise
        # The process that blocked the index for the end of a remapping seems to have died.
        remap(self.alias)
        return self._write(bodies, expected, stamp)

    def heads(self, keys: Sequence[int]) -> dict[int, Head]:
        found = self._fetch(keys, sources.HEAD_FIELDS)
        return {key: sources.decode_head(stored["_source"]) for key, stored in found.items()}

    def get(self, keys: Sequence[int]) -> dict[int, Entry]:
        return self._fetch_live(keys, (), sources.decode_entry)

    def documents(self, keys: Sequence[int]) -> dict[int, Document]:
        return self._fetch_live(keys, sources.DOCUMENT_FIELDS, sources.decode_stored_document)

    def profiles(self, keys: Sequence[int]) -> dict[int, Profile]:
        return self._fetch_live(keys, ("deleted", "profile"), sources.decode_profile)

    def previews(self, keys: Sequence[int]) -> dict[int, tuple[Head, Profile]]:
        fields = *sources.HEAD_FIELDS, "profile"
        return self._fetch_live(
            keys, fields, lambda source: (sources.decode_head(source), sources.decode_profile(source))
        )

    def changes(self, cursor: str) -> Changes:
        return changes_since(self.alias, cursor)

    def search(self, selection: Selection, limit: int, order: Order | None = None) -> Matches:
        body = {
            "query": queries.build_query(selection),
            "sort": queries.build_sort(order),
            "size": min(limit, MAX_MATCHES),
            "track_total_hits": False,
            "track_scores": order is not None,
            "stored_fields": "_none_",
        }
        reply = self.alias.search(body, filter_path="hits.hits.sort,hits.hits._score")
        hits = reply["hits"]["hits"] if reply else []
        keys = np.array([hit["sort"][1] for hit in hits], np.int64)
        return Matches(keys, np.array([hit["_score"] if order else hit["sort"][0] for hit in hits], np.float32))

    def count(self, selection: Selection) -> int:
        reply = self.alias.search({"query": queries.build_query(selection), "size": 0, "track_total_hits": True})
        return int(reply["hits"]["total"]["value"]) if reply else 0

    def select(self, selection: Selection) -> Keys:
        body = {"query": queries.build_query(selection), **queries.request_integers("doc['key'].value")}
        return np.sort(queries.decode_integers(self.alias.search(body)))

    def facets(self, selection: Selection, size: int) -> Facets:
        query, keys = queries.build_query(selection), selection.keys
        matches = len(keys) if keys is not None and len(keys) <= FEW_MATCHES else self.count(selection)
        share = SAMPLED_MATCHES / matches if matches > MANY_MATCHES else None
        counted = self._aggregate(query, queries.facet_aggregations(size, share, few=matches <= FEW_MATCHES))
        if counted and share:
            likely = [bucket["key"] for bucket in counted["keyphrases"]["sample"]["buckets"]]
            with_likely = queries.with_any_of(likely, query)
            exact = self._aggregate(with_likely, queries.phrase_counts(likely)) if likely else None
            counted |= exact or {"keyphrases": {"buckets": []}}
        return queries.parse_facets(counted, size) if counted else {}

    def survey(self, selection: Selection, size: int) -> tuple[Keys, Facets]:
        facets = run_in_background(partial(self.facets, selection, size))
        return self.select(selection), facets.result()

    def replace(self, batches: Iterable[Sequence[Entry | Tombstone]], mark: str) -> None:
        """Writes a new index, then moves the alias to it."""
        index = f"{self.alias.newest_index}-{mark}"
        self.alias.create_index(index)
        place = {"_index": own_alias(index)}
        for items in batches:
            bodies = sources.encode_sources(items, mark)
            if bulk.write(self.alias, [bulk.Action("index", str(key), body, place) for key, body in bodies.items()]):
                raise self.alias.connection.not_ready(index)
        self.alias.connection.refresh(index)
        self.alias.point_to(index, *self.alias.versions())

    def has_mark(self, mark: str) -> bool:
        return any(index.endswith(f"-{mark}") for index in self.alias.versions())

    def drop(self) -> None:
        self.alias.remove()

    def _aggregate(self, query: Json, aggregations: Json) -> Json | None:
        reply = self.alias.search({"query": query, "size": 0, "track_total_hits": False, "aggs": aggregations})
        return reply["aggregations"] if reply else None

    def _write(self, bodies: Mapping[int, bytes], expected: Mapping[int, int], stamp: str) -> list[int]:
        """The engine guards by sequence number, so a key that fails is read again and judged by its revision."""
        conflicts = set()
        pending, unread = list(bodies), [key for key in bodies if key in expected]
        while pending:
            stored, actions = self._fetch(unread, ("revision", "stamp")), []
            for key in pending:
                source = stored[key]["_source"] if key in stored else {}
                if source.get("stamp") == stamp:
                    continue
                if source.get("revision") == expected.get(key):
                    actions.append(bulk.guard_write(stored.get(key), str(key), bodies[key]))
                else:
                    conflicts.add(key)
            if len(actions) < len(pending):
                # Whoever wrote the others may have died before showing them to searches.
                self.alias.refresh()
            pending = unread = [int(id) for id in bulk.write(self.alias, actions, refresh=True)]
        return [key for key in bodies if key in conflicts]

    def _fetch(self, keys: Sequence[int], fields: Sequence[str]) -> dict[int, Json]:
        return {int(stored["_id"]): stored for stored in self.alias.fetch([str(key) for key in keys], *fields)}

    def _fetch_live(self, keys: Sequence[int], fields: Sequence[str], decode: Callable[[Json], T]) -> dict[int, T]:
        """The fields must include `deleted`. None at all means the whole source."""
        found = self._fetch(keys, fields)
        return {key: decode(stored["_source"]) for key, stored in found.items() if not stored["_source"]["deleted"]}


def _too_large_error(body: bytes) -> InvalidInputError:
    id = msgspec.json.decode(body).get("id")
    return InvalidInputError(
        "The search engine refused a request as too large; its largest document, %(id)s, takes %(megabytes)s MB with "
        "its terms. Split it, or raise the engine's http.max_content_length.",
        id=repr(id),
        megabytes=f"{len(body) / 1e6:.0f}",
    )
