"""Moving a job through its stages. Every runner is made of these few calls, each safe to repeat."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from analogon.errors import AnalogonError, NotFoundError, StoreFullError, UnavailableError
from analogon.jobs.plan import Plan, Stage
from analogon.jobs.registry import Job, Report, change_job, change_step, end_job, get_job, tidy_up
from analogon.messages import Message, message
from analogon.retrying import pauses
from analogon.settings import Settings
from analogon.store.protocol import Store

logger = logging.getLogger(__name__)

WHOLE = "all"
"""The one part of a stage that cannot be shared out."""
MOST_CRASHES = 3
RETRY_SECONDS = 2
REFUSALS = 5
"""How often a store that answers may refuse the same work before the job fails."""


@dataclass(frozen=True, slots=True)
class Step:
    """A job's next stage. The same stage with no parts means that it is waiting, and its runner asks again later."""

    stage: Stage
    parts: dict[str, int] = field(default_factory=dict)
    plan: Plan | None = None
    """None leaves the job's plan as it is."""


@dataclass(frozen=True, slots=True)
class Outcome:
    report: Report = field(default_factory=Report)
    pieces: dict[str, int] = field(default_factory=dict)
    """Smaller parts that take this one's place."""


class Workflow(Protocol):
    """What the stages are and what they do."""

    @property
    def store(self) -> Store: ...

    @property
    def settings(self) -> Settings: ...

    def next_step(self, job: Job) -> Step | None:
        """What follows the job's finished stage; None when it is done."""

    def run_part(self, job: Job, part: str) -> Outcome:
        """Do the part or, where `job.crashes` says that it takes its process down, divide it or give it up."""

    def is_upgraded(self, name: str) -> bool:
        """Until its collection is in this release's format, a job's record must not be rewritten."""

    def upgrade(self, name: str) -> None: ...

    def clear_up(self) -> None:
        """Remove what jobs have written since their collections were deleted."""

    def is_urgent(self, job: Job) -> bool:
        """Whether somebody is waiting for the job's documents, so that its parts go before a rebuild's."""


class Runner(Protocol):
    """Where jobs run."""

    def start(self, job: Job) -> None:
        """Take over a job that this process holds, and return at once."""

    def check(self) -> str:
        """Say who runs jobs, or raise `UnavailableError` when nobody does."""

    @property
    def checks(self) -> dict[str, Callable[[], str]]:
        """A check for each service that the runner relies on, by name."""


def advance(workflow: Workflow, job: Job) -> Job:
    """Begin the next stage of a job that has no parts left, or end it."""

    def begin(now: Job, step: Step) -> Job:
        if not step.parts and step.stage == now.stage:
            return now
        total, plan = sum(step.parts.values()), step.plan or now.plan
        return replace(
            now.with_stage_time(), stage=step.stage, step=now.step + 1, parts=step.parts, total=total, plan=plan
        )

    def attempt() -> Job:
        if job.stage == Stage.TIDYING:
            tidy_up(workflow.store, job)
            workflow.clear_up()
            return end_job(workflow.store, job, "done")
        step = workflow.next_step(job) or Step(Stage.TIDYING)
        return change_step(workflow.store, job, lambda now: begin(now, step))

    return _persist(workflow.store, job, attempt, lambda now: True)


def run_part(workflow: Workflow, job: Job, part: str) -> Job:
    """Do one part and record it. Its report counts once, however often it runs."""

    def is_mine(now: Job) -> bool:
        # A process that was taken for dead must not speak for a part that another has divided since.
        return part in now.parts and now.crashes.get(part) == job.crashes.get(part)

    def finish(now: Job, outcome: Outcome) -> Job:
        # A part that ends after its job was cancelled has done its work all the same.
        if now.step != job.step or not is_mine(now):
            return now
        now = now.without_part(part)
        return replace(now, parts=now.parts | outcome.pieces, report=now.report + outcome.report)

    def attempt() -> Job:
        outcome = workflow.run_part(job, part)
        return change_job(workflow.store, job, lambda now: finish(now, outcome))

    try:
        return _persist(workflow.store, job, attempt, is_mine)
    except NotFoundError:
        workflow.clear_up()
        raise


def fail(store: Store, job: Job, error: Exception, *, can_retry: bool = True) -> Job:
    """End the job with a message for its owner."""
    unexpected = message("Unexpected %(kind)s: %(error)s.", kind=type(error).__name__, error=error)
    cause, stage = error.message if isinstance(error, AnalogonError) else unexpected, Message(job.stage.value)
    if can_retry and isinstance(error, UnavailableError):
        failure = message(
            "Failed while %(stage)s. %(cause)s Retry the job when that is mended.", stage=stage, cause=cause
        )
    else:
        failure = message("Failed while %(stage)s. %(cause)s", stage=stage, cause=cause)
    ended = end_job(store, job, "failed", failure)
    # What goes wrong after a job has ended, as when its process exits, is no news.
    if ended.failure == failure and not isinstance(error, AnalogonError):
        logger.error("Job %s failed while %s", job.id, job.stage, exc_info=error)
    return ended


def _persist(store: Store, job: Job, attempt: Callable[[], Job], is_mine: Callable[[Job], bool]) -> Job:
    """Outlast an outage of the store; any other error fails the job. Raises only when the job has been deleted."""
    refusals = 0
    for _ in pauses(first=RETRY_SECONDS, longest=RETRY_SECONDS):
        try:
            return attempt()
        except Exception as error:
            try:
                now = get_job(store, job.collection, job.id)
                refusals += 1
                if (now.state, now.step) != ("running", job.step) or not is_mine(now):
                    return now
                if refusals >= REFUSALS or isinstance(error, StoreFullError) or not isinstance(error, UnavailableError):
                    return fail(store, job, error)
            except UnavailableError as outage:
                logger.info("Job %s is waiting. %s", job.id, outage)
    raise AssertionError
