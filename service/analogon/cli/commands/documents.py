"""`show`, `export`, `delete` and `keyphrases`: single documents, and exports of many."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.cli import output
from analogon.cli.options import current_library, json_option, with_collection, with_filters, with_reading

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.operations.search.filters import Filters
    from analogon.readers.items import ReadOptions


@click.command()
@click.argument("document_id", metavar="ID")
@json_option
@with_collection
def show(collection: "Collection", document_id: str, as_json: bool) -> None:
    """Show a document with its key phrases, summary and cluster."""
    from analogon.operations.documents.stored import get_document

    record = get_document(collection, document_id)
    if as_json:
        output.show_json(record)
        return
    facts = {
        "title": record.title,
        "language": record.language,
        "cluster": record.cluster_label,
        "category": record.category,
        "duplicate of": record.duplicate_of,
        "key phrases": ", ".join(record.keyphrases),
        "summary": record.summary,
    }
    for name, value in (*facts.items(), *record.metadata.items()):
        if value not in (None, ""):
            output.show(f"{name}: {value}")
    for line in ("", *record.text.splitlines()):
        output.show(line)


@click.command()
@click.option(
    "--format", "file_format", type=click.Choice(["jsonl", "csv", "xlsx"]), default="jsonl", show_default=True
)
@click.option("--output", "file", type=output.OUTPUT_PATH, default="-", help="The file to write.")
@click.option("--query", default="", help="Only the documents that this search finds.")
@with_filters
@with_collection
def export(collection: "Collection", file_format: str, file: Path, query: str, filters: "Filters") -> None:
    """Write every document, or those of a search or a cluster."""
    from analogon.operations.documents.exporting import export as encode_export
    from analogon.settings import load_settings

    if file_format == "xlsx" and file == output.STANDARD_STREAM and sys.stdout.isatty():
        raise click.UsageError("A workbook cannot be shown in a terminal. Give --output FILE.")
    # The default collection reads as empty before its first import, and an empty export must not replace a file.
    if file != output.STANDARD_STREAM or collection.name != load_settings().collection.lower():
        collection.require()
    output.write(file, encode_export(collection, file_format, query, filters))


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--query", default="", help="Instead of ids: every document with all of these words.")
@with_filters
@click.option("--dry-run", is_flag=True, help="List the ids that would be deleted, and delete nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@json_option
@with_collection
def delete(
    collection: "Collection",
    ids: tuple[str, ...],
    query: str,
    filters: "Filters",
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Remove documents, by id or by filter.

    On a terminal, a deletion by query or filter asks first.
    """
    from analogon.operations.documents.stored import delete_documents, delete_matching
    from analogon.operations.listing import no_document
    from analogon.operations.search.filters import Filters

    if bool(ids) == bool(query or filters != Filters()):
        raise click.UsageError("Give either ids, or a query or filters.")
    if ids:
        deletion = delete_documents(collection, ids, dry_run=dry_run)
    elif dry_run or yes or not sys.stdin.isatty():
        deletion = delete_matching(collection, query, filters, dry_run=dry_run)
    else:
        matches = delete_matching(collection, query, filters, dry_run=True).would_delete or []
        deletion = delete_documents(collection, _confirm_deletion(matches))
    if as_json:
        output.show_json(deletion)
    listed = deletion.would_delete or []
    for document_id in () if as_json else listed:
        output.show(document_id)
    for document_id in deletion.missing:
        output.say(str(no_document(document_id)))
    verb, number = ("Would delete", len(listed)) if dry_run else ("Deleted", deletion.deleted)
    output.say(f"{verb} {output.format_count(number, 'document')}.")
    if deletion.missing:
        click.get_current_context().exit(1)


def _confirm_deletion(ids: list[str]) -> list[str]:
    if ids:
        output.say_some(ids, "--dry-run lists them all")
        click.confirm(f"Delete {output.format_count(len(ids), 'document')}?", abort=True, err=True)
    return ids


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
        piped = [stack.enter_context(standard_input(sys.stdin.buffer))] if file == output.STANDARD_STREAM else None
        items = list(read_files(piped or list_files([file], reading), reading, load_settings()))
    rejections = [item for item in items if isinstance(item, Rejection)]
    for rejection in rejections:
        output.say(str(rejection))
    result = find_keyphrases([item.document for item in items if isinstance(item, Found)], vocabulary, method, limit)
    if as_json:
        output.show_json(result)
    else:
        for phrase in result.keyphrases:
            output.show(f"{phrase.score:9.3f} {phrase.count:6}  {phrase.text}")
    if rejections:
        click.get_current_context().exit(1)


COMMANDS = [show, export, delete, keyphrases]
