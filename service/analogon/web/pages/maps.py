"""The map of documents. Its points come apart from the page."""

import msgspec
from flask import Response, abort, render_template, request

from analogon.documents import key_of
from analogon.operations.clusters.mapping import document_map, mapped_documents
from analogon.operations.search.filters import Filters, matching_keys
from analogon.web.pages.layout import hue
from analogon.web.pages.routing import collection, needs_documents, section
from analogon.web.rules import reader

pages = section("map_pages")


@pages.get("/map")
@reader
@needs_documents
def show() -> str:
    return render_template("map.html", query=request.args.get("q", "").strip(), clusters=collection().view().clusters())


@pages.get("/map/points")
@reader
def points() -> Response:
    """With a query, `lit` has the keys of the documents that match it."""
    view, query = collection().view(), request.args.get("q", "").strip()
    body = {
        "map": document_map(collection()),
        "hues": {cluster.id: hue(cluster.id) for cluster in view.clusters()},
        "lit": list(map(str, matching_keys(collection(), view, query, Filters()).tolist())) if query else None,
    }
    return Response(msgspec.json.encode(body), mimetype="application/json")


@pages.get("/map/point")
@reader
def point() -> str:
    found = mapped_documents(collection(), [request.args["key"]]).documents or abort(404)
    return render_template("parts/point.html", document=found[0], path=collection().view().path(key_of(found[0].id)))
