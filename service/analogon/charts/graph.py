"""Discs joined by lines, laid out by forces from a fixed start, so that the picture is the same every time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from analogon.charts.svg import Item, add, add_link, new_svg, percent, serialise, text_direction, text_width, wrap_text

FONT_SIZE = 12.5
WIDEST_LABEL = 190
TOP_MARGIN, BOTTOM_MARGIN = 40, 55
SMALLEST_RADIUS, LARGEST_RADIUS = 5, 26
THICKEST_LINE = 7
GRAVITY = 0.35
"""The pull of the centre on every node, where that of an edge is 1. Without it, unlinked nodes would fly off."""


@dataclass(frozen=True, slots=True)
class Edge:
    source: int
    """A position in the list of nodes, as is `target`."""
    target: int
    weight: float
    tooltip: str


def draw_graph(nodes: Sequence[Item], edges: Sequence[Edge], width: int, height: int) -> str:
    """Two classes are meant to show only while their node is pointed at or has the focus.

    `lit` is on copies of the node's edges, and `crowded` on a label that would cover an earlier one.
    """
    svg, margin = new_svg(height), min(100, width / 6)
    positions = _lay_out(len(nodes), tuple((edge.source, edge.target) for edge in edges))
    xs = [margin + x * (width - 2 * margin) for x, _ in positions]
    ys = [TOP_MARGIN + y * (height - TOP_MARGIN - BOTTOM_MARGIN) for _, y in positions]

    largest = max((node.size for node in nodes), default=0) or 1
    growth = min(LARGEST_RADIUS, width / 25) - SMALLEST_RADIUS
    radii = [SMALLEST_RADIUS + growth * math.sqrt(node.size / largest) for node in nodes]
    heaviest = max((edge.weight for edge in edges), default=0) or 1
    lines, groups = add(svg, "g"), [add(svg, "g", class_="node") for _ in nodes]
    for edge in edges:
        thickness = 1 + (THICKEST_LINE - 1) * edge.weight / heaviest
        for near, far in ((edge.source, edge.target), (edge.target, edge.source)):
            ends = {"x1": percent(xs[near], width), "x2": percent(xs[far], width)}
            ends |= {"y1": f"{ys[near]:.1f}", "y2": f"{ys[far]:.1f}"}
            add(groups[near], "line", class_="lit", stroke_width=thickness, **ends)
            # The far disc again, or the lit line would run over it.
            add(groups[near], "circle", class_=f"lit {nodes[far].css_class}", cx=ends["x2"], cy=ys[far], r=radii[far])
        add(add(lines, "line", stroke_width=thickness, **ends), "title", edge.tooltip)

    shown: list[tuple[float, float, float]] = []
    for node, x, y, radius, group in zip(nodes, xs, ys, radii, groups, strict=True):
        link = add_link(group, node, node.label)
        add(link, "circle", cx=percent(x, width), cy=y, r=radius)
        text = "".join(wrap_text(node.label, WIDEST_LABEL, FONT_SIZE, max_lines=1))
        reach, baseline = text_width(text, FONT_SIZE) / 2, y + radius + FONT_SIZE + 2
        middle = min(max(x, reach), width - reach)
        label = add(link, "text", text, x=percent(middle, width), y=baseline, direction=text_direction(text))
        label.attrib |= {"text-anchor": "middle", "font-size": str(FONT_SIZE)}
        if any(abs(middle - x) < reach + other and abs(baseline - y) < 1.2 * FONT_SIZE for x, y, other in shown):
            label.set("class", "crowded")
        else:
            shown.append((middle, baseline, reach))
    return serialise(svg)


@lru_cache(maxsize=16)
def _lay_out(count: int, pairs: tuple[tuple[int, int], ...]) -> list[list[float]]:
    """Each node's x and y, from 0 to 1."""
    import networkx as nx

    if count < 2:
        return [[0.5, 0.5]] * count
    graph, centre = nx.empty_graph(count), count
    graph.add_edges_from(pairs)
    graph.add_edges_from(((centre, node) for node in range(count)), weight=GRAVITY)
    # A step costs the square of the count, so large graphs get fewer.
    found = nx.spring_layout(graph, iterations=max(30, min(300, 10_000 // count)), seed=0)
    points = np.array([found[node] for node in range(count)])
    positions: list[list[float]] = ((points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)).tolist()
    return positions
