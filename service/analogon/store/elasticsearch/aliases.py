"""An index behind an alias: made by the first write, and empty to readers until then."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib.resources import files
from typing import Any, TypeVar

from analogon.chunks import chunks
from analogon.messages import message
from analogon.store.elasticsearch.connection import INDEX_MISSING, Connection, Json, RefusedError, path
from analogon.store.protocol import FORMAT_VERSION, refuse_newer

T = TypeVar("T")

_IDS_AT_ONCE = 500
_PAGE = 1000


def load_definition(kind: str) -> Json:
    definition: Json = json.loads(files("analogon_mappings").joinpath(f"{kind}.json").read_text("utf-8"))
    definition["mappings"]["_meta"]["format"] = FORMAT_VERSION
    return definition


def own_alias(index: str) -> str:
    """An alias that never moves. Writes use it, since one to the plain name would recreate a removed index."""
    return f"{index}.own"


def starting_with(prefix: str) -> Json:
    return {"prefix": {"name": prefix}} if prefix else {"match_all": {}}


@contextmanager
def ignore_missing_index() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        if error.kind != INDEX_MISSING:
            raise


class Alias:
    def __init__(self, connection: Connection, name: str, definition: Json) -> None:
        self.connection = connection
        self.name = name
        self.definition = definition
        self._checked = False

    @property
    def newest_index(self) -> str:
        """The index that has this release's mapping."""
        return f"{self.name}.v{self.definition['mappings']['_meta']['mapping']}"

    def versions(self) -> dict[str, int]:
        """The index behind the alias, if there is one, with the version of its mapping."""
        found = {}
        with ignore_missing_index():
            for index, body in self.connection.call("GET", path(self.name, "_mapping")).items():
                meta = body["mappings"].get("_meta", {})
                refuse_newer(meta.get("format", FORMAT_VERSION), message("The index %(index)s", index=index))
                if meta.get("format", FORMAT_VERSION) < FORMAT_VERSION:
                    # From now on an older release refuses the index, whose documents it would misread.
                    self.connection.call("PUT", path(index, "_mapping"), {"_meta": meta | {"format": FORMAT_VERSION}})
                found[index] = meta.get("mapping", 0)
        return found

    def check(self) -> None:
        """Refuse a newer format, asking only until the index has been seen once."""
        self._checked = self._checked or bool(self.versions())

    def create_index(self, index: str) -> None:
        """Create the index if it is missing. The main alias stays where it is."""
        body: Json = self.definition | {"aliases": {own_alias(index): {}}}
        try:
            self.connection.call("PUT", path(index), body)
        except RefusedError as error:
            if error.kind != "resource_already_exists_exception":
                raise

    def point_to(self, index: str, *displaced: str) -> None:
        """One call moves the alias and removes the displaced indices."""
        add = {"add": {"index": index, "alias": self.name, "is_write_index": True}}
        removals = [{"remove_index": {"index": old}} for old in displaced]
        self.connection.call("POST", "/_aliases", {"actions": [add, *removals]})

    def create(self) -> None:
        if not self.versions():
            self.create_index(self.newest_index)
            self.point_to(self.newest_index)

    def remove(self) -> None:
        """Delete every index of this name, unfinished ones too. Elasticsearch refuses to delete by wildcard."""
        self.check()
        self._remove(list(self.connection.call("GET", path(f"{self.name}.v*", "_alias"))))

    def remove_unfinished(self) -> None:
        """Delete the indices that an interrupted `replace` left behind."""
        found = self.connection.call("GET", path(f"{self.name}.v*-*", "_alias"))
        self._remove([index for index, body in found.items() if self.name not in body["aliases"]])

    def refresh(self) -> None:
        with ignore_missing_index():
            self.connection.refresh(self.name)

    def fetch(self, ids: Sequence[str], *fields: str) -> list[Json]:
        """The documents that exist, as last written even if no refresh has shown them to searches yet.

        With no fields they come whole, which spares the engine parsing them.
        """
        self.check()
        found, chosen = [], {"_source_includes": ",".join(fields)} if fields else {}
        for chunk in chunks(ids, _IDS_AT_ONCE):
            request = partial(self.connection.fetch_documents, self.name, {"ids": chunk}, **chosen)
            found += _read_if_present(request) or []
        return found

    def search(self, body: Json, **parameters: str) -> Json | None:
        self.check()
        return _read_if_present(partial(self.connection.search, self.name, body, **parameters))

    def scan(self, query: Json, unique_field: str, **options: Any) -> Iterator[Json]:
        """Every hit, in order of a field that no two documents share."""
        body = {"query": query, "sort": [unique_field], "size": _PAGE, "track_total_hits": False, **options}
        while reply := self.search(body):
            hits = reply["hits"]["hits"]
            yield from hits
            if len(hits) < body["size"]:
                return
            body["search_after"] = hits[-1]["sort"]

    def _remove(self, indices: Sequence[str]) -> None:
        for index in indices:
            with ignore_missing_index():
                self.connection.call("DELETE", path(index))


def _read_if_present(request: Callable[[], T]) -> T | None:
    """None when there is no index. A first refusal may only mean that the alias moved under the request."""
    with suppress(RefusedError):
        return request()
    with ignore_missing_index():
        return request()
    return None
