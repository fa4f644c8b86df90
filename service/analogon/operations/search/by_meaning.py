"""What a sentence model adds to answers: hits that have none of the words, and the passages that show why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Floats, Keys, Longs
from analogon.collection.encoders import live_encoder, load_checked_encoder
from analogon.collection.library import Collection
from analogon.documents import Document, Span
from analogon.languages.analysis import analyse
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.searching.parsing import plain_words
from analogon.searching.query import Query
from analogon.store.protocol import MAX_MATCHES, Matches, Selection
from analogon.vectors.similarity import top_indices
from analogon.vectors.space import embedding_cosines

MOST_HITS = 50
LEAST_COSINE = 0.35
SHARE_OF_BEST = 0.7
_RANK_DAMPING = 5
_PARTIAL_WEIGHT = 0.5


@dataclass(frozen=True, slots=True)
class SemanticMatches:
    """A query's embedding, and the documents nearest to it, best first."""

    vector: Floats
    keys: Keys


@dataclass(frozen=True, slots=True)
class Passages:
    """The passages of a seed and a hit that are closest in meaning."""

    seed: str
    hit: str


def search_by_meaning(collection: Collection, view: View, query: str, selection: Selection) -> SemanticMatches | None:
    """Filters and exclusions apply. A quotation, or a number alone, asks for an exact match, so it gives None."""
    info, alignment = live_encoder(collection, collection.viewed_state()), view.model.space.alignment
    if not (info and alignment and info.id == view.model.encoder and (words := plain_words(query))):
        return None
    (language,) = analyse([Document("", words)]).languages
    if not (info.knows(language) and any(map(str.isalpha, words))):
        return None
    (vector,) = alignment.align(load_checked_encoder(info).encode_query(words)[None], language)
    cosines = embedding_cosines(view.rows.blocks, vector)[0]
    rows = top_indices(cosines * (view.rows.live & (cosines >= LEAST_COSINE)), MAX_MATCHES)
    narrowed = replace(selection, query=Query(excluded=selection.query.excluded), keys=None)
    if selection.keys is not None:
        rows = rows[np.isin(view.rows.keys[rows], selection.keys)]
    if len(rows) and narrowed != Selection():
        passed = collection.index.select(replace(narrowed, keys=np.sort(view.rows.keys[rows])))
        rows = rows[np.isin(view.rows.keys[rows], passed)]
    rows = rows[cosines[rows] >= SHARE_OF_BEST * cosines[rows].max(initial=0)]
    groups = view.rows.groups[rows]
    best = groups[np.sort(np.unique(groups, return_index=True)[1])[:MOST_HITS]]
    return SemanticMatches(vector, view.rows.keys[rows[np.isin(groups, best)]]) if len(rows) else None


def fuse_rankings(lexical: Matches, semantic: Keys, *, partial: bool) -> Matches:
    """Reciprocal rank fusion (Cormack, Clarke and Büttcher 2009). Matches of only some words count half."""
    weight = _PARTIAL_WEIGHT if partial else 1
    shares = np.append(weight * _reciprocal_ranks(len(lexical.keys)), _reciprocal_ranks(len(semantic)))
    keys, firsts, places = np.unique(np.append(lexical.keys, semantic), return_index=True, return_inverse=True)
    scores = np.bincount(places, shares)
    order = np.lexsort((firsts, -scores))
    return Matches(keys[order], scores[order].astype(np.float32))


def find_closest_passage(view: View, profile: Profile, vector: Floats) -> Span | None:
    spans, vectors = _passage_vectors(view, profile)
    return _span_at(spans, int((vectors @ vector).argmax())) if len(spans) else None


def pair_passages(
    collection: Collection, view: View, seeds: Sequence[Profile], pasted: Document, hits: Sequence[Profile]
) -> dict[int, Passages]:
    """The result is keyed by hit. A seed that is not stored is the pasted document."""
    pairs, ours = {}, [(seed.key, *_passage_vectors(view, seed)) for seed in seeds]
    for hit in hits:
        spans, vectors = _passage_vectors(view, hit)
        tables = [(key, own, theirs @ vectors.T) for key, own, theirs in ours if len(own) and len(spans)]
        if tables:
            key, own, table = max(tables, key=lambda found: float(found[2].max()))
            row, column = divmod(int(table.argmax()), len(spans))
            pairs[hit.key] = key, _span_at(own, row), _span_at(spans, column)
    if not pairs:
        return {}
    stored = collection.index.documents([*pairs, *{key for key, _, _ in pairs.values()}])
    return {
        hit: Passages(_cut_text(stored.get(seed, pasted), own), _cut_text(stored[hit], theirs))
        for hit, (seed, own, theirs) in pairs.items()
        if hit in stored
    }


def _passage_vectors(view: View, profile: Profile) -> tuple[Longs, Floats]:
    embedding, alignment = profile.embedding_by(view.model.encoder), view.model.space.alignment
    if not (embedding and alignment and len(embedding.spans)):
        return np.empty((0, 2), np.int64), np.empty((0, 0), np.float32)
    return embedding.spans.astype(np.int64), alignment.align(embedding.passages, profile.language)


def _span_at(spans: Longs, row: int) -> Span:
    return int(spans[row, 0]), int(spans[row, 1])


def _cut_text(document: Document, span: Span) -> str:
    return " ".join(document.full_text[slice(*span)].split())


def _reciprocal_ranks(count: int) -> Floats:
    return np.asarray(_RANK_DAMPING / (_RANK_DAMPING + np.arange(count)), np.float32)
