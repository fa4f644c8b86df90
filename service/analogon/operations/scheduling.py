"""Running the schedules, and picking up the jobs of processes that have died."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from analogon.errors import AnalogonError
from analogon.jobs.records import list_jobs
from analogon.operations import jobs
from analogon.operations.collection import Collection
from analogon.operations.encoders import live_encoder
from analogon.operations.importing import import_paths
from analogon.operations.library import Library
from analogon.operations.rebuilding import terms_are_stale
from analogon.operations.schedules import SCHEDULE, Schedule, note_run, watched_folders

logger = logging.getLogger(__name__)

TICK_SECONDS = 5
RESUME_SECONDS = 30
_RUN_KINDS = ("watch", "recluster")


class Timekeeper:
    def __init__(self, library: Library, *, runs_schedules: bool = True) -> None:
        self._library, self._runs_schedules = library, runs_schedules
        self._resumed = 0.0

    def tick(self, now: float | None = None) -> list[threading.Thread]:
        """Begin each run that is due, in a thread of its own. A fault is logged, and the next tick tries again."""
        now, runs = now or time.time(), []
        resumes = now - self._resumed >= RESUME_SECONDS
        self._resumed = now if resumes else self._resumed
        with _logged("Could not read the collections"):
            for name in self._library.names():
                with _logged(f"Could not attend to {name}"):
                    collection = self._library.collection(name)
                    if resumes:
                        self._library.prepare(collection)
                        jobs.resume_abandoned(collection)
                    if self._runs_schedules and _take_turn(collection, now):
                        runs.append(threading.Thread(target=_run, args=(collection,), daemon=True))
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


def _take_turn(collection: Collection, now: float) -> bool:
    """True for exactly one of the processes that find a run due."""
    records, name = collection.store.records, collection.prefix + SCHEDULE
    record = records.get(name)
    if record is None:
        return False
    schedule = msgspec.json.decode(record.value, type=Schedule)
    return schedule.is_due(now) and records.put(name, msgspec.json.encode(replace(schedule, since=now)), record.version)


def _run(collection: Collection) -> None:
    with _logged(f"The scheduled run of {collection.name} failed"):
        try:
            outcome, job = _read_and_recluster(collection)
        except AnalogonError as error:
            outcome, job = f"failed: {error}", None
        logger.info("The scheduled run of %s: %s", collection.name, outcome)
        note_run(collection, outcome, job)


def _read_and_recluster(collection: Collection) -> tuple[str, str | None]:
    if any(job.state == "running" for job in list_jobs(collection.store, collection.name) if job.kind in _RUN_KINDS):
        return "skipped: the last run is still going", None
    before, rejections = collection.state().model, []
    for folder, options in watched_folders(collection).items():
        job = jobs.wait(collection, import_paths(collection, [Path(folder)], options, kind="watch"))
        if job.state != "done":
            return f"failed: {job.error or 'reading was cancelled'}", job.id
        rejections += jobs.job_details(collection, job.id).rejections
    remark = f"; rejected: {len(rejections):,}, first {rejections[0]}" if rejections else ""
    if not _is_out_of_date(collection):
        return ("skipped: nothing has changed" if collection.state().model == before else "done") + remark, None
    job = jobs.wait(collection, jobs.recluster(collection))
    return (f"failed: {job.error}" if job.error else job.state) + remark, job.id


def _is_out_of_date(collection: Collection) -> bool:
    """In its documents, or in any setting that a reclustering follows."""
    state = collection.state()
    if collection.view().changed or state.leftovers:
        return True
    if state.model is None:
        return False
    awaits_encoder = collection.library.settings.embedding_model and not live_encoder(collection, state)
    return bool(awaits_encoder) or state.model.options != state.clustering or terms_are_stale(collection, exact=False)


@contextmanager
def _logged(failure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.warning("%s. %s", failure, error, exc_info=not isinstance(error, AnalogonError))
