"""Search, find-similar, key phrases and export."""

from dataclasses import dataclass
from typing import Annotated, Literal

from flask import Response
from msgspec import Meta

from analogon import writers
from analogon.collection.library import Collection
from analogon.documents import Document
from analogon.operations.clusters import browsing
from analogon.operations.documents import comparing
from analogon.operations.documents import keyphrases as phrases
from analogon.operations.search import by_words as searches
from analogon.operations.search import similar as analogies
from analogon.operations.search import suggestions
from analogon.operations.search.filters import Filters
from analogon.operations.search.requests import FoldVersions, Limit, Query, SearchRequest, SimilarRequest, Text
from analogon.readers.items import InputFile
from analogon.web.access import reader
from analogon.web.api.parameters import DocumentId
from analogon.web.api.routes import COLLECTION, Topic
from analogon.web.transfers import export_download

topic = Topic("Search")

Part = Annotated[int, Meta(ge=1, description="A long document is shown a part at a time.")]


@dataclass(frozen=True, slots=True)
class KeyPhrasesRequest:
    text: Text
    title: Text = ""
    method: str = "auto"
    limit: Annotated[int, Meta(ge=1, le=1000)] = 15


@dataclass(frozen=True, slots=True)
class Spelling:
    query: str | None
    """Null when there is nothing to correct."""


@topic.route("GET", f"{COLLECTION}/search", reader)
def search(collection: Collection, request: SearchRequest) -> searches.SearchResults:
    """Search, or with no query list the documents."""
    return searches.search(collection, request)


@topic.route("POST", f"{COLLECTION}/similar", reader)
def similar(collection: Collection, body: SimilarRequest) -> analogies.SimilarResults:
    """Find documents like these, or like a text."""
    return analogies.similar(collection, body)


@topic.route("POST", f"{COLLECTION}/similar-to-file", reader)
def similar_to_file(
    collection: Collection, file: InputFile, filters: Filters, limit: Limit = 10, fold_versions: FoldVersions = False
) -> analogies.SimilarResults:
    """Find documents like a file. Nothing is stored."""
    text = analogies.text_of_file(file, collection.library.settings)
    return analogies.similar(
        collection, SimilarRequest(text=text, filters=filters, limit=limit, fold_versions=fold_versions)
    )


@topic.route("GET", f"{COLLECTION}/search/clusters", reader)
def cluster_hits(collection: Collection, filters: Filters, q: Query = "") -> browsing.HitClusters:
    """Group the best 1,000 hits of a search into labelled clusters."""
    return browsing.cluster_hits(collection, q, filters)


@topic.route("GET", f"{COLLECTION}/search/suggestions", reader)
def suggest(
    collection: Collection,
    q: Annotated[str, Meta(max_length=suggestions.MAX_TYPED)] = "",
    limit: Annotated[int, Meta(ge=1, le=suggestions.MAX_SUGGESTIONS)] = 8,
) -> suggestions.Suggestions:
    """Suggest key phrases that complete what has been typed."""
    return suggestions.suggest(collection, q, limit)


@topic.route("GET", f"{COLLECTION}/search/spelling", reader)
def did_you_mean(collection: Collection, q: Query = "") -> Spelling:
    """Correct the words of a query that no document has."""
    return Spelling(suggestions.did_you_mean(collection, q))


@topic.route("GET", f"{COLLECTION}/comparison", reader)
def compare(
    collection: Collection, left: DocumentId, right: DocumentId, left_part: Part = 1, right_part: Part = 1
) -> comparing.Comparison:
    """Show two documents with their shared terms marked."""
    return comparing.compare(collection, left, right, left_part=left_part, right_part=right_part)


@topic.route("POST", f"{COLLECTION}/keyphrases", reader)
def keyphrases(collection: Collection, body: KeyPhrasesRequest) -> phrases.KeyPhrases:
    """Find the key phrases of a text, weighed against the collection. Nothing is stored."""
    document = Document("", body.text, body.title)
    return phrases.keyphrases([document], collection.vocabulary(), body.method, body.limit)


@topic.route("GET", f"{COLLECTION}/export", reader, media_types=tuple(writers.MEDIA_TYPES.values()))
def export(
    collection: Collection, filters: Filters, q: Query = "", format: Literal["jsonl", "csv", "xlsx"] = "jsonl"
) -> Response:
    """Download every document, or those of a search."""
    return export_download(collection, format, q, filters)
