"""Search, find-similar, key phrases and export."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from analogon.operations import search as searches
from analogon.operations import similar as analogies
from analogon.operations.collection import Collection
from analogon.operations.filters import Filters
from analogon.web.api.parameters import Limit, Offset, Query
from analogon.web.api.routes import COLLECTION, Topic
from analogon.web.rules import reader

topic = Topic("Search")

Sort = Annotated[str, Meta(description="A metadata name with numbers or dates; after a minus, the highest lead.")]


@dataclass(frozen=True, slots=True)
class SimilarRequest:
    ids: tuple[str, ...] = ()
    text: str = ""
    unlike: tuple[str, ...] = ()
    """Ids of documents that show what is not wanted."""
    q: Query = ""
    filters: Filters = field(default_factory=Filters)
    limit: Limit = 10


@topic.route("GET", f"{COLLECTION}/search", reader)
def search(
    collection: Collection, filters: Filters, q: Query = "", limit: Limit = 10, offset: Offset = 0, sort: Sort = ""
) -> searches.SearchResults:
    """Search, or with no query list the documents."""
    return searches.search(collection, q, filters, limit=limit, offset=offset, sort=sort)


@topic.route("POST", f"{COLLECTION}/similar", reader)
def similar(collection: Collection, body: SimilarRequest) -> analogies.SimilarResults:
    """Find documents like these, or like a text."""
    return analogies.similar(
        collection, body.ids, body.text, body.filters, unlike=body.unlike, query=body.q, limit=body.limit
    )
