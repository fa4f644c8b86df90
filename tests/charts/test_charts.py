from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.charts.columns import draw_columns
from analogon.charts.graph import Edge, draw_graph
from analogon.charts.svg import Item, text_width, wrap_text
from analogon.charts.treemap import Box, draw_treemap, squarify

ODD_LABEL = '<b> & "x"'


def find(svg, tag):
    return fromstring(svg).findall(f".//{{*}}{tag}")


def items(*labels):
    return [Item(label, 10 + place, f"/at?place={place}&x=1", child_sizes=(6, 4)) for place, label in enumerate(labels)]


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=30))
def test_tiles_fill_the_box_in_proportion_and_do_not_overlap(sizes):
    tiles = list(squarify(sizes, Box(0, 0, 600, 400)))
    assert [tile.width * tile.height for tile in tiles] == pytest.approx([240_000 * s / sum(sizes) for s in sizes])
    assert all(tile.x + tile.width < 600.01 and tile.y + tile.height < 400.01 for tile in tiles)
    for one, other in combinations(tiles, 2):
        across = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
        down = min(one.y + one.height, other.y + other.height) - max(one.y, other.y)
        assert min(across, down) < 0.01


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("short", ["short"]),
        ("high-dimensional data", ["high-", "dimensional", "data"]),
        ("天文望远镜观测彗星轨道", ["天文望远镜观测彗", "星轨道"]),
        ("one two three four five six seven eight nine ten", ["one two three", "four five six", "seven eight…"]),
    ],
)
def test_labels_wrap_to_their_room(text, lines):
    assert wrap_text(text, 80, 10, max_lines=3) == lines
    assert max(text_width(line, 10) for line in lines) <= 80


def test_columns_follow_their_values_and_name_them():
    svg = draw_columns(["May", "June", "July"], [1500, 0, 3000], 600, 100, "{:,}".format)
    assert [column.get("height") for column in find(svg, "rect")] == ["50", "100"]
    assert [title.text for title in find(svg, "title")] == ["May: 1,500", "July: 3,000"]
    assert [text.text for text in find(svg, "text")] == ["0", "1,000", "2,000", "3,000", "May", "June", "July"]


@pytest.mark.parametrize("draw", [draw_treemap, lambda nodes, *size: draw_graph(nodes, [], *size)])
@pytest.mark.parametrize("labels", [[], [""], [ODD_LABEL, "باغۋەنچىلىك"], list(map(str, range(500)))])
def test_every_item_is_a_link_with_its_whole_label(draw, labels):
    shown = items(*labels)
    svg = draw(shown, 600, 400)
    links = [(link.get("href"), link.findtext("{*}title")) for link in find(svg, "a")]
    assert links == [(item.url, item.label) for item in shown]
    assert "nan" not in svg
    assert ('direction="rtl"' in svg) == (ODD_LABEL in labels)


def test_linked_nodes_lie_near_each_other():
    edges = [Edge(source, target, 1, "shared") for source, target in [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]]
    svg = draw_graph(items(*"abcdef"), edges, 600, 500)
    discs = [link.find("{*}circle") for link in find(svg, "a")]
    points = [complex(6 * float(disc.get("cx").rstrip("%")), float(disc.get("cy"))) for disc in discs]
    assert abs(points[0] - points[1]) < abs(points[0] - sum(points[3:]) / 3)
