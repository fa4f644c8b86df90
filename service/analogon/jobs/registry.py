"""Job records: the whole state of a piece of long work, so that any process can show it or carry it on."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

import xxhash

from analogon.errors import NotFoundError
from analogon.jobs.leases import Lease
from analogon.jobs.plan import Plan, Stage
from analogon.messages import Message
from analogon.store import values
from analogon.store.protocol import Store

State = Literal["running", "done", "failed", "cancelled"]

KEPT_JOBS = 100
_JOBS_PER_CLEARING = 20


@dataclass(frozen=True, slots=True)
class Report:
    """What became of an import's input. A document counts as added, replaced or moved once it is written."""

    added: int = 0
    replaced: int = 0
    moved: int = 0
    """Moved to a new id or source with their corrections and categories, as when their file was renamed."""
    unchanged: int = 0
    removed: int = 0
    skipped: int = 0
    rejected: int = 0

    @property
    def counts(self) -> dict[str, int]:
        return asdict(self)

    def __add__(self, other: "Report") -> "Report":
        return Report(**{outcome: number + getattr(other, outcome) for outcome, number in self.counts.items()})


@dataclass(frozen=True, slots=True)
class Job:
    """A job goes through stages. A stage is a set of parts that can run at once and are safe to repeat."""

    id: str
    collection: str
    kind: str
    stage: Stage
    created: float
    plan: Plan = field(default_factory=Plan)
    state: State = "running"
    step: int = 0
    """Rises with each stage, so that a late or repeated part of an earlier one changes nothing."""
    parts: dict[str, int] = field(default_factory=dict)
    """The stage's unfinished parts, each with its number of documents."""
    total: int = 0
    crashes: dict[str, int] = field(default_factory=dict)
    """How often each part has taken its process down."""
    claims: dict[str, Lease] = field(default_factory=dict)
    """The parts that workers are doing."""
    seconds: dict[str, float] = field(default_factory=dict)
    """Spent in each stage that is over."""
    report: Report = field(default_factory=Report)
    lease: Lease | None = None
    """None once the job has been handed to the workers."""
    finished: float | None = None
    error: str | None = None
    failure: Message | None = None
    """The error as data."""
    has_kept: bool = False
    """Whether it may have blobs under `kept`."""
    discarded: bool = False
    """It was cancelled and its input has been removed, so it cannot be retried."""

    @property
    def done(self) -> int:
        return self.total - sum(self.parts.values())

    @property
    def free_parts(self) -> list[str]:
        """Largest first, so that the processes of a stage finish together."""
        return sorted(self.parts.keys() - self.claims.keys(), key=lambda part: (-self.parts[part], part))

    @property
    def abandoned(self) -> bool:
        return self.state == "running" and self.lease is not None and self.lease.has_lapsed()

    @property
    def scratch(self) -> str:
        """The prefix of the blobs that its stages hand on."""
        return f"jobs/{self.collection}/{self.id}/scratch/"

    @property
    def kept(self) -> str:
        """The prefix of the blobs that last as long as its record."""
        return f"jobs/{self.collection}/{self.id}/kept/"

    def without_part(self, part: str) -> "Job":
        parts, crashes, claims = (_without(table, part) for table in (self.parts, self.crashes, self.claims))
        return replace(self, parts=parts, crashes=crashes, claims=claims)

    def with_crash(self, part: str) -> "Job":
        crashes = self.crashes | {part: self.crashes.get(part, 0) + 1}
        return replace(self, crashes=crashes, claims=_without(self.claims, part))

    def with_stage_time(self) -> "Job":
        """Add the time since the last stage ended to the present stage."""
        spent = time.time() - self.created - sum(self.seconds.values())
        return replace(
            self, seconds=self.seconds | {self.stage.value: round(self.seconds.get(self.stage, 0) + spent, 3)}
        )


def create_job(store: Store, collection: str, kind: str, stage: Stage, plan: Plan | None = None) -> Job:
    job_id = values.new_id()
    job = Job(job_id, collection, kind, stage, time.time(), plan or Plan(), lease=Lease.mine())
    return values.update(store.records, _name(collection, job_id), Job, lambda _: job)


def get_job(store: Store, collection: str, job_id: str) -> Job:
    return _require(values.read(store.records, _name(collection, job_id), Job), job_id)


def list_jobs(store: Store, collection: str | None = None) -> list[Job]:
    """One collection's jobs or everyone's, newest first."""
    jobs = values.read_all(store.records, f"jobs/{collection}/" if collection else "jobs/", Job)
    return sorted(jobs, key=lambda job: job.id, reverse=True)


def change_job(store: Store, job: Job, change: Callable[[Job], Job]) -> Job:
    """Apply `change` atomically to the job as it is stored now."""
    return values.update(store.records, _name(job.collection, job.id), Job, lambda now: change(_require(now, job.id)))


def change_step(store: Store, job: Job, change: Callable[[Job], Job]) -> Job:
    """As `change_job`, but do nothing if the job has ended or moved on since `job` was read."""
    return change_job(store, job, lambda now: change(now) if (now.state, now.step) == ("running", job.step) else now)


def goes_on(store: Store, job: Job) -> bool:
    """A job that was cancelled meanwhile must write and publish nothing more."""
    now = get_job(store, job.collection, job.id)
    return (now.state, now.step) == ("running", job.step)


def end_job(store: Store, job: Job, state: State, failure: Message | None = None) -> Job:
    """A failed or cancelled job keeps its parts and its scratch blobs, so that a retry goes on from there."""
    error = str(failure) if failure else None
    return change_step(
        store,
        job,
        lambda now: replace(now.with_stage_time(), state=state, error=error, failure=failure, finished=time.time()),
    )


def tidy_up(store: Store, job: Job) -> None:
    store.blobs.delete(job.scratch)
    # Listing the jobs costs more than adding a document does, so only some jobs look for old ones.
    if xxhash.xxh32_intdigest(job.id.encode()) % _JOBS_PER_CLEARING:
        return
    for old in list_jobs(store, job.collection)[KEPT_JOBS:]:
        if old.state != "running":
            delete_job(store, old)


def delete_job(store: Store, job: Job) -> None:
    store.blobs.delete(f"{_name(job.collection, job.id)}/")
    store.records.delete(_name(job.collection, job.id))


def take_lock(store: Store, job: Job) -> bool:
    """Try to take the collection's rebuild lock. The job holds it until it ends or is abandoned."""

    def claim(holder_id: str | None) -> str:
        if holder_id is None or holder_id == job.id:
            return holder_id or job.id
        holder = values.read(store.records, _name(job.collection, holder_id), Job)
        return holder_id if holder and holder.state == "running" and not holder.abandoned else job.id

    return values.update(store.records, f"locks/{job.collection}", str, claim) == job.id


def _without(table: dict[str, Any], name: str) -> dict[str, Any]:
    return {other: value for other, value in table.items() if other != name}


def _name(collection: str, job_id: str) -> str:
    return f"jobs/{collection}/{job_id}"


def _require(job: Job | None, job_id: str) -> Job:
    if job is None:
        raise NotFoundError("There is no job %(job_id)s.", job_id=repr(job_id))
    return job
