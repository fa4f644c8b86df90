"""How a collection stands, and whether the parts that serve it are well."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from analogon.errors import UnavailableError
from analogon.jobs import records
from analogon.operations.collection import Collection
from analogon.operations.jobs import JobStatus, list_jobs
from analogon.operations.library import Library

RECENT_JOBS = 10


@dataclass(frozen=True, slots=True)
class Health:
    ok: bool
    detail: str


@dataclass(frozen=True, slots=True)
class ModelStatus:
    version: str
    built: datetime
    documents: int
    clusters: int
    changed: int
    """Documents added, replaced or deleted since it was built."""


@dataclass(frozen=True, slots=True)
class Status:
    collection: str
    documents: int
    model: ModelStatus | None
    jobs: list[JobStatus]
    """All that are under way and the latest others, newest first."""
    health: dict[str, Health]


def status(collection: Collection) -> Status:
    jobs = [job for place, job in enumerate(list_jobs(collection)) if place < RECENT_JOBS or job.finished is None]
    return Status(collection.name, collection.size(), _model(collection), jobs, health(collection.library))


def health(library: Library) -> dict[str, Health]:
    checks = {"store": library.store.check, **library.runner.checks}
    return {part: _checked(check) for part, check in checks.items()}


def queue_depth(library: Library) -> int:
    """The parts of running jobs, in all collections, that no worker has begun or that this machine has not finished."""
    return sum(len(job.free_parts) for job in records.list_jobs(library.store) if job.state == "running")


def _model(collection: Collection) -> ModelStatus | None:
    info = collection.state().model
    if info is None:
        return None
    view, built = collection.view(), datetime.fromtimestamp(info.built, UTC)
    return ModelStatus(info.version, built, info.documents, len(view.clusters()), view.changed)


def _checked(check: Callable[[], str]) -> Health:
    try:
        return Health(True, check())
    except UnavailableError as error:
        return Health(False, str(error))
