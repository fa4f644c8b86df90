"""Starting, watching, cancelling and retrying jobs."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

import msgspec

from analogon.documents import Rejection
from analogon.embeddings.encoder import require_library
from analogon.errors import ConflictError, StoreFullError, UnavailableError
from analogon.jobs import records
from analogon.jobs.leases import Lock, adopt
from analogon.jobs.records import Job, Lease, Report
from analogon.model.options import ClusterOptions
from analogon.operations.collection import Collection
from analogon.operations.library import Library
from analogon.operations.partitions import check_options
from analogon.operations.reports import remarks_of
from analogon.operations.stages import Stage
from analogon.operations.state import RESTORES
from analogon.operations.sweeping import discard_input
from analogon.readers.items import Skipped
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


@dataclass(frozen=True, slots=True)
class JobStatus:
    id: str
    collection: str
    kind: str
    state: str
    """`running`, `done`, `failed`, `cancelled`, or `interrupted`: its process is gone, and the next one resumes it."""
    stage: str
    done: int
    total: int
    """Documents in the present stage."""
    created: datetime
    finished: datetime | None
    error: str | None
    report: Report
    seconds: dict[str, float]
    """Spent in each stage that is over."""
    can_retry: bool


@dataclass(frozen=True, slots=True)
class JobDetails(JobStatus):
    rejections: list[Rejection]
    notes: list[str]
    skipped: list[Skipped]
    """Files and sheets that were passed over."""
    replaced: list[str]
    """The ids of the documents that it overwrote."""


def status_of(job: Job) -> JobStatus:
    return JobStatus(
        id=job.id,
        collection=job.collection,
        kind=job.kind,
        state="interrupted" if job.abandoned else job.state,
        stage=job.stage,
        done=job.done,
        total=job.total,
        created=datetime.fromtimestamp(job.created, UTC),
        finished=datetime.fromtimestamp(job.finished, UTC) if job.finished else None,
        error=job.error,
        report=job.report,
        seconds=job.seconds,
        can_retry=(job.abandoned or job.state in ("failed", "cancelled"))
        and job.stage != Stage.READING
        and not job.discarded,
    )


def list_jobs(collection: Collection) -> list[JobStatus]:
    return [status_of(job) for job in records.list_jobs(collection.store, collection.name)]


def job_details(collection: Collection, job_id: str) -> JobDetails:
    job = records.get_job(collection.store, collection.name, job_id)
    status, remarks = status_of(job), remarks_of(collection.store.blobs, job)
    shared = {name: getattr(status, name) for name in JobStatus.__slots__}
    return JobDetails(**shared, **{name: getattr(remarks, name) for name in remarks.__slots__})


def recluster(collection: Collection, options: ClusterOptions | None = None, *, fresh: bool = False) -> Job:
    """Start a reclustering, with these options for once or else with the collection's own."""
    require_ready(collection.require())
    if options:
        check_options(collection, options)
    asked = {"fresh": fresh, "clustering": msgspec.to_builtins(options)}
    job = records.create_job(collection.store, collection.name, "recluster", Stage.WAITING, asked)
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
        job = _patiently(collection.library, OUTAGE_SECONDS, partial(_look, collection, job, thoroughly=is_check_due))
        if on_progress:
            on_progress(job)
        now = time.monotonic()
        if job.state != "running" or (until and until(job)) or now - started >= seconds:
            return job
        checked = now if is_check_due else checked
        time.sleep(min(max((now - started) / 20, FIRST_POLL_SECONDS), LAST_POLL_SECONDS))


def cancel_job(collection: Collection, job_id: str) -> JobStatus:
    """Parts under way run to their end, and documents that were written stay."""

    def cancel(job: Job) -> Job:
        if job.state != "running":
            raise ConflictError("The job has already ended: it is %(state)s.", state=job.state)
        return replace(job, state="cancelled", finished=time.time())

    job = records.get_job(collection.store, collection.name, job_id)
    job = records.change_job(collection.store, job, cancel)
    collection.note_leftovers()
    return status_of(job)


def retry_job(collection: Collection, job_id: str) -> Job:
    """Go on from the stage at which a job failed, was cancelled or was interrupted."""

    def reopen(job: Job) -> Job:
        if job.state == "done" or (job.state == "running" and not job.abandoned):
            raise ConflictError("Only a job that stopped short can be retried; this one is %(state)s.", state=job.state)
        if job.stage == Stage.READING:
            raise ConflictError("The job stopped before it had read all of its input. Import the files again.")
        if job.discarded:
            raise ConflictError("A later job has removed this cancelled one's input. Import or recluster again.")
        # One crash stays on the count, as a batch that had one may be half divided.
        afresh = replace(job, step=job.step + 1, crashes=dict.fromkeys(job.crashes, 1), claims={})
        return replace(afresh, state="running", lease=Lease.mine(), error=None, finished=None)

    require_ready(collection)
    job = records.change_job(collection.store, records.get_job(collection.store, collection.name, job_id), reopen)
    collection.library.runner.start(job)
    return job


def resume_abandoned(collection: Collection) -> list[Job]:
    """Start again the jobs whose process is gone."""
    store = collection.store
    resumed = []
    for job in records.list_jobs(store, collection.name):
        if job.abandoned and (adopted := adopt(store, job)):
            if adopted.stage == Stage.READING:
                records.end_job(store, adopted, "failed", "It was cut short while reading. Import the files again.")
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
    _patiently(library, START_SECONDS, library.runner.check)


def _look(collection: Collection, job: Job, *, thoroughly: bool) -> Job:
    job = records.get_job(collection.store, collection.name, job.id)
    if thoroughly and job.state == "running":
        collection.library.runner.check()
        # On a full store a job cannot even record its failure, so only a write of our own can tell.
        values.update(collection.store.records, _PROBE, float, lambda _: time.time())
        resume_abandoned(collection)
    return job


def _patiently(library: Library, seconds: float, attempt: Callable[[], T]) -> T:
    """A command says what it is waiting for; a server answers at once."""
    deadline, said = time.monotonic() + seconds, ""
    while True:
        try:
            return attempt()
        except UnavailableError as error:
            if library.serving or isinstance(error, StoreFullError) or time.monotonic() > deadline:
                raise
            if str(error) != said:
                said = str(error)
                logger.warning("%s Waiting up to %d seconds.", said, seconds)
        time.sleep(0.5)
