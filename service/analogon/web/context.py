"""What a request works on."""

from flask import current_app, g, request

from analogon.collection.library import Collection, Library
from analogon.errors import InvalidInputError, NotFoundError

API_ROOT = "/api/v1"
LIBRARY = "analogon.library"


def current_library() -> Library:
    library: Library = current_app.extensions[LIBRARY]
    return library


def named_collection(name: str, *, create: bool = False) -> Collection:
    """A missing collection is an error, unless it is the default one or the caller is about to make it."""
    library, g.collection_name = current_library(), name
    try:
        collection = library.collection(name)
    except InvalidInputError as error:
        if create:
            raise
        raise NotFoundError(error.message) from error
    return collection if create or collection.name == library.settings.collection.lower() else collection.require()


def is_api_call() -> bool:
    """Whether a program is asking, which wants a status and never a page or a redirect."""
    return request.path.startswith("/api/") or request.path in ("/healthz", "/readyz", "/metrics")
