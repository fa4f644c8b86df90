"""`edits` and its subcommands: changes to clusters and terms that outlast reclustering."""

from typing import TYPE_CHECKING

import click

from analogon.cli.options import json_option, with_collection
from analogon.cli.output import say, show, show_json
from analogon.cli.progress import follow_job, report_and_exit

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.operations.clusters.edits import Edited

cluster_argument = click.argument("cluster_id", type=int, metavar="ID")
into_argument = click.argument("into", type=int)


@click.group(invoke_without_command=True)
@json_option
@with_collection
def edits(collection: "Collection", as_json: bool) -> None:
    """List, make or undo lasting edits to clusters and terms."""
    from analogon.operations.clusters.edits import list_edits

    context = click.get_current_context()
    if context.invoked_subcommand:
        context.meta["collection"] = collection.name
        return
    listed = list_edits(collection)
    if as_json:
        show_json(listed)
        return
    for status in listed.edits:
        show(f"{status.edit.number:>4}  {status.summary}{f'  [no effect: {status.dormant}]' if status.dormant else ''}")
    if not listed.edits:
        say("There are no edits.")


@edits.command()
@cluster_argument
@click.argument("label")
@json_option
@with_collection
def rename(collection: "Collection", cluster_id: int, label: str, as_json: bool) -> None:
    """Give a cluster a label of your own."""
    from analogon.operations.clusters.edits import rename_cluster

    _report(collection, rename_cluster(collection, cluster_id, label), as_json)


@edits.command()
@cluster_argument
@into_argument
@json_option
@with_collection
def merge(collection: "Collection", cluster_id: int, into: int, as_json: bool) -> None:
    """Make a cluster part of the cluster INTO."""
    from analogon.operations.clusters.edits import merge_clusters

    _report(collection, merge_clusters(collection, cluster_id, into), as_json)


@edits.command()
@cluster_argument
@json_option
@with_collection
def split(collection: "Collection", cluster_id: int, as_json: bool) -> None:
    """Replace a cluster with its sub-clusters."""
    from analogon.operations.clusters.edits import split_cluster

    _report(collection, split_cluster(collection, cluster_id), as_json)


@edits.command()
@cluster_argument
@json_option
@with_collection
def hide(collection: "Collection", cluster_id: int, as_json: bool) -> None:
    """Leave a cluster out of lists; its documents can still be found."""
    from analogon.operations.clusters.edits import hide_cluster

    _report(collection, hide_cluster(collection, cluster_id), as_json)


@edits.command()
@click.argument("document_id", metavar="DOCUMENT")
@into_argument
@json_option
@with_collection
def move(collection: "Collection", document_id: str, into: int, as_json: bool) -> None:
    """Move a document and its duplicates to the cluster INTO."""
    from analogon.operations.clusters.edits import move_document

    _report(collection, move_document(collection, document_id, into), as_json)


@edits.command("stop-words")
@click.argument("words", nargs=-1, required=True)
@json_option
@with_collection
def stop_words(collection: "Collection", words: tuple[str, ...], as_json: bool) -> None:
    """Keep words out of phrases, labels and vectors, and recluster."""
    from analogon.operations.clusters.edits import add_stop_words

    _report(collection, add_stop_words(collection, words), as_json)


@edits.command()
@click.argument("phrases", nargs=-1, required=True)
@json_option
@with_collection
def protect(collection: "Collection", phrases: tuple[str, ...], as_json: bool) -> None:
    """Keep "quoted phrases" whole as key phrases, and recluster."""
    from analogon.operations.clusters.edits import protect_phrases

    _report(collection, protect_phrases(collection, phrases), as_json)


@edits.command()
@click.argument("number", type=int, required=False)
@json_option
@with_collection
def undo(collection: "Collection", number: int | None, as_json: bool) -> None:
    """Take back an edit; by default the latest."""
    from analogon.operations.clusters.edits import undo_edit

    _report(collection, undo_edit(collection, number), as_json, "Undid edit")


def _report(collection: "Collection", edited: "Edited", as_json: bool, heading: str = "Edit") -> None:
    from analogon.jobs.registry import get_job

    say(f"{heading} {edited.edit.number}: {edited.summary}")
    if as_json:
        show_json(edited)
    if edited.job:
        report_and_exit(follow_job(collection, get_job(collection.store, collection.name, edited.job)))


COMMANDS = [edits]
