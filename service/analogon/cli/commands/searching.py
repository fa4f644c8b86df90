"""`search` and `similar`."""

import re
from typing import TYPE_CHECKING, Any

import click

from analogon.cli.options import json_option, with_collection, with_filters
from analogon.cli.output import format_count, format_heading, format_snippet, say, show, show_json

if TYPE_CHECKING:
    from analogon.collection.library import Collection

limit_option = click.option("--limit", type=click.IntRange(0), default=10, show_default=True, help="How many hits.")
fold_option = click.option("--fold-versions", is_flag=True, help="Show near-duplicates as one hit.")


# Unknown options pass through, because a query may begin with an excluded word.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("query", nargs=-1, required=True)
@limit_option
@click.option("--offset", type=click.IntRange(0), default=0, help="How many hits to skip.")
@click.option(
    "--sort", default="", metavar="[-]NAME", help="Order by this metadata's number or date; a minus reverses it."
)
@fold_option
@with_filters
@json_option
@with_collection
def search(collection: "Collection", query: tuple[str, ...], as_json: bool, **request: Any) -> None:
    """Search for any form of the words.

    "Quote" a phrase, and put a minus before a -word to exclude it.
    """
    from analogon.operations.search.by_words import search as run_search
    from analogon.operations.search.requests import SearchRequest

    if mistyped := next((word for word in query if re.fullmatch(r"--[a-z][a-z-]*(=.*)?", word)), None):
        raise click.NoSuchOption(mistyped)
    results = run_search(collection, SearchRequest(" ".join(query), **request))
    if as_json:
        show_json(results)
        return
    for hit in results.hits:
        show(format_heading(hit))
        click.echo(f"    {f'p. {hit.page}: ' if hit.page else ''}{format_snippet(hit.snippet)}")
    if results.partial and not any(hit.by_meaning for hit in results.hits):
        say("No document has all of the words; these have some of them.")
    say(f"{format_count(results.total, 'hit')}." if results.total or collection.size() else _describe_empty(collection))


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--text", default="", help="A text to find documents like.")
@click.option("--unlike", multiple=True, metavar="ID", help="A document that shows what is not wanted.")
@click.option("--query", "q", default="", metavar="WORDS", help="Only documents that this search finds.")
@limit_option
@fold_option
@with_filters
@json_option
@with_collection
def similar(collection: "Collection", ids: tuple[str, ...], text: str, as_json: bool, **request: Any) -> None:
    """Find documents like these, or like a text."""
    from analogon.operations.search.requests import SimilarRequest
    from analogon.operations.search.similar import similar as run_similar

    if not ids and not text.strip():
        raise click.UsageError("Give the id of a document, or --text.")
    results = run_similar(collection, SimilarRequest(ids, text, **request))
    if as_json:
        show_json(results)
        return
    for hit in results.hits:
        show(format_heading(hit))
        show(f"    {hit.score:.2f}, shares: {', '.join(hit.shared_terms) or 'its meaning'}")
        if hit.passages:
            show(f"    it says: {hit.passages.hit}")
            show(f"    the seed says: {hit.passages.seed}")
    if not results.hits:
        say("No document has a term in common with that." if collection.size() else _describe_empty(collection))


def _describe_empty(collection: "Collection") -> str:
    return f"The collection {collection.name!r} has no documents. Import some with `analogon index PATH`."


COMMANDS = [search, similar]
