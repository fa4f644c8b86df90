"""The requests of search and find-similar, which the command line, the API, the pages and Python all fill."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from analogon.operations.listing import MAX_PAGE
from analogon.operations.search.filters import Filters
from analogon.store.protocol import MAX_MATCHES

MAX_QUERY_CHARACTERS = 10_000
MAX_TEXT_CHARACTERS = 3_000_000

Query = Annotated[
    str, Meta(max_length=MAX_QUERY_CHARACTERS, description='Words in any form, "quoted phrases" and -exclusions.')
]
Text = Annotated[str, Meta(max_length=MAX_TEXT_CHARACTERS)]
Limit = Annotated[int, Meta(ge=0, le=MAX_PAGE, description="How many to return.")]
Offset = Annotated[int, Meta(ge=0, le=MAX_MATCHES, description="How many to skip.")]
Sort = Annotated[str, Meta(description="A metadata name with numbers or dates; after a minus, the highest lead.")]
FoldVersions = Annotated[bool, Meta(description="Show near-duplicates as one hit. Copies of one text always are.")]


@dataclass(frozen=True, slots=True)
class SearchRequest:
    q: Query = ""
    filters: Filters = field(default_factory=Filters)
    limit: Limit = 10
    offset: Offset = 0
    sort: Sort = ""
    fold_versions: FoldVersions = False


@dataclass(frozen=True, slots=True)
class SimilarRequest:
    ids: tuple[str, ...] = ()
    text: Text = ""
    unlike: tuple[str, ...] = ()
    """Ids of documents that show what is not wanted."""
    q: Query = ""
    """Narrows the hits, as a filter does."""
    filters: Filters = field(default_factory=Filters)
    limit: Limit = 10
    fold_versions: FoldVersions = False
