"""The figures by which an admin sees how a collection stands."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from analogon.operations.collection import Collection
from analogon.operations.history import Drift, drift_of
from analogon.operations.jobs import list_jobs
from analogon.operations.links import ClusterNode
from analogon.operations.status import Status, queue_depth, status
from analogon.operations.trends import Unit, trends
from analogon.store.protocol import Selection

LANGUAGES = 12


@dataclass(frozen=True, slots=True)
class Timeline:
    dated: bool
    """By the documents' own dates. Where they have none, it counts what the kept jobs added on each day."""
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
        dict(collection.index.facets(Selection(), LANGUAGES).get("language", [])),
        _timeline(collection),
        [ClusterNode(cluster.id, cluster.label, cluster.size) for cluster in view.clusters()],
        drift_of(view),
        queue_depth(collection.library),
    )


def _timeline(collection: Collection) -> Timeline:
    dated = trends(collection)
    if dated.periods:
        return Timeline(True, dated.unit, dated.periods, dated.totals)
    added = Counter[date]()
    for job in list_jobs(collection):
        added[job.created.date()] += job.report.added
    days = sorted(+added)
    return Timeline(False, "day", days, [added[day] for day in days])
