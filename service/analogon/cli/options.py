"""Options that several commands share. Each decorator hands the command one finished value."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from analogon.collection.library import Library
    from analogon.settings import Settings

Command = Callable[..., Any]

collection_option = click.option(
    "--collection", metavar="NAME", help="The collection to work on.  [default: ANALOGON_COLLECTION, or 'default']"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the body that the API returns.")
replace_option = click.option(
    "--replace",
    is_flag=True,
    help="Overwrite documents from other sources, and corrections and deletions made by hand.",
)
force_option = click.option("--force", is_flag=True, help="With --prune: also empty a folder, or remove most of it.")


def current_settings(collection: str | None) -> "Settings":
    from analogon.settings import load_settings

    return load_settings(collection=collection or click.get_current_context().meta.get("collection"))


def current_library(collection: str | None) -> "Library":
    from analogon.operations.opening import open_library

    return open_library(current_settings(collection))


def with_collection(command: Command) -> Command:
    """Adds `--collection`, and passes the `Collection` as `collection`."""

    @collection_option
    @functools.wraps(command)
    def run(collection: str | None, **arguments: Any) -> Any:
        return command(collection=current_library(collection).collection(), **arguments)

    return run


def option_group(name: str, build: Callable[..., object], *options: click.Option) -> Callable[[Command], Command]:
    """Adds the options, and passes what `build` makes of their values as `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> Any:
            value = build(**{option.name: arguments.pop(option.name) for option in options if option.name})
            return command(**{name: value}, **arguments)

        vars(run).setdefault("__click_params__", []).extend(reversed(options))
        return run

    return decorate


def _build_filters(metadata: tuple[str, ...], ranges: tuple[str, ...], **values: Any) -> object:
    from analogon.operations.search.filters import HIGH, LOW, METADATA, parse_filters

    pairs = [(name, value) for name, listed in values.items() for value in listed]
    pairs += [(f"{METADATA}.{name}", value) for name, value in (_split(pair, "=", "--metadata") for pair in metadata)]
    for name, span in (_split(pair, "=", "--range") for pair in ranges):
        pairs += zip((f"{LOW}.{name}", f"{HIGH}.{name}"), _split(span, "..", "--range"), strict=True)
    return parse_filters(pairs)


def _split(text: str, separator: str, option: str) -> tuple[str, str]:
    before, found, after = text.partition(separator)
    if not found:
        raise click.BadParameter(f"{text!r} has no {separator!r}.", param_hint=option)
    return before, after


with_filters = option_group(
    "filters",
    _build_filters,
    click.Option(["--cluster"], type=int, multiple=True, metavar="ID", help="Only documents in this cluster."),
    click.Option(["--category"], multiple=True, help="Only documents of this category."),
    click.Option(["--language"], multiple=True, metavar="CODE", help="Only documents in this language, such as ru."),
    click.Option(["--source"], multiple=True, help="Only documents from this file, by its absolute path."),
    click.Option(["--keyphrase"], multiple=True, help="Only documents with exactly this key phrase."),
    click.Option(["--composite-term"], multiple=True, help="Only documents with exactly this composite term."),
    click.Option(["--semantic-string"], multiple=True, help="Only documents with exactly this semantic string."),
    click.Option(["--metadata"], multiple=True, metavar="NAME=VALUE", help="Only documents with this metadata."),
    click.Option(
        ["--range", "ranges"],
        multiple=True,
        metavar="NAME=FROM..TO",
        help="Only documents with a number or date in this range; either end may be left out.",
    ),
)


def _build_read_options(**values: Any) -> object:
    from analogon.readers.items import ReadOptions

    return ReadOptions(**values)


with_reading = option_group(
    "reading",
    _build_read_options,
    click.Option(["--id-prefix"], default="", help="Put this before every id, to keep apart files that share ids."),
    click.Option(["--id-column", "--id-field"], metavar="NAME", help="The column of a table that holds the ids."),
    click.Option(["--title-column", "--title-field"], metavar="NAME", help="The column that holds the titles."),
    click.Option(
        ["--text-column", "--text-field", "text_columns"],
        multiple=True,
        metavar="NAME",
        help="A column that holds text.",
    ),
    click.Option(["--format"], metavar="SUFFIX", help="Read the files as this format, such as csv."),
    click.Option(["--encoding"], help="The encoding of text files, where it is not detected rightly."),
    click.Option(["--date-order"], type=click.Choice(["dmy", "mdy"]), help="How to read a date like 01/02/2024."),
    click.Option(["--decimal-mark"], type=click.Choice([".", ","]), help="How to read a number like 1.234."),
)
