"""Moving a job through its stages. Every runner is made of these few calls, each safe to repeat."""

import logging
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from analogon.errors import AnalogonError, UnavailableError
from analogon.jobs.records import Job, Report, change_step, end_job
from analogon.settings import Settings
from analogon.store.protocol import Store

logger = logging.getLogger(__name__)

CRASHES_BEFORE_SPLITTING = 2


@dataclass(frozen=True, slots=True)
class Step:
    """A job's next stage. With no parts, the job is waiting, and its runner asks again a little later."""

    stage: str
    parts: dict[str, int] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    """Decisions to keep in the job's options."""


class Workflow(Protocol):
    """What the stages are and what they do."""

    @property
    def store(self) -> Store: ...

    @property
    def settings(self) -> Settings: ...

    def next_step(self, job: Job) -> Step | None:
        """What follows the job's finished stage; None when it is done."""

    def run_part(self, job: Job, part: str) -> Report: ...

    def split_part(self, job: Job, part: str) -> tuple[dict[str, int], Report]:
        """Smaller parts in place of one that keeps taking its process down; a single document is rejected."""


class Runner(Protocol):
    """Where jobs run."""

    def start(self, job: Job) -> None:
        """Take over a job that this process holds, and return at once."""

    def check(self) -> str:
        """Say who runs jobs, or raise `UnavailableError` when nobody does."""


def advance(workflow: Workflow, job: Job) -> Job:
    """Begin the next stage of a job that has no parts left, or end it."""
    step = workflow.next_step(job)
    if step is None:
        return end_job(workflow.store, job, "done")
    if not step.parts and step.stage == job.stage:
        return change_step(workflow.store, job, lambda now: now)
    total, options = sum(step.parts.values()), job.options | step.options
    return change_step(
        workflow.store,
        job,
        lambda now: replace(
            now, stage=step.stage, step=now.step + 1, parts=step.parts, total=total, options=options, crashes={}
        ),
    )


def run_part(workflow: Workflow, job: Job, part: str) -> Job:
    """Do one part and record it. Its report counts once, however often it runs."""
    if job.crashes.get(part, 0) >= CRASHES_BEFORE_SPLITTING:
        pieces, report = workflow.split_part(job, part)
    else:
        pieces, report = {}, workflow.run_part(job, part)

    def finish(now: Job) -> Job:
        if part not in now.parts:
            return now
        rest = {name: size for name, size in now.parts.items() if name != part}
        return replace(now, parts=rest | pieces, report=now.report + report)

    return change_step(workflow.store, job, finish)


def count_crash(store: Store, job: Job, part: str) -> Job:
    return change_step(store, job, lambda now: replace(now, crashes=now.crashes | {part: now.crashes.get(part, 0) + 1}))


def fail(store: Store, job: Job, error: Exception) -> Job:
    """End the job with a message for its owner."""
    if not isinstance(error, AnalogonError):
        logger.error("Job %s failed while %s", job.id, job.stage, exc_info=error)
    cause = str(error) if isinstance(error, AnalogonError) else f"Unexpected {type(error).__name__}: {error}."
    advice = " Retry the job when that is mended." if isinstance(error, UnavailableError) else ""
    return end_job(store, job, "failed", f"Failed while {job.stage}. {cause}{advice}")
