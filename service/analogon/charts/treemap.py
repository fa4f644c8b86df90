"""Tiles whose areas follow their sizes: the squarified treemap of Bruls, Huizing and van Wijk (2000), unsorted."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from analogon.charts.svg import Item, add, add_link, new_svg, percent, serialise, text_direction, wrap_text

SMALLEST_FONT, LARGEST_FONT = 11, 18
LINE_HEIGHT = 1.3
SMALL_TILE = 64


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def draw_treemap(items: Sequence[Item], width: int, height: int, format_number: Callable[[int], str] = str) -> str:
    """The first item is at the top left. Each tile shows the outlines of its children."""
    svg, whole = new_svg(height), Box(0, 0, width, height)
    for item, box in zip(items, squarify([item.size for item in items], whole), strict=True):
        count = format_number(item.size)
        link = add_link(svg, item, f"{item.label} {count}")
        add(link, "rect", class_="tile", rx=8, **_place(box, width))
        for child in squarify(item.child_sizes, box):
            add(link, "rect", class_="child", **_place(child, width))
        # An inner SVG cuts off any text that is wider than it was estimated to be.
        _add_label(add(link, "svg", **_place(box, width)), item.label, count, box)
    return serialise(svg)


def squarify(sizes: Sequence[int], box: Box) -> Iterator[Box]:
    """Fill the box strip by strip along its shorter side. A strip grows while that makes its tiles squarer."""
    sizes = [max(size, 1) for size in sizes]  # An emptied cluster must still be reachable.
    scale = box.width * box.height / (sum(sizes) or 1)
    areas, (x, y, width, height) = [size * scale for size in sizes], box
    while areas:
        side, count = min(width, height), 1
        while count < len(areas) and _worst_ratio(areas[: count + 1], side) <= _worst_ratio(areas[:count], side):
            count += 1
        strip, areas = areas[:count], areas[count:]
        depth, offset, is_column = sum(strip) / side, 0.0, width > height
        for area in strip:
            yield Box(x, y + offset, depth, area / depth) if is_column else Box(x + offset, y, area / depth, depth)
            offset += area / depth
        if is_column:
            x, width = x + depth, width - depth
        else:
            y, height = y + depth, height - depth


def _worst_ratio(areas: Sequence[float], side: float) -> float:
    depth = sum(areas) / side
    return max(max(areas) / depth**2, depth**2 / min(areas))


def _place(box: Box, width: int) -> dict[str, str]:
    across = {"x": percent(box.x, width), "width": percent(box.width, width)}
    return across | {"y": f"{box.y:.1f}", "height": f"{box.height:.1f}"}


def _add_label(tile: Element, label: str, count: str, box: Box) -> None:
    padding = 6 if min(box.width, box.height) < SMALL_TILE else 10
    font_size = max(SMALLEST_FONT, min(LARGEST_FONT, math.sqrt(box.width * box.height) / 12, box.width / 9))
    leading = font_size * LINE_HEIGHT
    rows = int((box.height - 1.5 * padding) / leading)
    if not rows or box.width < 2 * padding + font_size:
        return
    lines = wrap_text(label, box.width - 1.5 * padding, font_size, max(rows - 1, 1))
    direction = text_direction(label)
    edge, indent = ("0", padding) if direction == "ltr" else ("100%", -padding)
    group = add(tile, "g", direction=direction, font_size=font_size, transform=f"translate({indent} {padding - 4})")
    for row, line in enumerate(lines, 1):
        add(group, "text", line, class_="name", x=edge, y=row * leading)
    if rows > len(lines):
        add(group, "text", count, x=edge, y=(len(lines) + 1) * leading, font_size=min(font_size, 13))
