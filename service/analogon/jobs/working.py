"""What a worker does: its processes take parts, and its main process looks out for work that was lost."""

from contextlib import suppress

from analogon.errors import NotFoundError
from analogon.jobs.broker import HANDED_OVER, WorkerRunner
from analogon.jobs.claims import claim_part, review_claims
from analogon.jobs.registry import Job, get_job
from analogon.jobs.steps import Workflow, advance, run_part


def work(workflow: Workflow, runner: WorkerRunner, worker: str, collection: str, job_id: str) -> None:
    """Do one part of the job. Whoever finishes a stage's last part begins the next stage."""
    with suppress(NotFoundError):
        workflow.upgrade(collection)
        job = get_job(workflow.store, collection, job_id)
        if not job.parts:
            job = _advance_to_work(workflow, job)
            # A small import's only part is done here at once, which saves its user a trip through the broker.
            if len(job.parts) != 1 or not workflow.is_urgent(job):
                _ring_for(runner, job)
                return
        before, part = claim_part(workflow.store, job, worker)
        job = _advance_to_work(workflow, before if part is None else run_part(workflow, before, part))
        if job.step != before.step or job.parts.keys() - before.parts.keys():
            _ring_for(runner, job)


def _advance_to_work(workflow: Workflow, job: Job) -> Job:
    """Advance the job until it has parts to do, has ended, or must wait."""
    while job.state == "running" and not job.parts:
        step, job = job.step, advance(workflow, job)
        if job.step == step:
            break
    return job


def _ring_for(runner: WorkerRunner, job: Job) -> None:
    if job.state == "running" and job.parts:
        runner.ring(job)


def sweep(workflow: Workflow, runner: WorkerRunner, worker: str) -> None:
    """Free the parts of dead processes, and call again for work that is due while its queue stands empty."""
    jobs = [
        review_claims(workflow.store, job, worker) if job.claims and workflow.is_upgraded(job.collection) else job
        for job in _list_handed_over(workflow)
    ]
    urgent_calls, other_calls = runner.broker.depths()
    for job in jobs:
        is_due = job.state == "running" and (job.free_parts or not job.parts)
        if is_due and not (urgent_calls if workflow.is_urgent(job) else other_calls):
            runner.ring(job)


def _list_handed_over(workflow: Workflow) -> list[Job]:
    store, jobs = workflow.store, {}
    for name, _ in list(store.records.scan(HANDED_OVER)):
        collection, job_id, _ = name.removeprefix(HANDED_OVER).split("/")
        with suppress(NotFoundError):
            if (job := get_job(store, collection, job_id)).state == "running":
                jobs[job_id] = job
                continue
        store.records.delete(name)
    return list(jobs.values())
