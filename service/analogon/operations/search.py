"""Search: ranking by the store and any sentence model, then folding of duplicates, snippets and facets."""

from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Keys
from analogon.errors import InvalidInputError
from analogon.model.view import View
from analogon.operations.collection import Collection
from analogon.operations.crossing import Meant, closest_passage, fused, meant_by
from analogon.operations.facets import FacetValue, surveyed
from analogon.operations.filters import Filters, selected_keys, selection_of
from analogon.operations.turns import in_turn
from analogon.searching.snippets import snippet
from analogon.store.protocol import MAX_MATCHES, Matches, Order, Selection
from analogon.terms.grouping import heads

FIRST_WINDOW = 200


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
    """Other matching documents that are near-duplicates of this one, and are folded into it."""
    page: int | None
    """The page of the snippet, where the document has pages."""
    by_meaning: bool
    """It was found by the sentence model alone, not by the query's words."""


@dataclass(frozen=True, slots=True)
class SearchResults:
    total: int
    """Of hits; a group of near-duplicates is one."""
    documents: int
    partial: bool
    """No document has all of the words, so these have some."""
    hits: list[SearchHit]
    facets: dict[str, list[FacetValue]]


@dataclass(frozen=True, slots=True)
class Ranking:
    """The selection as it was finally run, and its best matches, one of each group of duplicates."""

    selection: Selection
    all_keys: Keys | None
    """Of every match, where ranking has found that out."""
    best: Matches
    meant: Meant | None
    unworded: Keys
    """Those of `all_keys` that are there by their meaning alone."""


@in_turn()
def search(
    collection: Collection,
    query: str = "",
    filters: Filters | None = None,
    *,
    limit: int = 10,
    offset: int = 0,
    sort: str | None = None,
) -> SearchResults:
    """`sort` is a metadata name, after a minus for the highest first; without it the best matches lead."""
    view = collection.view()
    ranking = rank(collection, view, query, filters or Filters(), checked_reach(limit, offset), sort)
    counted = Selection(keys=ranking.all_keys) if len(ranking.unworded) else ranking.selection
    all_keys, facets = surveyed(collection, view, counted, ranking.all_keys)
    total, hits = folded_hits(collection, view, ranking, all_keys, offset)
    return SearchResults(total, len(all_keys), ranking.selection.query.partial, hits, facets)


def checked_reach(limit: int, offset: int) -> int:
    if min(limit, offset) < 0 or limit + offset > MAX_MATCHES:
        raise InvalidInputError(f"Paging reaches the first {MAX_MATCHES:,} hits. Narrow the search, or export it.")
    return limit + offset


def folded_hits(
    collection: Collection, view: View, ranking: Ranking, all_keys: Keys, offset: int
) -> tuple[int, list[SearchHit]]:
    """How many groups of duplicates the matches make, and the best ones from the offset on."""
    every = np.sort(view.originals(all_keys))
    keys, scores = ranking.best.keys[offset:], ranking.best.scores[offset:]
    originals = view.originals(keys)
    sizes = np.searchsorted(every, originals, side="right") - np.searchsorted(every, originals)
    entries, hits = collection.index.get(keys.tolist()), []
    for key, score, size, cluster in zip(
        keys.tolist(), scores.tolist(), sizes.tolist(), clusters_of(view, keys), strict=True
    ):
        if entry := entries.get(key):
            document = entry.document
            span = ranking.meant and closest_passage(view, entry.profile, ranking.meant.vector)
            place = max(span[0] - document.text_start, 0) if span else 0
            excerpt = snippet(document, entry.postings, ranking.selection.query, place)
            facts = entry.profile.language, *cluster, max(size - 1, 0), excerpt.page, key in ranking.unworded
            hits.append(SearchHit(document.id, document.title, score, excerpt.html, *facts))
    return int(np.count_nonzero(heads(every))), hits


def matched_keys(collection: Collection, view: View, ranking: Ranking) -> Keys:
    return selected_keys(collection, view, ranking.selection) if ranking.all_keys is None else ranking.all_keys


def rank(
    collection: Collection, view: View, query: str, filters: Filters, count: int, sort: str | None = None
) -> Ranking:
    selection = selection_of(collection, view, query, filters)
    order = Order(sort.removeprefix("-"), descending=sort.startswith("-")) if sort else None
    window = min(max(FIRST_WINDOW, 2 * count), MAX_MATCHES)
    matches = collection.index.search(selection, window, order)
    if not len(matches.keys) and len(selection.query.wanted) > 1:
        partial = replace(selection, query=replace(selection.query, partial=True))
        matches = collection.index.search(partial, window, order)
        selection = partial if len(matches.keys) else selection
    if len(matches.keys) == window < MAX_MATCHES and len(_firsts(view, matches)) < count:
        window, matches = MAX_MATCHES, collection.index.search(selection, MAX_MATCHES, order)
    all_keys = np.sort(matches.keys) if len(matches.keys) < window else None
    unworded = matches.keys[:0]
    if meant := meant_by(collection, view, query, selection):
        worded = selected_keys(collection, view, selection) if all_keys is None else all_keys
        unworded = np.setdiff1d(meant.keys, worded)
        all_keys = np.sort(np.append(worded, unworded))
        if order:
            matches = collection.index.search(Selection(keys=all_keys), len(matches.keys) + len(unworded), order)
        else:
            matches = fused(matches, meant.keys, partial=selection.query.partial)
    firsts = _firsts(view, matches)[:count]
    best = Matches(matches.keys[firsts], matches.scores[firsts])
    return Ranking(selection, all_keys, best, meant, unworded)


def clusters_of(view: View, keys: Keys) -> list[tuple[int | None, str | None]]:
    """The id and label of each document's top-level cluster."""
    ids = view.top_clusters(keys).tolist()
    labels = {cluster: view.label(cluster) for cluster in set(ids) - {-1}}
    return [(cluster, labels[cluster]) if cluster in labels else (None, None) for cluster in ids]


def _firsts(view: View, matches: Matches) -> Keys:
    return np.sort(np.unique(view.originals(matches.keys), return_index=True)[1])
