"""`up`, `serve`, `worker` and `scheduler`: the processes that keep running."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from analogon.cli.options import collection_option, current_settings, replace_option, with_reading
from analogon.cli.output import say, show
from analogon.cli.progress import follow_job, print_report, show_progress
from analogon.errors import AnalogonError, UpgradingError

if TYPE_CHECKING:
    from socket import socket

    from analogon.collection.library import Collection, Library
    from analogon.readers.items import ReadOptions
    from analogon.settings import Settings

FEWEST_PROCESSES = 2
"""One process stays free for new documents while another clusters."""

host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs ANALOGON_ADMIN_PASSWORD."
)
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)


@click.command()
@host_option
@port_option
@collection_option
def serve(host: str, port: int, collection: str | None) -> None:
    """Serve the web interface and the API."""
    library, listener = _start_listening(host, port, collection)
    from analogon.web import server

    server.serve(library, listener)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@host_option
@port_option
@replace_option
@with_reading
@collection_option
def up(
    paths: tuple[Path, ...], host: str, port: int, replace: bool, reading: "ReadOptions", collection: str | None
) -> None:
    """Serve the web interface at once, and import files and folders meanwhile."""
    library, listener = _start_listening(host, port, collection)
    from analogon.web import server

    if paths:
        arguments = (library, paths, reading, replace)
        threading.Thread(target=_import_paths, args=arguments, name="import", daemon=True).start()
    server.serve(library, listener)


def _start_listening(host: str, port: int, collection: str | None) -> tuple["Library", "socket"]:
    """Print the address before the slow imports begin, so that the user sees it at once."""
    from analogon.logs import configure_logging
    from analogon.web.listening import address_of, listen

    settings = current_settings(collection)
    listener = listen(host, port, settings)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # Loky's tracker warns as it clears up after the helper processes that stopping the server has ended.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    show(address_of(listener, settings))
    say("Open that address in a browser. Ctrl+C stops the server.")
    configure_logging(settings)
    from analogon.collection.library import checked_name
    from analogon.operations.opening import open_library

    checked_name(settings.collection)
    return open_library(settings, serving=True), listener


def _import_paths(library: "Library", paths: tuple[Path, ...], reading: "ReadOptions", replace: bool) -> None:
    from analogon.operations.ingest.importing import ImportOptions, import_paths
    from analogon.web.server import warm_up

    try:
        collection = _wait_for_collection(library)
        with show_progress(collection) as progress:
            job = import_paths(collection, paths, ImportOptions(reading, replace), progress)
        print_report(follow_job(collection, job))
    except AnalogonError as error:
        say(f"The import failed. {error}")
    warm_up(library)


def _wait_for_collection(library: "Library") -> "Collection":
    """Wait however long an upgrade takes. Each try already waits a little, so the loop needs no pause."""
    while True:
        with suppress(UpgradingError):
            return library.collection()


@click.command()
@click.option("--concurrency", type=click.IntRange(1), help="Processes.  [default: one per core, and at least 2]")
def worker(concurrency: int | None) -> None:
    """Run a Celery worker."""
    settings = _settings_with_redis()

    from analogon.processes import cores
    from analogon_workers.worker import run_worker

    run_worker(settings, concurrency or max(cores(), FEWEST_PROCESSES))


@click.command()
def scheduler() -> None:
    """Run the collections' schedules on Celery beat."""
    settings = _settings_with_redis()

    from analogon.operations.opening import open_library
    from analogon_workers.scheduler import run_scheduler

    run_scheduler(open_library(settings))


def _settings_with_redis() -> "Settings":
    from analogon.logs import configure_logging
    from analogon.settings import load_settings

    settings = load_settings()
    if not settings.redis_url:
        raise click.UsageError("Set ANALOGON_REDIS_URL. Without it, `analogon serve` runs jobs and schedules itself.")
    configure_logging(settings)
    return settings


COMMANDS = [up, serve, worker, scheduler]
