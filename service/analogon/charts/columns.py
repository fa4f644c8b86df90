"""A column for each period."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from analogon.charts.svg import add, new_svg, percent, serialise, text_width

FONT_SIZE = 12
WIDEST_STEP = 90
GAP_SHARE = 0.18
GRID_SPACING = 30
"""The least distance between grid lines."""


def draw_columns(
    labels: Sequence[str], values: Sequence[int], width: int, height: int, format_number: Callable[[int], str] = str
) -> str:
    """The size is that of the plot. The axes' labels lie outside it, so leave room to its left and below it."""
    svg, largest = new_svg(height), max(values, default=0) or 1
    svg.set("overflow", "visible")
    for tick in range(0, largest + 1, _tick_step(largest * GRID_SPACING / height)):
        y = height * (1 - tick / largest)
        add(svg, "line", x2="100%", y1=y, y2=y)
        add(svg, "text", format_number(tick), x=-4, y=y + FONT_SIZE / 3, text_anchor="end")

    step = min(width / max(len(values), 1), WIDEST_STEP)
    label_width = max((text_width(label, FONT_SIZE) for label in labels), default=0) + FONT_SIZE
    for place, (label, value) in enumerate(zip(labels, values, strict=True)):
        middle, length = (place + 0.5) * step, height * value / largest
        if place % math.ceil(label_width / step) == 0 and middle + label_width / 2 < width + FONT_SIZE:
            add(svg, "text", label, x=percent(middle, width), y=height + 1.5 * FONT_SIZE, text_anchor="middle")
        if value:
            left, breadth = percent((place + GAP_SHARE / 2) * step, width), percent((1 - GAP_SHARE) * step, width)
            column = add(svg, "rect", x=left, y=height - length, width=breadth, height=length, rx=1.5)
            add(column, "title", f"{label}: {format_number(value)}")
    return serialise(svg)


def _tick_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is large enough."""
    steps: Iterator[int] = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)
