"""`keyphrases`: the key phrases of a file that is not stored."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.cli.options import current_library, json_option, with_reading
from analogon.cli.output import say, show, show_json

if TYPE_CHECKING:
    from analogon.readers.items import ReadOptions


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--method",
    default="auto",
    show_default=True,
    help="auto, composite-terms, words, semantic-strings, graph, textrank or tfidf.",
)
@click.option("--limit", type=click.IntRange(1), default=15, show_default=True, help="How many phrases.")
@click.option("--collection", metavar="NAME", help="Weigh the phrases by how common they are in this collection.")
@with_reading
@json_option
def keyphrases(
    file: Path, method: str, limit: int, collection: str | None, reading: "ReadOptions", as_json: bool
) -> None:
    """Show the key phrases of a file, without storing it."""
    from analogon.documents import Rejection
    from analogon.operations.documents.keyphrases import keyphrases as find_keyphrases
    from analogon.readers.items import Found
    from analogon.readers.listing import list_files, standard_input
    from analogon.readers.reading import read_files
    from analogon.settings import load_settings

    collection = collection or click.get_current_context().meta.get("collection")
    vocabulary = current_library(collection).collection().require().vocabulary() if collection else None
    with ExitStack() as stack:
        piped = [stack.enter_context(standard_input(sys.stdin.buffer))] if file == Path("-") else None
        items = list(read_files(piped or list_files([file], reading), reading, load_settings()))
    rejections = [item for item in items if isinstance(item, Rejection)]
    for rejection in rejections:
        say(str(rejection))
    result = find_keyphrases([item.document for item in items if isinstance(item, Found)], vocabulary, method, limit)
    if as_json:
        show_json(result)
    else:
        for phrase in result.keyphrases:
            show(f"{phrase.score:9.3f} {phrase.count:6}  {phrase.text}")
    if rejections:
        click.get_current_context().exit(1)


COMMANDS = [keyphrases]
