"""`evaluate`: methods side by side, scored against a file's own labels or keywords."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analogon.cli.commands import reclustering
from analogon.cli.options import current_settings, json_option, with_reading
from analogon.cli.output import format_count, say, show, show_json

if TYPE_CHECKING:
    from analogon.evaluation.results import Comparison
    from analogon.readers.items import ReadOptions


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--label-column", metavar="NAME", help="The column with each document's subject.  [default: label]")
@click.option("--keyword-column", metavar="NAME", help="The column with its keywords.  [default: keywords]")
@click.option("--task", "tasks", multiple=True, metavar="NAME", help="clusters, similar, categories or keyphrases.")
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="NAME",
    help="A method of `recluster`, `categories learn` or `keyphrases`.  [default: all]",
)
@click.option("--features", multiple=True, metavar="MIXTURE", help=reclustering.FEATURES_HELP)
@click.option("--weighting", multiple=True, metavar="NAME", help=reclustering.WEIGHTING_HELP)
@click.option("--similarity", multiple=True, metavar="NAME", help=reclustering.SIMILARITY_HELP)
@click.option("--clusters", multiple=True, type=int, metavar="K", help=reclustering.CLUSTERS_HELP)
@click.option("--threshold", multiple=True, type=float, help=reclustering.THRESHOLD_HELP)
@click.option("--keep", multiple=True, type=float, metavar="SHARE", help=reclustering.KEEP_HELP)
@click.option("--examples", type=click.IntRange(1), default=3, show_default=True, help="Examples of each category.")
@click.option("--at", type=click.IntRange(1, 1000), default=10, show_default=True, help="Neighbours or phrases scored.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw the scores: .png, .svg or .pdf.")
@with_reading
@json_option
def evaluate(file: Path, plot: Path | None, reading: "ReadOptions", as_json: bool, **chosen: Any) -> None:
    """Score methods side by side against a file's labels or keywords.

    Nothing is kept. Repeat an option to compare its values: every combination is tried.
    """
    from analogon.documents import Rejection
    from analogon.operations.evaluate import comparison
    from analogon.readers.items import Found, Note
    from analogon.readers.reading import read

    plan = comparison.Experiment(**chosen)
    if plot:
        from analogon.evaluation.plot import check_plot_path, save_plot

        check_plot_path(plot)
    items = list(read([file], reading, current_settings(None)))
    for remark in (item for item in items if isinstance(item, Rejection | Note)):
        say(str(remark))
    evaluation = comparison.evaluate((item.document for item in items if isinstance(item, Found)), plan, say)
    if as_json:
        show_json(evaluation)
    else:
        for line in (line for one in evaluation.comparisons for line in _format_table(one)):
            show(line)
    has_scores = [bool(one.measures) for one in evaluation.comparisons]
    if plot and any(has_scores):
        save_plot(evaluation, plot)
    if not all(has_scores) or any(isinstance(item, Rejection) for item in items):
        click.get_current_context().exit(1)


def _format_table(comparison: "Comparison") -> Iterator[str]:
    scored = [result for result in comparison.results if result.scores]
    yield f"{comparison.task.capitalize()}: {format_count(comparison.documents, 'document')} scored"
    if scored:
        rows = [["method", *scored[0].scores, *scored[0].counts, "seconds"]]
        for result in scored:
            scores = (f"{score:.3f}" for score in result.scores.values())
            rows.append([result.method, *scores, *map(str, result.counts.values()), f"{result.seconds:.1f}"])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for name, *cells in rows:
            yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    yield from (f"{result.method}: {result.problem}" for result in comparison.results if result.problem)
    yield ""


COMMANDS = [evaluate]
