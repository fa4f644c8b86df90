"""`recluster` and `settings`: choosing how a collection is modelled."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from analogon.cli.options import json_option, option_group, with_collection
from analogon.cli.output import counted, say, show, show_json
from analogon.cli.progress import conclude, follow

if TYPE_CHECKING:
    from analogon.operations.collection import Collection


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, ())}


with_clustering = option_group(
    "clustering",
    _given,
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
    from analogon.operations import jobs

    options = replace(collection.state().clustering, **clustering)
    conclude(follow(collection, jobs.recluster(collection, options, fresh=fresh)), as_json)
    say(f"Published {counted(len(collection.view().clusters()), 'cluster')}.")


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
    from analogon.operations.preferences import get_preferences, set_preferences

    current = get_preferences(collection)
    chosen = replace(current, clustering=replace(current.clustering, **clustering), **_given(**methods))
    if chosen != current:
        set_preferences(collection, chosen)
    if as_json:
        show_json(chosen)
        return
    values = asdict(chosen)
    values |= values.pop("clustering")
    for name, value in values.items():
        show(f"{name.replace('_', '-')}: {'unset' if value is None else value}")


COMMANDS = [recluster, settings]
