"""The store that the settings name."""

from analogon.settings import Settings
from analogon.store.protocol import Store
from analogon.store.sqlite.store import SqliteStore


def open_store(settings: Settings) -> Store:
    """Nothing is reached or made until the store is first used."""
    if not settings.elasticsearch_url:
        return SqliteStore(settings.folder)
    from analogon.store.elasticsearch.store import ElasticsearchStore

    return ElasticsearchStore(settings)
