"""`backup`, `restore` and `remap`."""

import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from analogon.cli.options import open_library, with_collection
from analogon.cli.output import counted, say

if TYPE_CHECKING:
    from analogon.operations.collection import Collection


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False, allow_dash=True))
@with_collection
def backup(collection: "Collection", file: Path) -> None:
    """Save a collection with its models and edits; '-' writes to standard output."""
    from analogon.operations import backup as backups

    if file == Path("-"):
        sys.stdout.buffer.writelines(backups.backup(collection))
    else:
        backups.backup_to(collection, file)
        say(f"Saved the collection {collection.name!r} to {file}.")


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Overwrite the collection if it exists.")
@with_collection
def restore(collection: "Collection", file: IO[bytes], replace: bool) -> None:
    """Make a collection from a backup, in either store; '-' reads standard input."""
    from analogon.operations import backup as backups

    documents = backups.restore(collection, file, overwrite=replace)
    say(f"Restored {counted(documents, 'document')} as the collection {collection.name!r}.")


@click.command()
def remap() -> None:
    """Move collections on the search engine to this release's mapping, while they stay in use."""
    from analogon.operations.engine import remap_collections

    for name in remap_collections(open_library(None)):
        say(f"Moved the collection {name!r}.")
    say("Every collection has the current mapping.")


COMMANDS = [backup, restore, remap]
