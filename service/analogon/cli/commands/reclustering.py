"""`recluster` and `settings`: choosing how a collection is modelled."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from analogon.cli.options import json_option, option_group, with_collection
from analogon.cli.output import format_count, say, show, show_json
from analogon.cli.progress import follow_job, report_and_exit

if TYPE_CHECKING:
    from analogon.collection.library import Collection

AUTO = "auto"
FEATURES_HELP = (
    "auto (the default vectors), words, composite-terms, semantic-strings, lz78 or metadata.NAME; "
    "or a weighted mixture, such as words,composite-terms=0.5,metadata.authors=0.2."
)
WEIGHTING_HELP = "auto, tfidf, zipf, k-mixture, df, mean-tfidf, variance, fusion, entropy or length."
SIMILARITY_HELP = "cosine, or scales: the weighted mean of the shares of terms in common."
CLUSTERS_HELP = "The number of clusters at the top level."
THRESHOLD_HELP = "For greedy: the similarity, up to 1, at which a document joins a centre."
KEEP_HELP = "The share of terms, up to 1, that the weighting keeps."


def _drop_unset(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


class _NumberOrAuto(click.ParamType[Any]):
    """`auto` takes back a number that the collection's settings have."""

    name = "number"

    def __init__(self, kind: click.ParamType[Any]) -> None:
        self._kind = kind

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if value == AUTO else self._kind.convert(value, param, ctx)


def _build_clustering(features: tuple[str, ...], **values: Any) -> dict[str, Any]:
    given = _drop_unset(features=",".join(features) if features else None, **values)
    return given | {name: None for name in ("clusters", "threshold", "keep") if given.get(name) == AUTO}


with_clustering = option_group(
    "clustering",
    _build_clustering,
    click.Option(["--method"], metavar="NAME", help="auto, greedy, kmeans or max-margin."),
    click.Option(["--features"], multiple=True, metavar="MIXTURE", help=FEATURES_HELP),
    click.Option(["--weighting"], metavar="NAME", help=WEIGHTING_HELP),
    click.Option(["--similarity"], metavar="NAME", help=SIMILARITY_HELP),
    click.Option(["--clusters"], type=_NumberOrAuto(click.INT), metavar="K", help=f"{CLUSTERS_HELP} Or auto."),
    click.Option(["--threshold"], type=_NumberOrAuto(click.FLOAT), help=f"{THRESHOLD_HELP} Or auto."),
    click.Option(["--keep"], type=_NumberOrAuto(click.FLOAT), metavar="SHARE", help=f"{KEEP_HELP} Or auto."),
    click.Option(["--grain"], type=float, help="Above 1 for a finer top level, below 1 for a coarser one."),
)


@click.command()
@click.option("--fresh", is_flag=True, help="Start from the documents alone, not from the last run's clusters.")
@with_clustering
@json_option
@with_collection
def recluster(collection: "Collection", fresh: bool, clustering: dict[str, Any], as_json: bool) -> None:
    """Build and publish a new clustering.

    Options hold for this run; `analogon settings` makes them last.
    """
    from analogon.pipeline import control

    options = collection.state().clustering.with_changes(**clustering)
    report_and_exit(follow_job(collection, control.recluster(collection, options, fresh=fresh)), as_json)
    say(f"Published {format_count(len(collection.view().clusters()), 'cluster')}.")


@click.command()
@click.option("--keyphrase-method", help="How the key phrases of stored documents are chosen.")
@click.option("--category-method", help="How categories are learnt.")
@with_clustering
@json_option
@with_collection
def settings(collection: "Collection", clustering: dict[str, Any], as_json: bool, **methods: str | None) -> None:
    """Show or change a collection's methods.

    A change takes effect with the next reclustering.
    """
    from analogon.operations.admin.preferences import get_preferences, set_preferences

    current = get_preferences(collection)
    chosen = replace(current, clustering=current.clustering.with_changes(**clustering), **_drop_unset(**methods))
    if chosen != current:
        set_preferences(collection, chosen)
    if as_json:
        show_json(chosen)
        return
    values = asdict(chosen)
    values |= values.pop("clustering")
    for name, value in values.items():
        show(f"{name.replace('_', '-')}: {AUTO if value is None else value}")


COMMANDS = [recluster, settings]
