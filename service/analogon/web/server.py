"""The Flask application, and serving it on waitress."""

import logging
import os
import socket
import threading
from contextlib import suppress
from typing import Any, NoReturn

import psutil
from flask import Flask
from waitress.server import create_server

from analogon.collection.library import Library
from analogon.errors import AnalogonError
from analogon.operations.admin.schedules import start_in_background
from analogon.operations.search.by_words import search
from analogon.operations.search.requests import SearchRequest, SimilarRequest
from analogon.operations.search.similar import similar
from analogon.settings import Settings
from analogon.web import access, api, guard, monitoring, pages
from analogon.web.access import public
from analogon.web.context import LIBRARY
from analogon.web.guard import MAX_HEADER_BYTES, MEGABYTE
from analogon.web.problems import answer_failure

THREADS = 16
CONNECTIONS = 400
"""Windows can wait on 512 sockets."""
WARM_UP_TEXTS = ("A railway line opens", "Открыта железная дорога", "鐵路開通了", "تۆمۈر يول ئېچىلدى")


def create_app(library: Library, warm: threading.Event | None = None) -> Flask:
    """`warm` is set once the server has loaded what first requests need; the health check waits a little for it."""
    app = Flask("analogon.web")
    app.extensions[LIBRARY] = library
    app.url_map.merge_slashes = False  # Document ids are often paths.
    public(app.view_functions["static"])
    app.register_error_handler(Exception, answer_failure)
    monitoring.install(app, library, warm)
    access.install(app)
    guard.install(app)
    api.register(app)
    pages.register(app)
    return app


def serve(library: Library, listener: socket.socket) -> NoReturn:
    """Until KeyboardInterrupt or SystemExit, after which requests under way get five seconds to end."""
    warm = threading.Event()
    # Waitress warns whenever a request has to wait for a thread, which is ordinary under load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with suppress(KeyboardInterrupt, SystemExit):
        server = create_server(create_app(library, warm), sockets=[listener], **_waitress_options(library.settings))
        threading.Thread(target=_start_up, args=(library, warm), name="start-up", daemon=True).start()
        start_in_background(library)
        server.run()
    _exit_at_once()


def warm_up(library: Library) -> None:
    """Load the model and every language's dictionaries by using them. An outage is left for requests to report."""
    with suppress(AnalogonError):
        collection = library.collection()
        for text in WARM_UP_TEXTS:
            search(collection, SearchRequest(text))
            similar(collection, SimilarRequest(text=text))


def _start_up(library: Library, warm: threading.Event) -> None:
    try:
        warm_up(library)
    finally:
        warm.set()


def _exit_at_once() -> NoReturn:
    """A normal exit would wait for the helper processes and then fail their jobs. After this one, the jobs resume."""
    for helper in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            helper.terminate()
    os._exit(0)


def _waitress_options(settings: Settings) -> dict[str, Any]:
    options = {
        "ident": "Analogon",
        "threads": THREADS,
        "connection_limit": CONNECTIONS,
        "asyncore_use_poll": True,
        "max_request_header_size": MAX_HEADER_BYTES,
        # A little over the application's own limits, so that those explain themselves.
        "max_request_body_size": (max(settings.max_upload_mb, settings.max_body_mb) + 100) * MEGABYTE,
        "url_prefix": settings.url_prefix,
    }
    if settings.trusted_proxy:
        options["trusted_proxy"] = settings.trusted_proxy
        options["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-host x-forwarded-proto"
    return options
