"""Parameters that several calls share, with their limits."""

from typing import Annotated

from msgspec import Meta

DocumentId = Annotated[str, Meta(description="Percent-encoded in a path. It may hold any character, also '/'.")]
ClusterId = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Within = Annotated[
    ClusterId | None, Meta(description="A cluster's id, to look at its sub-clusters instead of the top level.")
]
