"""The Flask application."""

import threading

from flask import Flask

from analogon.collection.library import Library
from analogon.web import api, guard, monitoring, pages, signing_in, visitors
from analogon.web.context import LIBRARY
from analogon.web.problems import answer_failure
from analogon.web.rules import public


def create_app(library: Library, warm: threading.Event | None = None) -> Flask:
    """`warm` is set once the server has loaded what first requests need; the health check waits a little for it."""
    app = Flask("analogon.web")
    app.extensions[LIBRARY] = library
    app.url_map.merge_slashes = False  # Document ids are often paths.
    public(app.view_functions["static"])
    app.register_error_handler(Exception, answer_failure)
    monitoring.install(app, library, warm)
    visitors.install(app)
    guard.install(app)
    app.register_blueprint(signing_in.blueprint)
    api.register(app)
    pages.register(app)
    return app
