"""The JSON API: thin calls into the operations, whose results are the bodies."""

import re
from functools import cache
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, request
from werkzeug.routing import BaseConverter

from analogon.web.access import reader, sign_in_is_on
from analogon.web.api import accounts, categories, clusters, collections, documents, edits, jobs, searching
from analogon.web.api.openapi import describe
from analogon.web.api.routes import JSON, make_view
from analogon.web.context import API_ROOT

_MODULES = (collections, documents, searching, clusters, edits, categories, jobs, accounts)
ROUTES = [route for module in _MODULES for route in module.topic.routes]


class _AnyText(BaseConverter):
    """For document ids and category names. Unlike `path`, it takes a leading slash and line breaks."""

    regex = r"[\s\S]+"
    part_isolating = False


def register(app: Flask) -> None:
    app.url_map.converters["text"] = _AnyText
    blueprint = Blueprint("api", __name__, url_prefix=API_ROOT)
    for route in ROUTES:
        rule = re.sub(r"{(\w+)}", r"<\1>", re.sub(r"{(id|category)}", r"<text:\1>", route.path))
        blueprint.add_url_rule(rule, route.handler.__name__, make_view(route), methods=[route.method])
    blueprint.add_url_rule("/openapi.json", "openapi", _openapi)
    app.register_blueprint(blueprint)


@reader
def _openapi() -> Response:
    here = {"servers": [{"url": request.script_root or "/"}], "security": [{"token": []} if sign_in_is_on() else {}]}
    return Response(msgspec.json.encode(_description() | here), mimetype=JSON)


@cache
def _description() -> dict[str, Any]:
    return describe(ROUTES)
