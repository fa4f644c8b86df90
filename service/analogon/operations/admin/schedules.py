"""A collection's schedule and watched folders, running them, and picking up the jobs of processes that have died."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from cronsim import CronSim, CronSimError

from analogon.collection.encoders import live_encoder
from analogon.collection.library import Collection, Library
from analogon.collection.state import WATCHED
from analogon.errors import AnalogonError, InvalidInputError, NotFoundError
from analogon.jobs.registry import list_jobs
from analogon.messages import message
from analogon.operations.admin import jobs
from analogon.operations.ingest.importing import ImportOptions, import_paths
from analogon.pipeline import control
from analogon.pipeline.stages.vocabulary import terms_are_stale
from analogon.readers.listing import source_of
from analogon.store import values

SCHEDULE = "schedule"
SHOWN_RUNS = 5
CRON_FIELDS = 5
logger = logging.getLogger(__name__)
TICK_SECONDS = 5
RESUME_SECONDS = 30
_RUN_KINDS = ("watch", "recluster")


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
    """Runs due up to this time are done. However many were missed after it, they lead to one run."""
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
    return _build_status(collection, schedule) if schedule else None


def set_schedule(collection: Collection, cron: str, timezone: str = "UTC") -> ScheduleStatus:
    """`cron` has five fields: minute, hour, day of the month, month and day of the week."""
    schedule = _check_schedule(Schedule(" ".join(cron.split()), timezone.strip(), time.time()))
    collection = collection.library.collection(collection.name, create=True)
    stored = collection.update(
        SCHEDULE, Schedule, lambda old: replace(schedule, last_run=old.last_run if old else None)
    )
    return _build_status(collection, stored)


def clear_schedule(collection: Collection) -> None:
    collection.store.records.delete(collection.prefix + SCHEDULE)


def _record_run(collection: Collection, outcome: str, job: str | None = None) -> None:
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
            raise NotFoundError("%(folder)s is not watched.", folder=source)
        return {name: options for name, options in old.items() if name != source}

    values.update(collection.store.records, WATCHED + collection.name, dict[str, ImportOptions], remove)


class Timekeeper:
    def __init__(self, library: Library, *, runs_schedules: bool = True) -> None:
        self._library, self._runs_schedules = library, runs_schedules
        self._resumed = 0.0

    def tick(self, now: float | None = None) -> list[threading.Thread]:
        """Begin each run that is due, in a thread of its own. A fault is logged, and the next tick tries again."""
        now, runs = now or time.time(), []
        resumes = now - self._resumed >= RESUME_SECONDS
        self._resumed = now if resumes else self._resumed
        with _log_failure("Could not read the collections"):
            for name in self._library.names():
                with _log_failure(f"Could not attend to {name}"):
                    collection = self._library.collection(name)
                    if resumes:
                        self._library.prepare(collection)
                        control.resume_abandoned(collection)
                    if self._runs_schedules and _claim_run(collection, now):
                        runs.append(threading.Thread(target=_run_schedule, args=(collection,), daemon=True))
                        runs[-1].start()
        return runs


def start_in_background(library: Library) -> None:
    """For a server. Where there are workers, the schedules are `analogon scheduler`'s to run."""
    timekeeper = Timekeeper(library, runs_schedules=not library.settings.redis_url)

    def keep_time() -> None:
        while True:
            timekeeper.tick()
            time.sleep(TICK_SECONDS)

    threading.Thread(target=keep_time, name="timekeeper", daemon=True).start()


def _check_schedule(schedule: Schedule) -> Schedule:
    try:
        ZoneInfo(schedule.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InvalidInputError(
            "%(timezone)s is no time zone. Give one such as Europe/Moscow.", timezone=repr(schedule.timezone)
        ) from None
    advice = message("Give minute, hour, day of the month, month and day of the week, such as '30 2 * * *'.")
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


def _build_status(collection: Collection, schedule: Schedule) -> ScheduleStatus:
    next_runs, folders = schedule.times(time.time(), SHOWN_RUNS), sorted(watched_folders(collection))
    return ScheduleStatus(schedule.cron, schedule.timezone, next_runs, schedule.last_run, folders)


def _claim_run(collection: Collection, now: float) -> bool:
    """True for exactly one of the processes that find a run due."""
    records, name = collection.store.records, collection.prefix + SCHEDULE
    record = records.get(name)
    if record is None:
        return False
    schedule = msgspec.json.decode(record.value, type=Schedule)
    return schedule.is_due(now) and records.put(name, msgspec.json.encode(replace(schedule, since=now)), record.version)


def _run_schedule(collection: Collection) -> None:
    with _log_failure(f"The scheduled run of {collection.name} failed"):
        try:
            outcome, job = _read_and_recluster(collection)
        except AnalogonError as error:
            outcome, job = f"failed: {error}", None
        logger.info("The scheduled run of %s: %s", collection.name, outcome)
        _record_run(collection, outcome, job)


def _read_and_recluster(collection: Collection) -> tuple[str, str | None]:
    if any(job.state == "running" for job in list_jobs(collection.store, collection.name) if job.kind in _RUN_KINDS):
        return "skipped: the last run is still going", None
    before, rejections = collection.state().model, []
    for folder, options in watched_folders(collection).items():
        job = control.wait(collection, import_paths(collection, [Path(folder)], options, kind="watch"))
        if job.state != "done":
            return f"failed: {job.error or 'reading was cancelled'}", job.id
        rejections += jobs.job_details(collection, job.id).rejections
    remark = f"; rejected: {len(rejections):,}, first {rejections[0]}" if rejections else ""
    if not _is_out_of_date(collection):
        return ("skipped: nothing has changed" if collection.state().model == before else "done") + remark, None
    job = control.wait(collection, control.recluster(collection))
    return (f"failed: {job.error}" if job.error else job.state) + remark, job.id


def _is_out_of_date(collection: Collection) -> bool:
    """Whether the documents, or any setting that a reclustering follows, have changed since the model was built."""
    state = collection.state()
    if collection.view().change_count or state.leftovers:
        return True
    if state.model is None:
        return False
    awaits_encoder = collection.library.settings.embedding_model and not live_encoder(collection, state)
    return bool(awaits_encoder) or state.model.options != state.clustering or terms_are_stale(collection, exact=False)


@contextmanager
def _log_failure(failure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning("%s. %s", failure, error, exc_info=not isinstance(error, AnalogonError))
