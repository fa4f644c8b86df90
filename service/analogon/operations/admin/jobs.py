"""Watching, cancelling and retrying jobs."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from analogon.collection.library import Collection
from analogon.documents import Rejection
from analogon.errors import ConflictError
from analogon.jobs import registry
from analogon.jobs.leases import Lease
from analogon.jobs.plan import Stage
from analogon.jobs.registry import Job, Report
from analogon.messages import Message
from analogon.pipeline.control import require_ready
from analogon.pipeline.staging import Remarks, remarks_of
from analogon.readers.items import Skipped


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
    failure: Message | None
    """The error as data."""
    report: Report
    seconds: dict[str, float]
    """The time spent in each finished stage."""
    can_retry: bool


@dataclass(frozen=True, slots=True)
class JobDetails(JobStatus):
    rejections: list[Rejection]
    notes: list[str]
    skipped: list[Skipped]
    """Files and sheets that were passed over."""
    replaced: list[str]
    """The ids of the documents that it overwrote."""


def describe_job(job: Job) -> JobStatus:
    return JobStatus(
        id=job.id,
        collection=job.collection,
        kind=job.kind,
        state="interrupted" if job.abandoned else job.state,
        stage=job.stage.value,
        done=job.done,
        total=job.total,
        created=datetime.fromtimestamp(job.created, UTC),
        finished=datetime.fromtimestamp(job.finished, UTC) if job.finished else None,
        error=job.error,
        failure=job.failure,
        report=job.report,
        seconds=job.seconds,
        can_retry=(job.abandoned or job.state in ("failed", "cancelled"))
        and job.stage != Stage.READING
        and not job.discarded,
    )


def list_jobs(collection: Collection) -> list[JobStatus]:
    return [describe_job(job) for job in registry.list_jobs(collection.store, collection.name)]


def job_details(collection: Collection, job_id: str) -> JobDetails:
    job = registry.get_job(collection.store, collection.name, job_id)
    status, remarks = describe_job(job), remarks_of(collection.store.blobs, job)
    shared = {name: getattr(status, name) for name in JobStatus.__slots__}
    notes = [str(note) for note in remarks.notes]
    return JobDetails(
        **shared, rejections=remarks.rejections, notes=notes, skipped=remarks.skipped, replaced=remarks.replaced
    )


def job_remarks(collection: Collection, job_id: str) -> Remarks:
    """With the notes as data, for an interface that words them itself."""
    return remarks_of(collection.store.blobs, registry.get_job(collection.store, collection.name, job_id))


def cancel_job(collection: Collection, job_id: str) -> JobStatus:
    """Parts under way run to their end, and documents that were written stay."""

    def cancel(job: Job) -> Job:
        if job.state != "running":
            raise ConflictError("The job has already ended: it is %(state)s.", state=job.state)
        return replace(job, state="cancelled", finished=time.time())

    job = registry.get_job(collection.store, collection.name, job_id)
    job = registry.change_job(collection.store, job, cancel)
    collection.note_leftovers()
    return describe_job(job)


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
        return replace(afresh, state="running", lease=Lease.mine(), error=None, failure=None, finished=None)

    require_ready(collection)
    job = registry.change_job(collection.store, registry.get_job(collection.store, collection.name, job_id), reopen)
    collection.library.runner.start(job)
    return job
