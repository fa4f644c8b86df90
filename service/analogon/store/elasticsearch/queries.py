"""Selections, orders and facets as request bodies. Users' values go only into queries that parse nothing."""

import base64
import sys
from collections.abc import Sequence

import numpy as np

from analogon.arrays import Longs
from analogon.searching.query import Clause, Phrase
from analogon.store.elasticsearch.connection import Json
from analogon.store.elasticsearch.sources import fit_keywords
from analogon.store.encoding import render_terms
from analogon.store.keywords import (
    MAX_FACET_NAMES,
    MAX_FACET_TIES,
    METADATA,
    facet_candidates,
    facet_values,
    top_by_count,
)
from analogon.store.protocol import Facets, Keyword, Order, Range, Selection

_KEYWORD_FIELDS = ("language", "source", "keyphrases", "composite_terms", "semantic_strings")
_LIKELY_PER_SHOWN = 2
_NOTHING: Json = {"match_none": {}}

_BEGIN = "state.bytes = new byte[4096]; state.used = new int[1];"
_MAKE_ROOM = """
byte[] bytes = state.bytes; int[] used = state.used; int at = used[0]; long value;
if (at + 1024 > bytes.length) {
  byte[] more = new byte[2 * bytes.length]; System.arraycopy(bytes, 0, more, 0, at); state.bytes = more; bytes = more;
}
"""
_APPEND = " ".join(f"bytes[at++] = (byte) (value >> {shift});" for shift in range(0, 64, 8))
_END = """
byte[] all = new byte[state.used[0]]; System.arraycopy(state.bytes, 0, all, 0, all.length);
return Base64.getEncoder().encodeToString(all);
"""


def build_query(selection: Selection) -> Json:
    filters = [
        {"term": {"deleted": False}},
        *map(_keyword_filter, selection.keywords),
        *map(_range_filter, selection.ranges),
    ]
    if selection.keys is not None:
        filters.append({"terms": {"key": selection.keys.tolist()}})
    query = selection.query
    wanted = [_clause_query(clause) for clause in query.wanted]
    required = [_any_of(wanted)] if query.partial and wanted else wanted
    return {"bool": {"must": required, "filter": filters, "must_not": [_clause_query(each) for each in query.excluded]}}


def build_sort(order: Order | None) -> list[Json]:
    if order is None:
        return [{"_score": "desc"}, {"key": "asc"}]
    by_number = {
        "order": "desc" if order.descending else "asc",
        "mode": "max" if order.descending else "min",
        "missing": "_last",
        "nested": {"path": "metadata", "filter": _name_filter(order.name)},
    }
    return [{"metadata.numbers": by_number}, {"key": "asc"}]


def with_any_of(phrases: Sequence[str], query: Json) -> Json:
    return {"bool": {"filter": [query, {"terms": {"keyphrases": phrases}}]}}


def phrase_counts(phrases: Sequence[str]) -> Json:
    return {"keyphrases": {"filters": {"filters": {phrase: {"term": {"keyphrases": phrase}} for phrase in phrases}}}}


def facet_aggregations(size: int, share: float | None, *, few: bool) -> Json:
    """With a `share`, key phrases are counted only in that fraction of the matches, in the aggregation `sample`."""
    # Otherwise the engine rebuilds global ordinals after every write, which is not worth it for a few matches.
    hint = {"execution_hint": "map"} if few else {}

    def counting(field: str) -> Json:
        return {"terms": {"field": field, "size": size + MAX_FACET_TIES, **hint}}

    names = {
        "terms": {"field": "metadata.name", "size": MAX_FACET_NAMES, "order": [{"uses": "desc"}, {"_key": "asc"}]},
        "aggs": {"uses": {"value_count": {"field": "metadata.facet"}}, "values": counting("metadata.facet")},
    }
    return {
        "language": counting("language"),
        "keyphrases": _sample_phrases(size, share) if share else counting("keyphrases"),
        "metadata": {"nested": {"path": "metadata"}, "aggs": {"names": names}},
    }


def parse_facets(aggregations: Json, size: int) -> Facets:
    counted = {field: aggregations[field] for field in ("language", "keyphrases")}
    counted |= {METADATA + name["key"]: name["values"] for name in aggregations["metadata"]["names"]["buckets"]}
    return {field: top for field, terms in counted.items() if (top := _top_values(field, terms["buckets"], size))}


def _sample_phrases(size: int, share: float) -> Json:
    """Keys are hashes, so the lowest keys are a random sample."""
    commonest_in_it = {"terms": {"field": "keyphrases", "size": _LIKELY_PER_SHOWN * size}}
    return {"filter": {"range": {"key": {"lt": int(share * 2**63)}}}, "aggs": {"sample": commonest_in_it}}


def _top_values(field: str, buckets: list[Json] | Json, size: int) -> list[tuple[str, int]]:
    if isinstance(buckets, dict):
        buckets = [bucket | {"key": value} for value, bucket in buckets.items()]
    counts = [(bucket["key"], bucket["doc_count"]) for bucket in buckets if facet_values(field, [bucket["key"]])]
    return top_by_count((counts[at] for at in facet_candidates(np.array([count for _, count in counts]), size)), size)


def _clause_query(clause: Clause) -> Json:
    return _any_of([_phrase_query(phrase) for phrase in clause])


def _phrase_query(phrase: Phrase) -> Json:
    return {"term" if len(phrase) == 1 else "match_phrase": {"words": render_terms(phrase)}} if phrase else _NOTHING


def _any_of(queries: list[Json]) -> Json:
    if len(queries) > 1:
        return {"bool": {"should": queries}}
    return queries[0] if queries else _NOTHING


def _keyword_filter(keyword: Keyword) -> Json:
    values = fit_keywords(keyword.values)
    if keyword.field.startswith(METADATA):
        return _metadata_filter(keyword.field.removeprefix(METADATA), {"terms": {"metadata.values": values}})
    return {"terms": {keyword.field: values}} if keyword.field in _KEYWORD_FIELDS else _NOTHING


def _range_filter(bounds: Range) -> Json:
    # JSON has no infinity.
    largest = sys.float_info.max
    low = -largest if bounds.low is None else min(max(bounds.low, -largest), largest)
    high = largest if bounds.high is None else min(max(bounds.high, -largest), largest)
    # The engine puts -0.0 below 0.0, and adding zero removes that sign.
    return _metadata_filter(bounds.name, {"range": {"metadata.numbers": {"gte": low + 0.0, "lte": high + 0.0}}})


def _metadata_filter(name: str, condition: Json) -> Json:
    return {"nested": {"path": "metadata", "query": {"bool": {"filter": [_name_filter(name), condition]}}}}


def _name_filter(name: str) -> Json:
    return {"term": {"metadata.name": fit_keywords([name])[0]}}


def request_integers(*expressions: str) -> Json:
    """A search body that returns the value of each expression for every match, in one answer from one snapshot.

    That costs a small fraction of fetching as many hits. The values travel as bytes in Base64, which takes the engine
    half as long as writing a list of numbers.
    """
    appends = " ".join(f"value = {expression}; {_APPEND}" for expression in expressions)
    script = {
        "init_script": _BEGIN,
        "map_script": f"{_MAKE_ROOM} {appends} used[0] = at;",
        "combine_script": _END,
        "reduce_script": "return states",
    }
    return {"size": 0, "track_total_hits": False, "aggs": {"all": {"scripted_metric": script}}}


def decode_integers(reply: Json | None) -> Longs:
    shards = reply["aggregations"]["all"]["value"] if reply else []
    return np.frombuffer(b"".join(base64.b64decode(found or "") for found in shards), "<i8")
