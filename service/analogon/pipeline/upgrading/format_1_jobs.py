"""Converting format 1's job records, so that an unfinished job goes on after the upgrade."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec

from analogon.collection.library import Collection
from analogon.jobs.plan import Goal, Plan, Stage
from analogon.jobs.registry import Job, Report, change_job, list_jobs
from analogon.jobs.steps import WHOLE
from analogon.model.options import ClusterOptions
from analogon.pipeline.staging import Batches, Staged
from analogon.store import values


def convert_job_records(collection: Collection, convert_staged: Callable[[Job, Staged, bool], Staged]) -> None:
    """Give each job a plan. Format 1 counted documents on arrival, so those not yet written leave its report."""
    store = collection.store
    # A record that has been converted has no options.
    stored = values.read_all(store.records, f"jobs/{collection.name}/", _JobOptions)
    options = {one.id: one.options for one in stored if one.options is not None}
    for job in list_jobs(store, collection.name):
        plan = _plan_of(job, options[job.id]) if job.id in options else job.plan
        batches, unwritten = Batches(store.blobs, replace(job, plan=plan)), Counter[str]()
        overwrites = bool(options.get(job.id, {}).get("replace"))
        for name in _unwritten_batches(batches) if job.state != "done" else ():
            batch = [convert_staged(job, staged, overwrites) for staged in batches.get(name)]
            unwritten.update(staged.outcome for staged in batch)
            batches.rewrite(name, batch)
        if job.id in options:
            report = job.report + Report(**{outcome: -count for outcome, count in unwritten.items()})
            change_job(store, job, partial(_convert_job, plan=plan, report=report))


@dataclass(frozen=True, slots=True)
class _JobOptions:
    """Format 1 kept a job's plan as a dictionary."""

    id: str
    options: dict[str, Any] | None = None


def _unwritten_batches(batches: Batches) -> list[str]:
    job, names = batches.job, list(batches.sizes("received"))
    if job.stage == Stage.INDEXING:
        return [name for name in names if name in job.parts]
    is_before = job.stage == Stage.QUEUED or "received" in job.plan.origins
    return names if is_before and job.stage in (Stage.QUEUED, Stage.COLLECTING, Stage.ANALYSING, Stage.LEARNING) else []


def _convert_job(job: Job, plan: Plan, report: Report) -> Job:
    # A model that was fitted but never published has no text hashes, so it is fitted again.
    if job.stage in (Stage.PLACING, Stage.PUBLISHING):
        job = replace(job, stage=Stage.CLUSTERING, parts={WHOLE: job.total}, crashes={}, claims={})
    return replace(job, plan=plan, report=report)


def _plan_of(job: Job, options: dict[str, Any]) -> Plan:
    origins, encoder = tuple(options.get("origins", ())), options.get("model")
    is_waiting = job.stage in (Stage.READING, Stage.QUEUED, Stage.WAITING)
    if is_waiting:
        goal = None
    elif job.stage == Stage.EMBEDDING and not options.get("then_cluster"):
        goal = Goal.EMBED
    elif job.stage == Stage.LOADING or (job.stage == Stage.EMBEDDING and encoder):
        goal = Goal.LOAD_ENCODER
    elif "stored" in origins:
        goal = Goal.REBUILD
    else:
        goal = Goal.ADD if job.stage == Stage.INDEXING else Goal.RECLUSTER
    clustering = msgspec.convert(options.get("clustering"), ClusterOptions | None)
    must_recluster = job.kind == "recluster" and is_waiting
    received, fresh = options.get("received") or {}, bool(options.get("fresh"))
    return Plan(received, must_recluster, fresh, clustering, goal, origins, encoder)
