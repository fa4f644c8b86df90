"""Results go to standard output, and messages to standard error."""

import html
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from analogon.operations.listing import DocumentRef
    from analogon.operations.search.by_words import SearchHit
    from analogon.operations.search.similar import SimilarHit

SHOWN_LINES = 20
STANDARD_STREAM = Path("-")
OUTPUT_PATH = click.Path(path_type=Path, dir_okay=False, readable=False, allow_dash=True)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def printable(text: str) -> str:
    """One line with no control characters, so that a document cannot steer the terminal."""
    return _CONTROLS.sub(" ", text)


def show(line: str = "") -> None:
    click.echo(printable(line))


def show_json(body: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(body))


def write(path: Path, chunks: Iterable[bytes]) -> None:
    """`-` is standard output. An existing file is replaced only once the new one is complete."""
    from analogon.files import output_file

    if path == STANDARD_STREAM:
        sys.stdout.buffer.writelines(chunks)
        return
    with output_file(path) as file:
        file.writelines(chunks)


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def say_some(lines: Sequence[str], way_to_all: str, most: int = SHOWN_LINES) -> None:
    for line in lines[:most]:
        say(line)
    if len(lines) > most:
        say(f"… and {len(lines) - most:,} more; {way_to_all}.")


def format_count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_snippet(snippet: str) -> str:
    pieces = [printable(html.unescape(piece)) for piece in re.split("</?mark>", snippet)]
    return "".join(click.style(piece, bold=True) if place % 2 else piece for place, piece in enumerate(pieces))


def format_heading(document: "DocumentRef | SearchHit | SimilarHit") -> str:
    copies = f"  (and {document.copies:,} like it)" if document.copies else ""
    versions = f"  (has {format_count(document.versions, 'other version')})" if document.versions else ""
    return f"{document.id}  {document.title}{copies}{versions}"
