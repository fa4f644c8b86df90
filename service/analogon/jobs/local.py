"""Running jobs on this machine's cores, with no broker."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import cache

from analogon.errors import AnalogonError, NotFoundError
from analogon.jobs.claims import holding
from analogon.jobs.registry import Job, change_step, get_job
from analogon.jobs.steps import Workflow, advance, fail, run_part
from analogon.processes import HelperProcess, cores
from analogon.settings import Settings

logger = logging.getLogger(__name__)

OpenWorkflow = Callable[[Settings], Workflow]

WAIT_SECONDS = 0.2
SMALL_STAGE = 200
"""Documents in a one-part stage that takes less time than a helper process needs to start."""


class LocalRunner:
    """Drives each job from a thread, and spreads its parts over helper processes.

    A server sets `spare_this_process`, so that heavy work never competes with its requests for the interpreter.
    """

    def __init__(self, workflow: Workflow, open_workflow: OpenWorkflow, *, spare_this_process: bool) -> None:
        self._workflow = workflow
        self._open_workflow = open_workflow
        self._spare_this_process = spare_this_process

    def start(self, job: Job) -> None:
        threading.Thread(target=self._drive, args=(job,), name=f"job-{job.id}", daemon=True).start()

    def check(self) -> str:
        return "this machine"

    @property
    def checks(self) -> dict[str, Callable[[], str]]:
        return {"workers": self.check}

    def _drive(self, job: Job) -> None:
        store = self._workflow.store
        helpers = [_Helper() for _ in range(cores())]
        try:
            with holding(store, job):
                while job.state == "running":
                    job = self._run_stage(job, helpers) if job.parts else self._advance(job)
        except NotFoundError:
            logger.info("Job %s ended, as its collection was deleted", job.id)
        except Exception as error:
            # With the store gone the lease lapses instead, and a later process carries on.
            with suppress(AnalogonError):
                fail(store, job, error)
        finally:
            for helper in helpers:
                helper.close()

    def _advance(self, job: Job) -> Job:
        advanced = advance(self._workflow, job)
        if advanced.state == "running" and advanced.step == job.step:
            time.sleep(WAIT_SECONDS)
        return advanced

    def _run_stage(self, job: Job, helpers: list["_Helper"]) -> Job:
        waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
        for part in job.free_parts:
            waiting.put(part)
        is_small = len(job.parts) == 1 and job.total <= SMALL_STAGE
        works_here = not job.crashes and (is_small or not self._spare_this_process)
        places: list[_Helper | None] = [None, *helpers[1:]] if works_here else [*helpers]
        errors: list[Exception] = []

        def work(helper: _Helper | None) -> None:
            try:
                while not errors and self._run_part(job, waiting.get_nowait(), helper).state == "running":
                    pass
            except queue.Empty:
                pass
            except Exception as error:
                errors.append(error)

        threads = [threading.Thread(target=work, args=(place,), daemon=True) for place in places[: len(job.parts)]]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        if errors:
            raise errors[0]
        return get_job(self._workflow.store, job.collection, job.id)

    def _run_part(self, job: Job, part: str, helper: "_Helper | None") -> Job:
        if helper is None:
            return run_part(self._workflow, job, part)
        try:
            return helper.run(self._open_workflow, self._workflow.settings, job, part)
        except BrokenExecutor:
            helper.close()
            return change_step(self._workflow.store, job, lambda now: now.with_crash(part))


class _Helper:
    """A process that is started when first needed, and again after a crash."""

    def __init__(self) -> None:
        self._process: HelperProcess | None = None

    def run(self, open_workflow: OpenWorkflow, settings: Settings, job: Job, part: str) -> Job:
        self._process = self._process or HelperProcess()
        return self._process.submit(_run_in_helper, open_workflow, settings, job, part).result()

    def close(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None


def _run_in_helper(open_workflow: OpenWorkflow, settings: Settings, job: Job, part: str) -> Job:
    return run_part(_open_once(open_workflow, settings), job, part)


@cache
def _open_once(open_workflow: OpenWorkflow, settings: Settings) -> Workflow:
    return open_workflow(settings)
