"""A phrase across a collection: its documents, its contexts, its clusters and the phrases that go with it."""

from dataclasses import dataclass

import numpy as np

from analogon.arrays import Keys
from analogon.clustering.labels import distinctiveness
from analogon.collection.library import Collection
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.model.view import View
from analogon.operations.clusters.links import ClusterNode
from analogon.operations.listing import check_page, make_speller
from analogon.operations.search.by_words import SearchHit, build_hits, fetch_all_keys, rank
from analogon.operations.search.requests import SearchRequest
from analogon.terms.spans import phrase_hashes

RELATED_PHRASES = 20
_QUOTES = str.maketrans(dict.fromkeys('"«»“”„「」『』＂', " "))


@dataclass(frozen=True, slots=True)
class RelatedPhrase:
    text: str
    documents: int
    """How many of the phrase's documents have this as a key phrase. Duplicates count once."""


@dataclass(frozen=True, slots=True)
class PhraseReport:
    phrase: str
    documents: int
    """How many documents have the phrase, in any form."""
    total: int
    """The number of contexts over all pages: one for each distinct text."""
    contexts: list[SearchHit]
    clusters: list[ClusterNode]
    """Where it is used, most first. Here a size counts only the documents that have it."""
    related: list[RelatedPhrase]


def phrase_report(collection: Collection, phrase: str, *, limit: int = 10, offset: int = 0) -> PhraseReport:
    check_page(limit, offset)
    phrase = " ".join(phrase.translate(_QUOTES).split())
    if not any(map(str.isalnum, phrase)):
        raise InvalidInputError("Give a word or a phrase.")
    view = collection.view()
    ranking = rank(collection, view, SearchRequest(f'"{phrase}"', limit=limit, offset=offset))
    keys = fetch_all_keys(collection, view, ranking)
    total, contexts = build_hits(collection, view, ranking, keys, offset)
    clusters = [ClusterNode(*counted) for counted in view.top_counts(keys)]
    return PhraseReport(phrase, len(keys), total, contexts, clusters, _find_related(collection, view, keys, phrase))


def _find_related(collection: Collection, view: View, keys: Keys, phrase: str) -> list[RelatedPhrase]:
    rows = view.rows.find(keys)
    rows = np.flatnonzero(np.bincount(view.rows.originals[rows[rows >= 0]])).astype(np.int32)
    table = view.rows.phrases(rows)
    counts = table.counts()
    columns = np.flatnonzero(counts >= min(2, len(rows))).astype(np.int32)
    columns = columns[~np.isin(table.terms[columns], _list_own_terms(phrase))]
    scores = distinctiveness(counts[columns], len(rows), view.rows.phrase_counts(table.terms[columns]), len(view.keys))
    columns = columns[np.argsort(-scores, kind="stable")[:RELATED_PHRASES]]
    texts = make_speller(collection, view.rows.keys[rows], table)(columns)
    return [RelatedPhrase(text, int(counts[column])) for column, text in zip(columns, texts, strict=True) if text]


def _list_own_terms(phrase: str) -> list[np.uint64]:
    """The phrase and its own words always occur with it, so they are not worth listing as related."""
    corpus = analyse([Document(id="", text=phrase)])
    words = corpus.terms
    return [*words, *phrase_hashes(words, np.array([0]), len(words))] if len(words) else []
