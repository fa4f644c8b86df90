"""`show`, `export` and `delete`: stored documents."""

from typing import TYPE_CHECKING, BinaryIO

import click

from analogon.cli import output
from analogon.cli.options import json_option, with_collection, with_filters

if TYPE_CHECKING:
    from analogon.operations.collection import Collection
    from analogon.operations.filters import Filters


@click.command()
@click.argument("document_id", metavar="ID")
@json_option
@with_collection
def show(collection: "Collection", document_id: str, as_json: bool) -> None:
    """Show a document with its key phrases, summary and cluster."""
    from analogon.operations.documents import get_document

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
@click.option("--output", "file", type=click.File("wb", atomic=True), default="-", help="The file to write.")
@click.option("--query", default="", help="Only the documents that this search finds.")
@with_filters
@with_collection
def export(collection: "Collection", file_format: str, file: BinaryIO, query: str, filters: "Filters") -> None:
    """Write every document, or those of a search or a cluster."""
    from analogon.operations.exporting import export as exported

    if file_format == "xlsx" and file.isatty():
        raise click.UsageError("A workbook cannot be shown in a terminal. Give --output FILE.")
    for chunk in exported(collection, file_format, query, filters):
        file.write(chunk)


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--query", default="", help="Instead of ids: every document with all of these words.")
@with_filters
@json_option
@with_collection
def delete(collection: "Collection", ids: tuple[str, ...], query: str, filters: "Filters", as_json: bool) -> None:
    """Remove documents, by id or by filter."""
    from analogon.operations.documents import delete_documents, delete_matching, no_document
    from analogon.operations.filters import Filters

    if bool(ids) == bool(query or filters != Filters()):
        raise click.UsageError("Give either ids, or a query or filters.")
    deletion = delete_documents(collection, ids) if ids else delete_matching(collection, query, filters)
    if as_json:
        output.show_json(deletion)
    for document_id in deletion.missing:
        output.say(str(no_document(document_id)))
    output.say(f"Deleted {output.counted(deletion.deleted, 'document')}.")
    if deletion.missing:
        click.get_current_context().exit(1)


COMMANDS = [show, export, delete]
