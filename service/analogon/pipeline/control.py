"""Starting jobs, waiting for them, and resuming those whose process is gone."""

import logging
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from analogon.collection.library import Collection, Library
from analogon.collection.state import RESTORES
from analogon.embeddings.encoder import require_library
from analogon.errors import ConflictError, StoreFullError, UnavailableError
from analogon.jobs import registry
from analogon.jobs.claims import adopt
from analogon.jobs.leases import Lock
from analogon.jobs.plan import Plan, Stage
from analogon.jobs.registry import Job
from analogon.messages import message
from analogon.model.options import ClusterOptions
from analogon.pipeline.partitions import check_options
from analogon.pipeline.stages.sweeping import discard_input
from analogon.retrying import pauses
from analogon.store import values

T = TypeVar("T")
logger = logging.getLogger(__name__)
FIRST_POLL_SECONDS = 0.01
LAST_POLL_SECONDS = 0.05
CHECK_SECONDS = 5
_PROBE = "probe"
START_SECONDS = 8
"""How long a command waits for workers that may only be starting."""
OUTAGE_SECONDS = 120
"""How long it waits for a store, a broker or workers that went away during its job."""


def recluster(collection: Collection, options: ClusterOptions | None = None, *, fresh: bool = False) -> Job:
    """Start a reclustering, with these options for once or else with the collection's own."""
    require_ready(collection.require())
    if options:
        check_options(collection, options)
    plan = Plan(must_recluster=True, fresh=fresh, clustering=options)
    job = registry.create_job(collection.store, collection.name, "recluster", Stage.WAITING, plan)
    collection.library.runner.start(job)
    return job


def wait(
    collection: Collection,
    job: Job,
    on_progress: Callable[[Job], None] | None = None,
    *,
    until: Callable[[Job], bool] | None = None,
    seconds: float = float("inf"),
) -> Job:
    """The job as it is when it has ended, when `until` holds, or when the time is up."""
    started = checked = time.monotonic()
    while True:
        is_check_due = time.monotonic() - checked >= CHECK_SECONDS
        job = _wait_out_outage(
            collection.library, OUTAGE_SECONDS, partial(_poll, collection, job, thoroughly=is_check_due)
        )
        if on_progress:
            on_progress(job)
        now = time.monotonic()
        if job.state != "running" or (until and until(job)) or now - started >= seconds:
            return job
        checked = now if is_check_due else checked
        time.sleep(min(max((now - started) / 20, FIRST_POLL_SECONDS), LAST_POLL_SECONDS))


def resume_abandoned(collection: Collection) -> list[Job]:
    """Start again the jobs whose process is gone."""
    store = collection.store
    resumed = []
    for job in registry.list_jobs(store, collection.name):
        if job.abandoned and (adopted := adopt(store, job)):
            if adopted.stage == Stage.READING:
                failure = message("It was cut short while reading. Import the files again.")
                registry.end_job(store, adopted, "failed", failure)
                discard_input(collection, adopted)
            else:
                collection.library.runner.start(adopted)
                resumed.append(adopted)
    return resumed


def finish_abandoned(collection: Collection, on_progress: Callable[[Job], None]) -> None:
    """Let what was acknowledged earlier land first, so that a repeated import finds it unchanged.

    A server does not wait, and its timekeeper resumes them.
    """
    if not collection.library.serving:
        for job in resume_abandoned(collection):
            wait(collection, job, on_progress)


def require_ready(collection: Collection) -> None:
    """Refuse work that a restore is about to overwrite."""
    require_runner(collection.library)
    lock = values.read(collection.store.records, RESTORES + collection.name, Lock)
    if lock and lock.is_held:
        raise ConflictError(
            "A backup is being restored as %(name)s. Try again when that is done.", name=repr(collection.name)
        )


def require_runner(library: Library) -> None:
    """Refuse work that nobody would do."""
    if library.settings.embedding_model and not library.settings.redis_url:
        require_library()
    _wait_out_outage(library, START_SECONDS, library.runner.check)


def _poll(collection: Collection, job: Job, *, thoroughly: bool) -> Job:
    job = registry.get_job(collection.store, collection.name, job.id)
    if thoroughly and job.state == "running":
        collection.library.runner.check()
        # On a full store a job cannot even record its failure, so only a write of our own can tell.
        values.update(collection.store.records, _PROBE, float, lambda _: time.time())
        resume_abandoned(collection)
    return job


def _wait_out_outage(library: Library, seconds: float, attempt: Callable[[], T]) -> T:
    """Retry while a service is down. A command says what it is waiting for; a server fails at once."""
    said = ""
    for _ in pauses(seconds, first=0.5, longest=0.5):
        try:
            return attempt()
        except UnavailableError as error:
            if library.serving or isinstance(error, StoreFullError):
                raise
            if str(error) != said:
                said = str(error)
                logger.warning("%s Waiting up to %d seconds.", said, seconds)
    return attempt()
