"""`python -m tests.command_reference` writes docs/commands.md from the commands' own help."""

from pathlib import Path

import click

from analogon.cli import program

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """# Commands

This page lists every command, and `analogon COMMAND --help` explains its options. `--collection NAME` chooses the
collection, and `--json` prints the body that the [API](api.md) returns.

Results go to standard output, and progress and messages to standard error. The exit status is 0 when a command
succeeded, 1 when it failed or some input was rejected, and 2 for wrong usage.

| Command | Does |
|---|---|
"""


def reference():
    return OPENING + "".join(_rows(program(), "analogon"))


def _rows(group, path):
    for name, command in sorted(group.commands.items()):
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            context = click.Context(command)
            arguments = [] if is_group else command.collect_usage_pieces(context)[1:]
            usage = " ".join([path, name, *arguments]).replace("|", r"\|")
            yield f"| `{usage}` | {command.get_short_help_str(200)} |\n"
        if is_group:
            yield from _rows(command, f"{path} {name}")


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
