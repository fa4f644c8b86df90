"""`categories`: teaching them by example, and seeing the result."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.categories.methods import METHODS
from analogon.cli import output
from analogon.cli.options import json_option, with_collection

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.operations.categories import Categories, DocumentCategories

id_argument = click.argument("document_id", metavar="ID")


@click.group()
def categories() -> None:
    """Sort documents into categories that you show by example."""


@categories.command()
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="First drop every earlier example and correction.")
@click.option("--method", type=click.Choice(METHODS), help="Make this the collection's method.")
@json_option
@with_collection
def learn(collection: "Collection", file: Path | None, replace: bool, method: str | None, as_json: bool) -> None:
    """Learn from a table with the columns id and category, or else from the earlier examples alone."""
    from analogon.operations import categories as operations

    if file:
        learning = operations.learn_table(collection, file, replace=replace, method=method)
    elif replace:
        raise click.UsageError("--replace needs a table of examples.")
    else:
        learning = operations.learn(collection, [], method=method)
    _show_categories(learning, as_json)
    for rejection in learning.rejections:
        output.say(str(rejection))
    if learning.rejections:
        click.get_current_context().exit(1)


@categories.command("list")
@json_option
@with_collection
def list_them(collection: "Collection", as_json: bool) -> None:
    """List the categories with their sizes."""
    from analogon.operations.categories import list_categories

    _show_categories(list_categories(collection), as_json)


@categories.command()
@id_argument
@json_option
@with_collection
def show(collection: "Collection", document_id: str, as_json: bool) -> None:
    """Show a document's categories, how sure each is, and the terms that decided it."""
    from analogon.operations.categories import categories_of

    _show_document(categories_of(collection, document_id), as_json)


@categories.command("set")
@id_argument
@click.argument("names", nargs=-1, metavar="[CATEGORY]...")
@click.option("--none", is_flag=True, help="It belongs to no category.")
@json_option
@with_collection
def set_them(collection: "Collection", document_id: str, names: tuple[str, ...], none: bool, as_json: bool) -> None:
    """Give or correct one document's categories. It is kept as an example."""
    from analogon.operations.categories import set_categories

    if bool(names) == none:
        raise click.UsageError("Give either categories or --none.")
    _show_document(set_categories(collection, document_id, names), as_json)


@categories.command()
@id_argument
@json_option
@with_collection
def forget(collection: "Collection", document_id: str, as_json: bool) -> None:
    """Stop using a document as an example."""
    from analogon.operations.categories import forget_example

    _show_document(forget_example(collection, document_id), as_json)


@categories.command()
@json_option
@with_collection
def examples(collection: "Collection", as_json: bool) -> None:
    """List the examples and corrections."""
    from analogon.operations.categories import list_examples

    given = list_examples(collection)
    if as_json:
        output.show_json({"examples": given})
        return
    for example in given:
        output.show(f"{example.id}  {', '.join(example.categories) or '(none)'}")


@categories.command()
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1))
@json_option
@with_collection
def suggest(collection: "Collection", limit: int, as_json: bool) -> None:
    """List the documents whose labels would help most."""
    from analogon.operations.categories import suggest_examples

    suggestions = suggest_examples(collection, limit)
    if as_json:
        output.show_json({"suggestions": suggestions})
        return
    for one in suggestions:
        guess = f"  ({one.suggested_category}? {one.confidence:.2f})" if one.suggested_category else ""
        output.show(f"{one.id}  {one.title}{guess}")


@categories.command()
@click.argument("name")
@click.argument("new_name")
@json_option
@with_collection
def rename(collection: "Collection", name: str, new_name: str, as_json: bool) -> None:
    """Rename a category, or merge it into another."""
    from analogon.operations.categories import rename_category

    _show_categories(rename_category(collection, name, new_name), as_json)


@categories.command()
@click.argument("name")
@json_option
@with_collection
def delete(collection: "Collection", name: str, as_json: bool) -> None:
    """Remove a category. Its documents stay."""
    from analogon.operations.categories import delete_category

    _show_categories(delete_category(collection, name), as_json)


def _show_categories(found: "Categories", as_json: bool) -> None:
    if as_json:
        output.show_json(found)
    elif not found.categories:
        output.say("There are no categories yet. Give examples with `analogon categories learn FILE`.")
    else:
        for category in found.categories:
            output.show(f"{category.size:>7,}  {category.name}  ({output.format_count(category.examples, 'example')})")
        output.say(f"{output.format_count(found.uncategorised, 'document')} in no category. Method: {found.method}.")


def _show_document(document: "DocumentCategories", as_json: bool) -> None:
    if as_json:
        output.show_json(document)
        return
    for one in document.categories:
        how_sure = "given" if document.is_example else f"{one.confidence:.2f}"
        output.show(f"{one.name}  {how_sure}  {', '.join(one.terms)}")
    if not document.categories:
        guess = document.suggested
        output.show("No category." + (f" The nearest is {guess.name}, at {guess.confidence:.2f}." if guess else ""))


COMMANDS = [categories]
