"""`schedule` and `watch`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.cli.options import force_option, json_option, with_collection, with_reading
from analogon.cli.output import say, show, show_json

if TYPE_CHECKING:
    from analogon.collection.library import Collection
    from analogon.operations.admin.schedules import ScheduleStatus
    from analogon.readers.items import ReadOptions


@click.group()
def schedule() -> None:
    """Recluster on a cron schedule.

    `analogon serve` runs the schedules, or `analogon scheduler` where there are workers.
    """


@schedule.command("set")
@click.argument("cron")
@click.option("--timezone", default="UTC", show_default=True, help="Such as Europe/Moscow or Asia/Shanghai.")
@json_option
@with_collection
def set_one(collection: "Collection", cron: str, timezone: str, as_json: bool) -> None:
    """Set the schedule, such as '30 2 * * *' for 02:30 each night."""
    from analogon.operations.admin.schedules import set_schedule

    _show_schedule(set_schedule(collection, cron, timezone), as_json)


@schedule.command("show")
@json_option
@with_collection
def show_one(collection: "Collection", as_json: bool) -> None:
    """Show the schedule, with its last run and its next ones."""
    from analogon.operations.admin.schedules import get_schedule

    _show_schedule(get_schedule(collection), as_json)


@schedule.command()
@with_collection
def clear(collection: "Collection") -> None:
    """Stop reclustering by schedule."""
    from analogon.operations.admin.schedules import clear_schedule

    clear_schedule(collection)
    say("The schedule is cleared.")


@click.group()
def watch() -> None:
    """Folders to import before each scheduled run."""


@watch.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--prune", is_flag=True, help="Remove documents whose files or rows are gone.")
@force_option
@with_reading
@with_collection
def add(collection: "Collection", folder: Path, prune: bool, force: bool, reading: "ReadOptions") -> None:
    """Watch a folder. The process that runs the schedules must see it at the same path."""
    from analogon.operations.admin import schedules
    from analogon.operations.ingest.importing import ImportOptions

    schedules.watch(collection, folder, ImportOptions(reading, prune=prune, force=force))
    is_scheduled = schedules.get_schedule(collection) is not None
    say("It will be read before each scheduled run." + ("" if is_scheduled else " Set one: `analogon schedule set`."))


@watch.command("list")
@with_collection
def list_all(collection: "Collection") -> None:
    """List the watched folders."""
    from analogon.operations.admin.schedules import watched_folders

    for folder, options in sorted(watched_folders(collection).items()):
        show(f"{folder}{'  (pruned)' if options.prune else ''}")


@watch.command()
@click.argument("folder", type=click.Path(path_type=Path))
@with_collection
def remove(collection: "Collection", folder: Path) -> None:
    """Stop watching a folder. Its documents stay."""
    from analogon.operations.admin.schedules import unwatch

    unwatch(collection, folder)


def _show_schedule(status: "ScheduleStatus | None", as_json: bool) -> None:
    if as_json:
        show_json({"schedule": status})
    elif status is None:
        say("There is no schedule. Set one with `analogon schedule set CRON`.")
    else:
        show(f"{status.cron}  ({status.timezone})")
        if status.last_run:
            show(f"last: {status.last_run.at:%Y-%m-%d %H:%M %Z}, {status.last_run.outcome}")
        for moment in status.next_runs:
            show(f"next: {moment:%Y-%m-%d %H:%M %Z}")


COMMANDS = [schedule, watch]
