"""Parameters that several calls share, with their limits."""

from typing import Annotated

from msgspec import Meta

from analogon.store.protocol import MAX_MATCHES

MAX_PAGE = 1000
MAX_QUERY_CHARACTERS = 10_000

Query = Annotated[
    str, Meta(max_length=MAX_QUERY_CHARACTERS, description='Words in any form, "quoted phrases" and -exclusions.')
]
Limit = Annotated[int, Meta(ge=0, le=MAX_PAGE, description="How many to return.")]
Offset = Annotated[int, Meta(ge=0, le=MAX_MATCHES, description="How many to skip.")]
FoldVersions = Annotated[bool, Meta(description="Show near-duplicates as one hit. Copies of one text always are.")]
DocumentId = Annotated[str, Meta(description="Percent-encoded in a path. It may hold any character, also '/'.")]
ClusterId = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Within = Annotated[
    ClusterId | None, Meta(description="A cluster's id, to look at its sub-clusters instead of the top level.")
]
