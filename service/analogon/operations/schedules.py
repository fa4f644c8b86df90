"""A collection's schedule of reclustering, and the folders that are read before each run."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError

from analogon.errors import InvalidInputError, NotFoundError
from analogon.operations.collection import Collection
from analogon.operations.importing import ImportOptions
from analogon.operations.state import WATCHED
from analogon.readers.listing import source_of
from analogon.store import values

SCHEDULE = "schedule"
SHOWN_RUNS = 5
CRON_FIELDS = 5


@dataclass(frozen=True, slots=True)
class Run:
    at: datetime
    outcome: str
    job: str | None = None


@dataclass(frozen=True, slots=True)
class Schedule:
    cron: str
    timezone: str
    since: float
    """Times up to this one have been seen to. Any number that were missed after it lead to one run."""
    last_run: Run | None = None

    def times(self, after: float, count: int) -> list[datetime]:
        moments = CronSim(self.cron, datetime.fromtimestamp(after, ZoneInfo(self.timezone)))
        # In the hour that autumn repeats, CronSim gives a fixed time's first occurrence even when that is past.
        return list(islice((moment for moment in moments if moment.timestamp() > after), count))

    def is_due(self, now: float) -> bool:
        return any(moment.timestamp() <= now for moment in self.times(self.since, 1))


@dataclass(frozen=True, slots=True)
class ScheduleStatus:
    cron: str
    timezone: str
    next_runs: list[datetime]
    last_run: Run | None
    folders: list[str] = field(default_factory=list)


def get_schedule(collection: Collection) -> ScheduleStatus | None:
    schedule = collection.read(SCHEDULE, Schedule)
    return _status(collection, schedule) if schedule else None


def set_schedule(collection: Collection, cron: str, timezone: str = "UTC") -> ScheduleStatus:
    """`cron` has five fields: minute, hour, day of the month, month and day of the week."""
    schedule = _checked(Schedule(" ".join(cron.split()), timezone.strip(), time.time()))
    collection = collection.library.collection(collection.name, create=True)
    stored = collection.update(
        SCHEDULE, Schedule, lambda old: replace(schedule, last_run=old.last_run if old else None)
    )
    return _status(collection, stored)


def clear_schedule(collection: Collection) -> None:
    collection.store.records.delete(collection.prefix + SCHEDULE)


def note_run(collection: Collection, outcome: str, job: str | None = None) -> None:
    run = Run(datetime.now(UTC), outcome, job)

    def note(schedule: Schedule | None) -> Schedule:
        if schedule is None:
            raise NotFoundError("The schedule has been cleared.")
        return replace(schedule, last_run=run)

    with suppress(NotFoundError):
        collection.update(SCHEDULE, Schedule, note)


def watched_folders(collection: Collection) -> dict[str, ImportOptions]:
    return values.read(collection.store.records, WATCHED + collection.name, dict[str, ImportOptions]) or {}


def watch(collection: Collection, folder: Path, options: ImportOptions) -> None:
    """For the command line only: no request, and no restored backup, may make a server read a path."""
    records = collection.library.collection(collection.name, create=True).store.records
    added = {source_of(folder): options}
    values.update(records, WATCHED + collection.name, dict[str, ImportOptions], lambda old: (old or {}) | added)


def unwatch(collection: Collection, folder: Path) -> None:
    source = source_of(folder)

    def remove(old: dict[str, ImportOptions] | None) -> dict[str, ImportOptions]:
        if not old or source not in old:
            raise NotFoundError("%(source)s is not watched.", source=source)
        return {name: options for name, options in old.items() if name != source}

    values.update(collection.store.records, WATCHED + collection.name, dict[str, ImportOptions], remove)


def _checked(schedule: Schedule) -> Schedule:
    try:
        ZoneInfo(schedule.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InvalidInputError(
            "%(timezone)s is no time zone. Give one such as Europe/Moscow.", timezone=repr(schedule.timezone)
        ) from None
    advice = "Give minute, hour, day of the month, month and day of the week, such as '30 2 * * *'."
    try:
        if len(schedule.cron.split()) != CRON_FIELDS or not schedule.times(schedule.since, 1):
            raise InvalidInputError("%(cron)s is no schedule. %(advice)s", cron=repr(schedule.cron), advice=advice)
    except (CronSimError, ValueError) as error:
        raise InvalidInputError(
            "%(cron)s is no schedule: %(error)s. %(advice)s",
            cron=repr(schedule.cron),
            error=str(error).lower(),
            advice=advice,
        ) from None
    return schedule


def _status(collection: Collection, schedule: Schedule) -> ScheduleStatus:
    next_runs, folders = schedule.times(time.time(), SHOWN_RUNS), sorted(watched_folders(collection))
    return ScheduleStatus(schedule.cron, schedule.timezone, next_runs, schedule.last_run, folders)
