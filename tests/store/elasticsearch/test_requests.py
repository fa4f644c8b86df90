"""Every kind of request, checked against the official client, whose methods are generated from Elasticsearch 9's
specification."""

import inspect
import json
import re
from functools import reduce
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from elasticsearch import Elasticsearch
from elasticsearch.dsl import aggs, field, query, types

from analogon.documents import key_of
from analogon.store.elasticsearch.aliases import Alias
from analogon.store.elasticsearch.foreign import ForeignIndex
from analogon.store.elasticsearch.index import ElasticsearchIndex
from analogon.store.elasticsearch.remapping import remap
from analogon.store.protocol import Keyword, Order, Range, Tombstone
from tests.store.elasticsearch.stand_in import COMPATIBLE, VENDOR
from tests.store.entries import asking, entry

INDEX = "/[^_/][^/]*"
ENDPOINTS = {
    "GET /": "info",
    "POST /_bulk": "bulk",
    "POST /_aliases": "indices.update_aliases",
    "POST /_search/scroll": "scroll",
    "DELETE /_search/scroll": "clear_scroll",
    f"POST {INDEX}/_search": "search",
    f"POST {INDEX}/_mget": "mget",
    f"POST {INDEX}/_refresh": "indices.refresh",
    f"PUT {INDEX}": "indices.create",
    f"DELETE {INDEX}": "indices.delete",
    f"GET {INDEX}/_mapping": "indices.get_mapping",
    f"GET {INDEX}/_alias": "indices.get_alias",
    f"GET {INDEX}/_settings/[^/]+": "indices.get_settings",
    f"GET {INDEX}/_stats/docs": "indices.stats",
    f"PUT {INDEX}/_block/write": "indices.add_block",
}


def assert_takes(function, names):
    known = set(inspect.signature(function).parameters)
    assert {name.removeprefix("_") for name in names} <= known, function


def check_query(body):
    ((kind, options),) = body.items()
    known = query.Query.get_dsl_class(kind)
    if kind in ("bool", "nested"):
        assert_takes(known.__init__, options)
        for name in options.keys() - {"path"}:
            for inner in options[name] if isinstance(options[name], list) else [options[name]]:
                check_query(inner)
    elif kind == "range":
        assert next(iter(options.values())).keys() <= {"gt", "gte", "lt", "lte"}


def check_aggregations(named):
    for body in named.values():
        (kind,) = body.keys() - {"aggs"}
        assert_takes(aggs.Agg.get_dsl_class(kind).__init__, body[kind])
        check_aggregations(body.get("aggs", {}))


def check_fields(properties):
    for options in properties.values():
        assert_takes(field.Field.get_dsl_class(options["type"]).__init__, options.keys() - {"type"})
        check_fields(options.get("properties", {}))


def check_body(body):
    check_query(body.get("query", {"match_all": {}}))
    check_aggregations(body.get("aggs", {}))
    check_fields(body.get("mappings", {}).get("properties", {}))
    for options in (next(iter(each.values())) for each in body.get("sort", ()) if isinstance(each, dict)):
        if isinstance(options, dict):
            assert_takes(types.FieldSort.__init__, options)
            assert_takes(types.NestedSortValue.__init__, options["nested"])


def use_everything(store, name):
    index, key = store.index(name), key_of("a")
    definition = index.alias.definition
    earlier = definition | {"mappings": definition["mappings"] | {"_meta": {"mapping": 0}}}
    items = [entry("a", "x y", metadata={"n": 1}), Tombstone(1, 1)]
    ElasticsearchIndex(Alias(store.connection, index.alias.name, earlier)).put(items, {})
    assert remap(index.alias)
    assert index.put([entry("a", "x y", revision=2, metadata={"n": 1})], {key: 1}) == []
    keywords = (Keyword("language", ("en",)), Keyword("metadata.n", ("1",)))
    selection = asking("x y|z", without=["w", ""], keywords=keywords, ranges=(Range("n", 0),), keys=np.array([key]))
    assert index.search(selection, 1, Order("n")).keys.tolist() == index.search(selection, 1).keys.tolist() == [key]
    assert index.select(selection).tolist() == index.changes("").keys.tolist() == list(index.get([key])) == [key]
    assert index.facets(selection, 3)["metadata.n"] == [("1", 1)]
    foreign = ForeignIndex(store.connection, index.alias.name)
    assert [len(foreign.contents(page)) for page in foreign.pages()] == [2]
    index.drop()
    assert store.records.put(name, b"1", None) and dict(store.records.scan(name))[name].value == b"1"
    store.blobs.put(name, b"1")
    assert store.blobs.get(name) == b"1"
    store.blobs.delete(name)
    assert store.check().startswith("Elasticsearch 9.0.0 at http://127.0.0.1")


def test_every_request_is_one_that_elasticsearch_9_specifies(proxied, stand_in, name):
    use_everything(proxied, name)
    client, used = Elasticsearch(stand_in.url), set()
    for request in stand_in.seen:
        url = urlsplit(request.target)
        (endpoint,) = (
            api for pattern, api in ENDPOINTS.items() if re.fullmatch(pattern, f"{request.method} {url.path}")
        )
        used.add(endpoint)
        body = json.loads(request.body) if request.body and endpoint != "bulk" else {}
        assert_takes(reduce(getattr, endpoint.split("."), client), [*parse_qs(url.query), *body])
        check_body(body)
        if request.body:
            assert (
                request.headers["content-type"] == f"{VENDOR}{'x-ndjson' if endpoint == 'bulk' else 'json'}{COMPATIBLE}"
            )
    assert used == set(ENDPOINTS.values())


@pytest.mark.parametrize(
    "body",
    [
        {"query": {"bool": {"musts": []}}},
        {"aggs": {"a": {"terms": {"fields": "x"}}}},
        {"mappings": {"properties": {"a": {"type": "keyword", "dimension": 3}}}},
    ],
)
def test_the_check_notices_what_elasticsearch_does_not_know(body):
    with pytest.raises(AssertionError):
        check_body(body)
