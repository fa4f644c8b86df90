"""A collection's status and dashboard, and the health of the store and the workers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime

from analogon.collection.library import Collection, Library
from analogon.errors import UnavailableError
from analogon.jobs import registry
from analogon.operations.admin.jobs import JobStatus, list_jobs
from analogon.operations.clusters.history import Drift, measure_drift
from analogon.operations.clusters.links import ClusterNode
from analogon.operations.clusters.trends import Unit, trends
from analogon.store.protocol import Selection

RECENT_JOBS = 10
SHOWN_LANGUAGES = 12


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
    return Status(collection.name, collection.size(), _describe_model(collection), jobs, health(collection.library))


def health(library: Library) -> dict[str, Health]:
    checks = {"store": library.store.check, **library.runner.checks}
    return {part: _run_check(check) for part, check in checks.items()}


def queue_depth(library: Library) -> int:
    """The parts of running jobs, in all collections, that no worker has begun or that this machine has not finished."""
    return sum(len(job.free_parts) for job in registry.list_jobs(library.store) if job.state == "running")


@dataclass(frozen=True, slots=True)
class Timeline:
    dated: bool
    """It follows the documents' own dates. If they have none, it counts what the kept jobs added on each day."""
    unit: Unit
    periods: list[date]
    totals: list[int]


@dataclass(frozen=True, slots=True)
class Dashboard:
    status: Status
    languages: dict[str, int]
    """Documents by language code, most first."""
    timeline: Timeline
    clusters: list[ClusterNode]
    drift: Drift
    queue_depth: int


def dashboard(collection: Collection) -> Dashboard:
    view = collection.view()
    return Dashboard(
        status(collection),
        dict(collection.index.facets(Selection(), SHOWN_LANGUAGES).get("language", [])),
        _build_timeline(collection),
        [ClusterNode(cluster.id, cluster.label, cluster.size) for cluster in view.clusters()],
        measure_drift(view),
        queue_depth(collection.library),
    )


def _describe_model(collection: Collection) -> ModelStatus | None:
    info = collection.state().model
    if info is None:
        return None
    view, built = collection.view(), datetime.fromtimestamp(info.built, UTC)
    return ModelStatus(info.version, built, info.documents, len(view.clusters()), view.change_count)


def _run_check(check: Callable[[], str]) -> Health:
    try:
        return Health(True, check())
    except UnavailableError as error:
        return Health(False, str(error))


def _build_timeline(collection: Collection) -> Timeline:
    dated = trends(collection)
    if dated.periods:
        return Timeline(True, dated.unit, dated.periods, dated.totals)
    added = Counter[date]()
    for job in list_jobs(collection):
        added[job.created.date()] += job.report.added
    days = sorted(+added)
    return Timeline(False, "day", days, [added[day] for day in days])
