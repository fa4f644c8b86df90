"""The templates' charts. The server cannot know a chart's width, so it lays one out for each kind of screen."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache

from flask import Flask, url_for
from markupsafe import Markup

from analogon.charts.columns import draw_columns
from analogon.charts.graph import Edge, draw_graph
from analogon.charts.svg import Item
from analogon.charts.treemap import draw_treemap
from analogon.model.view import Cluster
from analogon.operations.clusters.links import ClusterGraph
from analogon.web.pages.layout import hue
from analogon.web.pages.translation import interface_language, number, period

WIDTHS = {"phone": 320, "tablet": 600, "desktop": 1000}
"""drawings.css shows the widest that fits, and stretches it."""
SMALL_COLUMNS = (240, 72)
AXIS_ROOM = 70
"""What the axis and the card's padding take from a column chart's width."""
COLUMNS_HEIGHT, TREEMAP_HEIGHT, GRAPH_HEIGHT = 176, 490, 560
CACHED_CHARTS = 16


def install(app: Flask) -> None:
    for chart in (column_chart, cluster_treemap, link_graph):
        app.add_template_global(chart)


def column_chart(periods: Sequence[date], unit: str, values: Sequence[int], *, is_small: bool) -> Markup:
    labels = [period(start, unit) for start in periods]
    if is_small:
        return Markup(draw_columns(labels, values, *SMALL_COLUMNS, number))
    return _draw_for_screens(lambda width: draw_columns(labels, values, width - AXIS_ROOM, COLUMNS_HEIGHT, number))


def cluster_treemap(clusters: Sequence[Cluster], path: Sequence[Cluster]) -> Markup:
    """A tile leads down into its sub-clusters, or else to its cluster's page."""
    tiles = [
        Item(
            cluster.label,
            cluster.size,
            url_for(".overview", within=cluster.id) if cluster.children else url_for(".show", cluster_id=cluster.id),
            hue((path or [cluster])[0].id),
            tuple(child.size for child in cluster.children),
        )
        for cluster in clusters
    ]
    return _draw_tiles(tuple(tiles), interface_language())


# Drawing takes several times as long as the rest of the page.
@lru_cache(maxsize=CACHED_CHARTS)
def _draw_tiles(tiles: tuple[Item, ...], _language: str) -> Markup:
    """The language is part of the cache's key, as it decides how numbers are written."""
    return _draw_for_screens(lambda width: draw_treemap(tiles, width, TREEMAP_HEIGHT, number))


def link_graph(graph: ClusterGraph) -> Markup:
    nodes = [Item(one.label, one.size, url_for(".show", cluster_id=one.id), hue(one.id)) for one in graph.clusters]
    places = {cluster.id: place for place, cluster in enumerate(graph.clusters)}
    edges = [Edge(places[one.source], places[one.target], one.weight, " · ".join(one.phrases)) for one in graph.links]
    return _draw_network(tuple(nodes), tuple(edges))


@lru_cache(maxsize=CACHED_CHARTS)
def _draw_network(nodes: tuple[Item, ...], edges: tuple[Edge, ...]) -> Markup:
    return _draw_for_screens(lambda width: draw_graph(nodes, edges, width, GRAPH_HEIGHT))


def _draw_for_screens(draw: Callable[[int], str]) -> Markup:
    return Markup("".join(f'<div class="for-{screen}">{draw(width)}</div>' for screen, width in WIDTHS.items()))
