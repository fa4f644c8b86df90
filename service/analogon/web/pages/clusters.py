"""The clusters: their list and treemap, one cluster, their links and trends, and what the last run changed."""

from collections.abc import Sequence
from typing import Any

from flask import redirect, render_template, request, url_for
from werkzeug import Response

from analogon.model.view import Cluster
from analogon.operations.clusters.browsing import get_cluster, list_clusters
from analogon.operations.clusters.history import history
from analogon.operations.clusters.links import as_graphml, cluster_graph
from analogon.operations.clusters.trends import trends
from analogon.web.pages.layout import hue
from analogon.web.pages.routing import PAGE_SIZE, collection, needs_documents, page_offset, section
from analogon.web.rules import reader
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
    return render_template("clusters.html", listing=listing, path=path, shown=shown, tiles=_tiles(shown, path))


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
        "cluster.html",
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
    nodes = [
        {"label": node.label, "size": node.size, "hue": hue(node.id), "url": url_for(".show", cluster_id=node.id)}
        for node in graph.clusters
    ]
    places = {node.id: place for place, node in enumerate(graph.clusters)}
    edges = [
        {"source": places[link.source], "target": places[link.target], "weight": link.weight, "phrases": link.phrases}
        for link in graph.links
    ]
    labels = {node.id: node.label for node in graph.clusters}
    return render_template("links.html", graph=graph, labels=labels, drawing={"nodes": nodes, "links": edges})


@pages.get("/links.graphml")
@reader
def graphml() -> Response:
    return download(as_graphml(cluster_graph(collection())), f"{collection().name}.graphml", "application/graphml+xml")


@pages.get("/trends")
@reader
@needs_documents
def over_time() -> str:
    return render_template("trends.html", trends=trends(collection()))


@pages.get("/changes")
@reader
@needs_documents
def changes() -> str:
    present = {cluster.id for cluster in collection().view().clusters()}
    return render_template("changes.html", history=history(collection()), present=present)


def _tiles(clusters: Sequence[Cluster], path: Sequence[Cluster]) -> list[dict[str, Any]]:
    """A tile leads down into its sub-clusters, whose outlines it shows, or else to its cluster's page."""
    return [
        {
            "label": cluster.label,
            "size": cluster.size,
            "parts": [child.size for child in cluster.children],
            "hue": hue((path or [cluster])[0].id),
            "url": url_for(".overview", within=cluster.id)
            if cluster.children
            else url_for(".show", cluster_id=cluster.id),
        }
        for cluster in clusters
    ]
