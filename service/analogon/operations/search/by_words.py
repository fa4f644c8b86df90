"""Search: ranking by the store and any sentence model, then folding of copies, snippets and facets."""

from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Keys
from analogon.collection.library import Collection
from analogon.collection.predictions import categorise
from analogon.collection.query_queue import in_turn
from analogon.errors import InvalidInputError
from analogon.grouping import mark_run_starts
from analogon.model.view import View
from analogon.operations.search.by_meaning import (
    SemanticMatches,
    find_closest_passage,
    fuse_rankings,
    search_by_meaning,
)
from analogon.operations.search.filters import build_selection, select_from_view, select_keys
from analogon.operations.search.requests import SearchRequest
from analogon.searching.snippets import snippet
from analogon.store.protocol import MAX_MATCHES, Matches, Order, Selection

FIRST_WINDOW = 200
FACET_SIZE = 12
FEW_KEYS = 1000
"""Up to this many, naming the documents is quicker than running the query again."""


@dataclass(frozen=True, slots=True)
class SearchHit:
    id: str
    title: str
    score: float
    snippet: str
    """Escaped HTML, with the matches in `<mark>`."""
    language: str
    cluster: int | None
    cluster_label: str | None
    copies: int
    """Other matching documents that are folded into this one: those with the same text, or versions too if asked."""
    versions: int
    """Near-duplicates of it in the collection whose text differs."""
    duplicate_of: str | None
    """The document that stands for it and its near-duplicates, as in an export; null on that one itself."""
    page: int | None
    """The page of the snippet, where the document has pages."""
    by_meaning: bool
    """It was found by the sentence model alone, not by the query's words."""


@dataclass(frozen=True, slots=True)
class FacetValue:
    value: str | int
    """What to filter by."""
    label: str
    count: int


@dataclass(frozen=True, slots=True)
class SearchResults:
    total: int
    """The number of hits. Documents that are folded together count as one."""
    documents: int
    partial: bool
    """No document has all of the words, so these have some."""
    hits: list[SearchHit]
    facets: dict[str, list[FacetValue]]


@dataclass(frozen=True, slots=True)
class Ranking:
    """The selection as it was finally run, and its best matches, with one for each group of duplicates."""

    selection: Selection
    all_keys: Keys | None
    """The keys of all matches, or None if ranking did not need to fetch them all."""
    best: Matches
    semantic: SemanticMatches | None
    semantic_only: Keys
    """The matches that only the sentence model found."""
    fold_versions: bool


@in_turn()
def search(collection: Collection, request: SearchRequest) -> SearchResults:
    view = collection.view()
    ranking = rank(collection, view, request)
    counted = Selection(keys=ranking.all_keys) if len(ranking.semantic_only) else ranking.selection
    all_keys, facets = _count_facets(collection, view, counted, ranking.all_keys)
    total, hits = build_hits(collection, view, ranking, all_keys, request.offset)
    return SearchResults(total, len(all_keys), ranking.selection.query.partial, hits, facets)


def build_hits(
    collection: Collection, view: View, ranking: Ranking, all_keys: Keys, offset: int
) -> tuple[int, list[SearchHit]]:
    """How many hits the matches fold into, and the best ones from the offset on."""
    every = np.sort(view.representatives(all_keys, versions=ranking.fold_versions))
    keys, scores = ranking.best.keys[offset:], ranking.best.scores[offset:]
    firsts = view.representatives(keys, versions=ranking.fold_versions)
    sizes = np.searchsorted(every, firsts, side="right") - np.searchsorted(every, firsts)
    entries, hits = collection.index.get(keys.tolist()), []
    marks = describe_versions(collection, view, keys)
    for key, score, size, cluster, mark in zip(
        keys.tolist(), scores.tolist(), sizes.tolist(), find_top_clusters(view, keys), marks, strict=True
    ):
        if entry := entries.get(key):
            document = entry.document
            span = ranking.semantic and find_closest_passage(view, entry.profile, ranking.semantic.vector)
            place = max(span[0] - document.text_start, 0) if span else 0
            excerpt = snippet(document, entry.postings, ranking.selection.query, place)
            by_meaning = key in ranking.semantic_only
            facts = entry.profile.language, *cluster, max(size - 1, 0), *mark, excerpt.page, by_meaning
            hits.append(SearchHit(document.id, document.title, score, excerpt.html, *facts))
    return int(np.count_nonzero(mark_run_starts(every))), hits


def fetch_all_keys(collection: Collection, view: View, ranking: Ranking) -> Keys:
    return select_keys(collection, view, ranking.selection) if ranking.all_keys is None else ranking.all_keys


def rank(collection: Collection, view: View, request: SearchRequest) -> Ranking:
    """The best matches, up to the end of the requested page."""
    query, sort, fold_versions, count = request.q, request.sort, request.fold_versions, request.limit + request.offset
    if min(request.limit, request.offset) < 0 or count > MAX_MATCHES:
        raise InvalidInputError(
            "Paging reaches the first %(limit)s hits. Narrow the search, or export it.", limit=format(MAX_MATCHES, ",")
        )
    selection = build_selection(collection, view, query, request.filters)
    order = Order(sort.removeprefix("-"), descending=sort.startswith("-")) if sort else None
    window = min(max(FIRST_WINDOW, 2 * count), MAX_MATCHES)
    matches = collection.index.search(selection, window, order)
    if not len(matches.keys) and len(selection.query.wanted) > 1:
        partial = replace(selection, query=replace(selection.query, partial=True))
        matches = collection.index.search(partial, window, order)
        selection = partial if len(matches.keys) else selection
    if len(matches.keys) == window < MAX_MATCHES and len(_find_first_copies(view, matches, fold_versions)) < count:
        window, matches = MAX_MATCHES, collection.index.search(selection, MAX_MATCHES, order)
    all_keys = np.sort(matches.keys) if len(matches.keys) < window else None
    semantic_only = matches.keys[:0]
    if semantic := search_by_meaning(collection, view, query, selection):
        lexical = select_keys(collection, view, selection) if all_keys is None else all_keys
        semantic_only = np.setdiff1d(semantic.keys, lexical)
        all_keys = np.sort(np.append(lexical, semantic_only))
        if order:
            matches = collection.index.search(Selection(keys=all_keys), len(matches.keys) + len(semantic_only), order)
        else:
            matches = fuse_rankings(matches, semantic.keys, partial=selection.query.partial)
    firsts = _find_first_copies(view, matches, fold_versions)[:count]
    best = Matches(matches.keys[firsts], matches.scores[firsts])
    return Ranking(selection, all_keys, best, semantic, semantic_only, fold_versions)


def find_top_clusters(view: View, keys: Keys) -> list[tuple[int | None, str | None]]:
    """The id and label of each document's top-level cluster."""
    ids = view.top_clusters(keys).tolist()
    labels = {cluster: view.label(cluster) for cluster in set(ids) - {-1}}
    return [(cluster, labels[cluster]) if cluster in labels else (None, None) for cluster in ids]


def describe_versions(collection: Collection, view: View, keys: Keys) -> list[tuple[int, str | None]]:
    """Each document's `versions` and `duplicate_of`."""
    originals = view.originals(keys)
    others = np.unique(originals[originals != keys]).tolist()
    ids = {key: head.id for key, head in collection.index.heads(others).items()} if others else {}
    pairs = zip(keys.tolist(), originals.tolist(), strict=True)
    duplicate_of = [None if original == key else ids.get(original) for key, original in pairs]
    return list(zip(view.versions(keys).tolist(), duplicate_of, strict=True))


def _count_facets(
    collection: Collection, view: View, selection: Selection, keys: Keys | None
) -> tuple[Keys, dict[str, list[FacetValue]]]:
    """Return the keys of all matches, fetched unless given, and their facets with the largest counts first.

    A facet has the name of the filter that it leads to; metadata is `metadata.<name>`.
    """
    keys = select_from_view(view, selection) if keys is None else keys
    if keys is None:
        keys, stored = collection.index.survey(selection, FACET_SIZE)
    else:
        stored = collection.index.facets(Selection(keys=keys) if len(keys) <= FEW_KEYS else selection, FACET_SIZE)
    facets = {
        "cluster": [FacetValue(*counted) for counted in view.top_counts(keys)],
        "category": [FacetValue(name, name, count) for name, count in categorise(collection, view).counts(keys)],
        "language": [],
        "keyphrase": [],
    }
    for name, values in stored.items():
        facets["keyphrase" if name == "keyphrases" else name] = [FacetValue(text, text, n) for text, n in values]
    return keys, facets


def _find_first_copies(view: View, matches: Matches, fold_versions: bool) -> Keys:
    return np.sort(np.unique(view.representatives(matches.keys, versions=fold_versions), return_index=True)[1])
