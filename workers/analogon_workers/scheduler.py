"""Celery beat, with the collections' schedules in place of a fixed table."""

from typing import Any

from celery.beat import Scheduler, Service

from analogon.collection.library import Library
from analogon.jobs.broker import Broker
from analogon.operations.admin.schedules import TICK_SECONDS, Timekeeper


def run_scheduler(library: Library) -> None:
    """Schedules are read from the store at each tick, so an edit needs no restart, and two schedulers do no harm."""
    timekeeper = Timekeeper(library)

    class StoredSchedules(Scheduler):  # type: ignore[misc]
        def setup_schedule(self) -> None:
            pass

        def tick(self, *_: Any, **__: Any) -> float:
            timekeeper.tick()
            return TICK_SECONDS

    Service(Broker(library.settings).app, scheduler_cls=StoredSchedules).start()
