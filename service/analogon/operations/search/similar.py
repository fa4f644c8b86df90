"""Search by analogy: documents like the given ones, or like a text, each with the terms that it shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TypeVar

import numpy as np

from analogon.clustering.phrases import PhraseLists
from analogon.collection.encoders import live_encoder
from analogon.collection.library import Collection
from analogon.collection.query_queue import in_turn
from analogon.collection.spelling import spell
from analogon.documents import Document, Rejection, key_of
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus
from analogon.messages import message
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.operations.listing import describe_rejection, no_document
from analogon.operations.search.by_meaning import Passages, pair_passages
from analogon.operations.search.by_words import describe_versions, find_top_clusters
from analogon.operations.search.filters import Filters, matching_keys
from analogon.operations.search.requests import MAX_TEXT_CHARACTERS, SimilarRequest
from analogon.pipeline.stages.embedding import embeddings_of
from analogon.readers.items import Found, InputFile, ReadOptions
from analogon.readers.reading import read_files
from analogon.settings import Settings
from analogon.terms.signatures import signatures
from analogon.terms.spans import find
from analogon.vectors.features import count_words
from analogon.vectors.similarity import shared_terms

T = TypeVar("T")
MAX_SEEDS = 100
MAX_HITS = 1000
SHARED_TERMS = 8
SHARED_PHRASES = 3
PASTED = -1
"""The key of a seed that is no stored document."""


@dataclass(frozen=True, slots=True)
class SimilarHit:
    id: str
    title: str
    score: float
    shared_terms: list[str]
    language: str
    cluster: int | None
    cluster_label: str | None
    copies: int
    """Documents that are folded into this one: those with the same text, or versions too if asked."""
    versions: int
    """Near-duplicates of it whose text differs."""
    duplicate_of: str | None
    """The document that stands for it and its near-duplicates, as in an export; null on that one itself."""
    passages: Passages | None
    """With a sentence model, the passages that explain a hit that shares no language or no term with the seeds."""


@dataclass(frozen=True, slots=True)
class SimilarResults:
    hits: list[SimilarHit]


@in_turn()
def similar(collection: Collection, request: SimilarRequest) -> SimilarResults:
    """Neither the seeds nor the `unlike` documents come back."""
    ids, text, unlike, query, filters = request.ids, request.text, request.unlike, request.q, request.filters
    _check_request(ids, text, unlike, request.limit)
    view = collection.view()
    given = Document("", text)
    pasted = [analyse([given])] if text.strip() else []
    of_text = [_build_profile(collection, given, corpus) for corpus in pasted]
    among = matching_keys(collection, view, query, filters) if query or filters != Filters() else None
    liked, unliked = ({key_of(name): name for name in side} for side in (ids, unlike))
    sides = [*_load_seeds(collection, view, liked), *of_text], _load_seeds(collection, view, unliked)
    neighbours = view.similar(*sides, request.limit, among, fold_versions=request.fold_versions)

    keys = [neighbour.key for neighbour in neighbours]
    previews = collection.index.previews([*liked, *keys])
    seeds = [*(profile for _, profile in _require_all(previews, liked)), *of_text]
    others, languages = [previews[key][1] for key in keys if key in previews], {seed.language for seed in seeds}
    reasons = _explain_hits(collection, view, seeds, others, pasted)
    foreign = [other for other in others if other.language not in languages or not reasons[other.key]]
    passages = pair_passages(collection, view, seeds, given, foreign)
    found, hits = np.array(keys, np.int64), []
    marks = describe_versions(collection, view, found)
    for neighbour, cluster, mark in zip(neighbours, find_top_clusters(view, found), marks, strict=True):
        if neighbour.key in previews:
            (head, profile), score, shared = previews[neighbour.key], round(neighbour.score, 4), reasons[neighbour.key]
            facts = profile.language, *cluster, neighbour.copies, *mark, passages.get(neighbour.key)
            hits.append(SimilarHit(head.id, head.title, score, shared, *facts))
    return SimilarResults(hits)


def text_of_file(file: InputFile, settings: Settings) -> str:
    """Join the file's documents, up to the length that a pasted text may have."""
    texts, size, problem = [], 0, message("%(file)s has no text.", file=file.name)
    for item in read_files([file], ReadOptions(), settings):
        if isinstance(item, Rejection):
            problem = describe_rejection(item)
        elif isinstance(item, Found):
            texts.append(item.document.full_text.strip())
            size += len(texts[-1])
            if size >= MAX_TEXT_CHARACTERS:
                break
    if not texts:
        raise InvalidInputError(problem)
    return "\n\n".join(texts)[:MAX_TEXT_CHARACTERS]


def _load_seeds(collection: Collection, view: View, ids: Mapping[int, str]) -> list[Profile | int]:
    """A seed that the model holds is given by its key, so that only the other profiles are read from the store."""
    fitted = {key: key for key in compress(ids, view.is_fitted(list(ids)))}
    unfitted = [key for key in ids if key not in fitted]
    found: dict[int, Profile | int] = {**fitted, **(collection.index.profiles(unfitted) if unfitted else {})}
    return _require_all(found, ids)


def _require_all(found: Mapping[int, T], ids: Mapping[int, str]) -> list[T]:
    for key, document_id in ids.items():
        if key not in found:
            raise no_document(document_id)
    return [found[key] for key in ids]


def _explain_hits(
    collection: Collection, view: View, seeds: Sequence[Profile], others: Sequence[Profile], pasted: Sequence[Corpus]
) -> dict[int, list[str]]:
    """For each hit, list the key phrases that it shares with the seeds, then the heaviest other shared words."""
    shared_by_row = shared_terms(view.model.space, [one.bag for one in seeds], [one.bag for one in others])
    words = {other.key: terms for other, terms in zip(others, shared_by_row, strict=True)}
    # Both sides hold every shared word, so the shorter one is read: a seed may be a whole book.
    stored = [seed for seed in seeds if seed.key != PASTED]
    source_keys = [one.key for one in min(stored, others, key=lambda side: sum(len(one.bag.terms) for one in side))]
    spellings = spell(collection, {word for shared in words.values() for word in shared}, source_keys, pasted)
    of_seeds = {phrase.term for seed in seeds for phrase in seed.keyphrases} - spellings.keys()
    for corpus in pasted:
        # Looking for the hits' phrases in a text is far quicker than finding its own.
        held = find(corpus, np.unique(PhraseLists.of([other.keyphrases for other in others]).terms))
        of_seeds |= set(held.terms[held.sizes > 1].tolist())
    reasons = {}
    for other in others:
        phrases = [phrase.text for phrase in other.keyphrases if phrase.term in of_seeds][:SHARED_PHRASES]
        covered = {word for phrase in phrases for word in phrase.casefold().split()}
        texts = [spellings[word] for word in words[other.key] if word in spellings]
        reasons[other.key] = [*phrases, *(text for text in texts if text.casefold() not in covered)][:SHARED_TERMS]
    return reasons


def _build_profile(collection: Collection, document: Document, corpus: Corpus) -> Profile:
    vocabulary, (language,) = collection.vocabulary(as_viewed=True), corpus.languages
    (bag,) = count_words(corpus, vocabulary)
    encoder = live_encoder(collection, collection.viewed_state())
    embedding = embeddings_of([(document.full_text, language)], encoder)[0] if encoder else None
    return Profile(PASTED, 0, language, bag, signatures(corpus)[0], (), None, embedding)


def _check_request(ids: Sequence[str], text: str, unlike: Sequence[str], limit: int) -> None:
    if not ids and not text.strip():
        raise InvalidInputError("Give the id of a document, or a text, to find others like it.")
    if len(ids) + len(unlike) > MAX_SEEDS:
        raise InvalidInputError("Give at most %(limit)s documents as seeds.", limit=MAX_SEEDS)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InvalidInputError(
            "A text can have %(limit)s characters. Import a longer one first.", limit=format(MAX_TEXT_CHARACTERS, ",")
        )
    if not 0 <= limit <= MAX_HITS:
        raise InvalidInputError("The limit must be from 0 to %(limit)s.", limit=format(MAX_HITS, ","))
