"""The `analogon` command. Its modules import nothing heavy until a command runs, so that help is instant."""

import gc
import importlib
import io
import pkgutil
import sys

import click

from analogon.cli import commands
from analogon.cli.options import collection_option
from analogon.cli.output import printable
from analogon.errors import AnalogonError
from analogon.garbage import collect_garbage_rarely


class _Program(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except AnalogonError as error:
            raise click.ClickException(printable(error.message.worded("command"))) from error


def program() -> click.Group:
    """Every module in `commands` adds the commands that it lists in `COMMANDS`."""

    @click.group("analogon", cls=_Program, context_settings={"max_content_width": 110})
    @collection_option
    @click.version_option(package_name="analogon")
    def group(collection: str | None) -> None:
        """Make a pile of documents explorable: search, find similar, clusters and categories.

        Start with `analogon up FOLDER`.
        """
        click.get_current_context().meta["collection"] = collection

    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        for command in importlib.import_module(module.name).COMMANDS:
            group.add_command(command)
    return group


def main() -> None:
    # A pipe on Windows would otherwise get the local code page, which cannot hold four scripts.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    collect_garbage_rarely()
    try:
        program()()
    finally:
        if processes := sys.modules.get("analogon.processes"):
            processes.stop_helpers()
        # Else Python searches every loaded library for garbage before it exits.
        gc.freeze()
