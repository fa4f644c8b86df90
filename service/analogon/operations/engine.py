"""Work that only a store on Elasticsearch or OpenSearch has."""

from collections.abc import Iterator

from analogon.errors import InvalidInputError
from analogon.operations.library import Library
from analogon.store.elasticsearch.remapping import remap
from analogon.store.elasticsearch.store import ElasticsearchStore


def engine_store(library: Library, purpose: str) -> ElasticsearchStore:
    if not isinstance(library.store, ElasticsearchStore):
        raise InvalidInputError(
            "%(purpose)s works on a search engine. Name it in ANALOGON_ELASTICSEARCH_URL.", purpose=purpose
        )
    return library.store


def remap_collections(library: Library) -> Iterator[str]:
    """Move each collection that has an older mapping to this release's, and yield its name."""
    store = engine_store(library, "`analogon remap`")
    return (name for name in library.names() if remap(store.index(name).alias))
