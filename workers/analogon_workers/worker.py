"""The Celery worker and its one task."""

import logging
import os
import secrets
import socket
import threading
from contextlib import suppress
from functools import cache

from celery import signals

from analogon.errors import AnalogonError, UnavailableError
from analogon.jobs.broker import WORK_TASK, Broker, WorkerRunner
from analogon.jobs.steps import Workflow
from analogon.jobs.working import sweep, work
from analogon.operations.opening import open_workflow
from analogon.settings import Settings

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2


def run_worker(settings: Settings, processes: int) -> None:
    """Work until told to stop. SIGTERM lets the parts under way finish."""
    name = f"{socket.gethostname()}-{secrets.token_hex(4)}"
    broker, stopping = Broker(settings), threading.Event()

    def work_on(collection: str, job_id: str) -> None:
        workflow, runner = _open_once(settings, os.getpid())
        try:
            work(workflow, runner, name, collection, job_id)
        except UnavailableError as error:
            logger.warning("Job %s must wait. %s", job_id, error)

    lookout = threading.Thread(target=_look_out, args=(settings, name, processes, stopping), daemon=True)
    # The pool has forked by now, so its first processes inherit no thread's locks.
    signals.worker_ready.connect(lambda **_: lookout.start(), weak=False)
    # With a receiver here, Celery leaves the logging set-up alone.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    broker.app.task(work_on, name=WORK_TASK)
    try:
        broker.app.Worker(
            hostname=name, concurrency=processes, queues=broker.queues, quiet=True, without_heartbeat=True
        ).start()
    finally:
        stopping.set()
        with suppress(UnavailableError):
            broker.withdraw(name)


def _look_out(settings: Settings, name: str, processes: int, stopping: threading.Event) -> None:
    workflow, runner = _open_once(settings, os.getpid())
    while True:
        try:
            with suppress(UnavailableError):
                runner.broker.announce(name, processes)
            sweep(workflow, runner, name)
        except Exception as error:
            logger.warning("Could not look for lost work. %s", error, exc_info=not isinstance(error, AnalogonError))
        if stopping.wait(SWEEP_SECONDS):
            return


@cache
def _open_once(settings: Settings, _process: int) -> tuple[Workflow, WorkerRunner]:
    """Once for each process, as connections must not cross a fork."""
    workflow = open_workflow(settings)
    return workflow, WorkerRunner(workflow)
