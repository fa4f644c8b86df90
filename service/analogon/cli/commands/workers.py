"""`worker` and `scheduler`."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from analogon.settings import Settings

FEWEST_PROCESSES = 2
"""So that one is free for new documents while another clusters."""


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


COMMANDS = [worker, scheduler]
