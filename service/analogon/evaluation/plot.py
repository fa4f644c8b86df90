"""An evaluation as a picture: a row of bar charts for each task, and in it a chart for each measure."""

import textwrap
from pathlib import Path

from matplotlib.figure import Figure, SubFigure

from analogon.errors import InvalidInputError
from analogon.evaluation.results import Comparison, Evaluation

SUFFIXES = ".png", ".svg", ".pdf"
BEST, OTHER = "#1f5fa8", "#a9bfd9"
LOWER_IS_BETTER = "pair_error"


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InvalidInputError("A plot's file name must end in one of %(choices)s.", choices=", ".join(SUFFIXES))
    if not path.parent.is_dir():
        raise InvalidInputError(
            "There is no folder %(folder)s for the plot. Make it, or choose another.", folder=path.parent
        )


def save_plot(evaluation: Evaluation, path: Path) -> None:
    """Plot the methods that ran. At least one must have."""
    check_plot_path(path)
    comparisons = [comparison for comparison in evaluation.comparisons if comparison.measures]
    heights = [1.1 + 0.4 * len(comparison.results) for comparison in comparisons]
    width = 3.5 + 1.7 * max(len(comparison.measures) for comparison in comparisons)
    figure = Figure((width, sum(heights)), dpi=130, layout="constrained")
    rows = figure.subfigures(len(comparisons), squeeze=False, height_ratios=heights)
    for row, comparison in zip(rows[:, 0], comparisons, strict=True):
        _draw_comparison(row, comparison)
    try:
        figure.savefig(path)
    except OSError as error:
        raise InvalidInputError(
            "The plot cannot be written to %(path)s: %(reason)s.", path=path, reason=error.strerror
        ) from error


def _draw_comparison(row: SubFigure, comparison: Comparison) -> None:
    results = [result for result in comparison.results if result.scores]
    row.suptitle(f"{comparison.task.capitalize()}: {comparison.documents:,} documents", weight="bold")
    charts = row.subplots(1, len(comparison.measures), sharey=True, squeeze=False)[0]
    for chart, measure in zip(charts, comparison.measures, strict=True):
        scores = [result.scores[measure] for result in results]
        best = min(scores) if measure == LOWER_IS_BETTER else max(scores)
        bars = chart.barh(range(len(scores)), scores, color=[BEST if score == best else OTHER for score in scores])
        chart.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
        chart.set(xlim=(min(*scores, 0), 1.25), xticks=(0, 0.5, 1))
        chart.set_title(measure.replace("_", " "), fontsize=10)
        chart.spines[["top", "right"]].set_visible(False)
    names = [textwrap.fill(result.method, 45) for result in results]
    charts[0].set_yticks(range(len(results)), names, fontsize=9, parse_math=False)
    charts[0].invert_yaxis()
