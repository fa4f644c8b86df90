"""Selections, orders and facets as request bodies. Users' values go only into queries that parse nothing."""

import sys
from collections.abc import Sequence

import numpy as np

from analogon.searching.query import Clause, Phrase
from analogon.store.elasticsearch.aliases import Json
from analogon.store.elasticsearch.sources import fitting
from analogon.store.keywords import MAX_FACET_NAMES, MAX_FACET_TIES, METADATA, commonest, countable, facet_candidates
from analogon.store.protocol import Facets, Keyword, Order, Range, Selection
from analogon.store.tokens import render

_KEYWORD_FIELDS = ("language", "source", "keyphrases", "composite_terms", "semantic_strings")
_LIKELY_PER_SHOWN = 2
_NOTHING: Json = {"match_none": {}}


def query_of(selection: Selection) -> Json:
    filters = [{"term": {"deleted": False}}, *map(_keyword, selection.keywords), *map(_range, selection.ranges)]
    if selection.keys is not None:
        filters.append({"terms": {"key": selection.keys.tolist()}})
    query = selection.query
    wanted = [_clause(clause) for clause in query.wanted]
    required = [_any_of(wanted)] if query.partial and wanted else wanted
    return {"bool": {"must": required, "filter": filters, "must_not": [_clause(each) for each in query.excluded]}}


def sort_of(order: Order | None) -> list[Json]:
    if order is None:
        return [{"_score": "desc"}, {"key": "asc"}]
    by_number = {
        "order": "desc" if order.descending else "asc",
        "mode": "max" if order.descending else "min",
        "missing": "_last",
        "nested": {"path": "metadata", "filter": _named(order.name)},
    }
    return [{"metadata.numbers": by_number}, {"key": "asc"}]


def with_any_of(phrases: Sequence[str], query: Json) -> Json:
    return {"bool": {"filter": [query, {"terms": {"keyphrases": phrases}}]}}


def phrase_counts(phrases: Sequence[str]) -> Json:
    return {"keyphrases": {"filters": {"filters": {phrase: {"term": {"keyphrases": phrase}} for phrase in phrases}}}}


def facet_aggregations(size: int, share: float | None, *, few: bool) -> Json:
    """With a share, the likely key phrases are sought in so much of the matches, under the name `sample`."""
    # Otherwise the engine numbers all of a field's values after every write, which a few matches do not repay.
    hint = {"execution_hint": "map"} if few else {}

    def counting(field: str) -> Json:
        return {"terms": {"field": field, "size": size + MAX_FACET_TIES, **hint}}

    names = {
        "terms": {"field": "metadata.name", "size": MAX_FACET_NAMES, "order": [{"uses": "desc"}, {"_key": "asc"}]},
        "aggs": {"uses": {"value_count": {"field": "metadata.facet"}}, "values": counting("metadata.facet")},
    }
    return {
        "language": counting("language"),
        "keyphrases": _likely_phrases(size, share) if share else counting("keyphrases"),
        "metadata": {"nested": {"path": "metadata"}, "aggs": {"names": names}},
    }


def facets_from(aggregations: Json, size: int) -> Facets:
    counted = {field: aggregations[field] for field in ("language", "keyphrases")}
    counted |= {METADATA + name["key"]: name["values"] for name in aggregations["metadata"]["names"]["buckets"]}
    return {field: top for field, terms in counted.items() if (top := _top_values(field, terms["buckets"], size))}


def _likely_phrases(size: int, share: float) -> Json:
    """Keys are hashes, so the least of them are a random sample."""
    commonest_in_it = {"terms": {"field": "keyphrases", "size": _LIKELY_PER_SHOWN * size}}
    return {"filter": {"range": {"key": {"lt": int(share * 2**63)}}}, "aggs": {"sample": commonest_in_it}}


def _top_values(field: str, buckets: list[Json] | Json, size: int) -> list[tuple[str, int]]:
    if isinstance(buckets, dict):
        buckets = [bucket | {"key": value} for value, bucket in buckets.items()]
    counts = [(bucket["key"], bucket["doc_count"]) for bucket in buckets if countable(field, [bucket["key"]])]
    return commonest((counts[at] for at in facet_candidates(np.array([count for _, count in counts]), size)), size)


def _clause(clause: Clause) -> Json:
    return _any_of([_phrase(phrase) for phrase in clause])


def _phrase(phrase: Phrase) -> Json:
    return {"term" if len(phrase) == 1 else "match_phrase": {"words": render(phrase)}} if phrase else _NOTHING


def _any_of(queries: list[Json]) -> Json:
    if len(queries) > 1:
        return {"bool": {"should": queries}}
    return queries[0] if queries else _NOTHING


def _keyword(keyword: Keyword) -> Json:
    if keyword.field.startswith(METADATA):
        return _in_metadata(
            keyword.field.removeprefix(METADATA), {"terms": {"metadata.values": fitting(keyword.values)}}
        )
    return {"terms": {keyword.field: fitting(keyword.values)}} if keyword.field in _KEYWORD_FIELDS else _NOTHING


def _range(bounds: Range) -> Json:
    # JSON has no infinity.
    largest = sys.float_info.max
    low = -largest if bounds.low is None else min(max(bounds.low, -largest), largest)
    high = largest if bounds.high is None else min(max(bounds.high, -largest), largest)
    # The engine puts -0.0 below 0.0, and adding zero removes that sign.
    return _in_metadata(bounds.name, {"range": {"metadata.numbers": {"gte": low + 0.0, "lte": high + 0.0}}})


def _in_metadata(name: str, condition: Json) -> Json:
    return {"nested": {"path": "metadata", "query": {"bool": {"filter": [_named(name), condition]}}}}


def _named(name: str) -> Json:
    return {"term": {"metadata.name": fitting([name])[0]}}
