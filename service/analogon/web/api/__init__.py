"""The JSON API: thin calls into the operations, whose results are the bodies."""

import re
from functools import cache

import msgspec
from flask import Blueprint, Flask, Response, request
from werkzeug.routing import BaseConverter

from analogon.web.api import searching
from analogon.web.api.calling import JSON, view_of
from analogon.web.context import API_ROOT
from analogon.web.rules import reader

ROUTES = [route for module in (searching,) for route in module.topic.routes]


class _AnyText(BaseConverter):
    """Unlike `path`, this takes a leading slash and line breaks."""

    regex = r"[\s\S]+"
    part_isolating = False


def register(app: Flask) -> None:
    app.url_map.converters["text"] = _AnyText
    blueprint = Blueprint("api", __name__, url_prefix=API_ROOT)
    for route in ROUTES:
        rule = re.sub(r"{(\w+)}", r"<\1>", route.path).replace("<id>", "<text:id>")
        blueprint.add_url_rule(rule, route.handler.__name__, view_of(route), methods=[route.method])
    app.register_blueprint(blueprint)
