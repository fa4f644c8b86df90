"""Settings for an empty store of either kind."""

from contextlib import contextmanager

from analogon.settings import Settings
from tests import services

KINDS = ["sqlite", "elasticsearch"]


@contextmanager
def settings_for(kind, folder):
    if kind == "sqlite":
        yield Settings(data=str(folder))
    else:
        url = services.engine_url()
        with services.engine_prefix(url) as prefix:
            yield Settings(data=str(folder), elasticsearch_url=url, elasticsearch_prefix=prefix)


def variables_of(settings):
    """The environment that makes a command use the same store and collection."""
    names = ("data", "collection", "elasticsearch_url", "elasticsearch_prefix")
    return {f"ANALOGON_{name.upper()}": getattr(settings, name) or "" for name in names}
