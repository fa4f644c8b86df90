"""Results go to standard output, and messages to standard error."""

import re

import click

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def printable(text: str) -> str:
    """One line with no control characters, so that a document cannot steer the terminal."""
    return _CONTROLS.sub(" ", text)


def show(line: str = "") -> None:
    click.echo(printable(line))


def show_json(body: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(body))


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
