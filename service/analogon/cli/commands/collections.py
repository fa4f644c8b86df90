"""`collections`: listing and deleting them."""

import click

from analogon.cli.options import current_library, json_option
from analogon.cli.output import format_count, say, show, show_json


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


COMMANDS = [collections]
