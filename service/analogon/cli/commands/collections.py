"""`collections`, `backup`, `restore` and `remap`: whole collections."""

from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from analogon.cli.options import current_library, json_option, with_collection
from analogon.cli.output import OUTPUT_PATH, STANDARD_STREAM, format_count, say, show, show_json, write

if TYPE_CHECKING:
    from analogon.collection.library import Collection


@click.group(invoke_without_command=True)
@json_option
def collections(as_json: bool) -> None:
    """List the collections, or delete one."""
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        context.invoke(list_all, as_json=as_json)


@collections.command("list")
@json_option
def list_all(as_json: bool) -> None:
    """List the collections."""
    from analogon.collection.library import list_collections

    summaries = list_collections(current_library(None))
    if as_json:
        show_json({"collections": summaries})
        return
    for summary in summaries:
        show(f"{summary.name}  {format_count(summary.documents, 'document')}")


@collections.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, yes: bool) -> None:
    """Delete a collection with all of its documents, models and edits."""
    from analogon.collection.library import delete_collection

    collection = current_library(name).collection().require()
    if not yes:
        click.confirm(
            f"Delete {collection.name!r} and its {format_count(collection.size(), 'document')}?", abort=True, err=True
        )
    delete_collection(collection)
    say(f"Deleted the collection {collection.name!r}.")


@click.command()
@click.argument("file", type=OUTPUT_PATH)
@click.option("--replace", is_flag=True, help="Overwrite the file even if it is another collection's backup.")
@with_collection
def backup(collection: "Collection", file: Path, replace: bool) -> None:
    """Save a collection with its models and edits; '-' writes to standard output."""
    from analogon.operations.admin import backup as backups

    if file == STANDARD_STREAM:
        write(file, backups.backup(collection))
    else:
        backups.backup_to(collection, file, overwrite=replace)
        say(f"Saved the collection {collection.name!r} to {file}.")


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Overwrite the collection if it exists.")
@with_collection
def restore(collection: "Collection", file: IO[bytes], replace: bool) -> None:
    """Make a collection from a backup, in either store; '-' reads standard input."""
    from analogon.operations.admin import restoring

    documents = restoring.restore(collection, file, overwrite=replace)
    say(f"Restored {format_count(documents, 'document')} as the collection {collection.name!r}.")


@click.command()
def remap() -> None:
    """Move collections on the search engine to this release's mapping, while they stay in use."""
    from analogon.operations.admin.engine import remap_collections

    for name in remap_collections(current_library(None)):
        say(f"Moved the collection {name!r}.")
    say("Every collection has the current mapping.")


COMMANDS = [collections, backup, restore, remap]
