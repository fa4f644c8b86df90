"""Work that only a store on Elasticsearch or OpenSearch has."""

from collections.abc import Iterator

from analogon.collection.library import Library
from analogon.operations.ingest.from_index import require_engine
from analogon.store.elasticsearch.remapping import remap


def remap_collections(library: Library) -> Iterator[str]:
    """Move each collection that has an older mapping to this release's, and yield its name."""
    store = require_engine(library, "`analogon remap`")
    return (name for name in library.names() if remap(store.index(name).alias))
