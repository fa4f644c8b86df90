"""The clusters: their treemap, one cluster, their links and trends, the last run's changes, and the map."""

import msgspec
from flask import abort, redirect, render_template, request, url_for
from werkzeug import Response

from analogon.documents import key_of
from analogon.operations.clusters.browsing import get_cluster, list_clusters
from analogon.operations.clusters.history import history
from analogon.operations.clusters.links import as_graphml, cluster_graph
from analogon.operations.clusters.mapping import document_map, mapped_documents
from analogon.operations.clusters.trends import trends
from analogon.operations.search.filters import Filters, matching_keys
from analogon.web.access import reader
from analogon.web.pages.layout import hue
from analogon.web.pages.routing import PAGE_SIZE, collection, needs_documents, page_offset, section
from analogon.web.transfers import download

pages = section("cluster_pages")


@pages.get("/clusters")
@reader
@needs_documents
def overview() -> str:
    """The treemap shows the top level, or the sub-clusters of `within`."""
    listing, within = list_clusters(collection()), request.args.get("within", type=int)
    path = [] if within is None else [*collection().view().ancestors(within), collection().view().cluster(within)]
    shown = list(path[-1].children or path[-1:]) if path else listing.clusters
    return render_template("clusters/overview.html", listing=listing, path=path, shown=shown)


@pages.get("/clusters/<int:cluster_id>")
@reader
def show(cluster_id: int) -> str | Response:
    cluster = get_cluster(collection(), cluster_id, limit=PAGE_SIZE, offset=page_offset())
    if cluster.id != cluster_id:
        return redirect(url_for(".show", cluster_id=cluster.id))
    parent = cluster.ancestors[-1].id if cluster.ancestors else None
    graph = cluster_graph(collection(), parent)
    siblings = {node.id: node for node in graph.clusters if node.id != cluster.id}
    related = [
        (siblings[link.target if link.source == cluster.id else link.source], link.phrases)
        for link in graph.links
        if cluster.id in (link.source, link.target)
    ]
    return render_template(
        "clusters/cluster.html",
        cluster=cluster,
        top=cluster.ancestors[0].id if cluster.ancestors else cluster.id,
        siblings=list(siblings.values()),
        clusters=collection().view().clusters(),
        related=related,
        trends=trends(collection(), cluster.id),
    )


@pages.get("/links")
@reader
@needs_documents
def links() -> str:
    graph = cluster_graph(collection())
    labels = {node.id: node.label for node in graph.clusters}
    return render_template("clusters/links.html", graph=graph, labels=labels)


@pages.get("/links.graphml")
@reader
def graphml() -> Response:
    return download(as_graphml(cluster_graph(collection())), f"{collection().name}.graphml", "application/graphml+xml")


@pages.get("/trends")
@reader
@needs_documents
def over_time() -> str:
    return render_template("clusters/trends.html", trends=trends(collection()))


@pages.get("/changes")
@reader
@needs_documents
def changes() -> str:
    present = {cluster.id for cluster in collection().view().clusters()}
    return render_template("clusters/changes.html", history=history(collection()), present=present)


@pages.get("/map")
@reader
@needs_documents
def show_map() -> str:
    return render_template(
        "clusters/map.html", query=request.args.get("q", "").strip(), clusters=collection().view().clusters()
    )


@pages.get("/map/points")
@reader
def map_points() -> Response:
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
def map_point() -> str:
    found = mapped_documents(collection(), [request.args["key"]]).documents or abort(404)
    return render_template("parts/point.html", document=found[0], path=collection().view().path(key_of(found[0].id)))
