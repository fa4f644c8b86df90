"""Handing jobs to Celery workers through Redis, which holds nothing that cannot be lost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import redis
import xxhash
from celery import Celery
from kombu.exceptions import OperationalError

from analogon.errors import InvalidInputError, UnavailableError
from analogon.jobs.registry import Job, change_job
from analogon.jobs.steps import Workflow
from analogon.settings import Settings

WORK_TASK = "analogon.work"
HANDED_OVER = "handed-over/"
"""Records that name the workers' jobs, so that looking for lost work never reads the finished ones."""
PRESENCE_SECONDS = 8
TIMEOUT_SECONDS = 3


class Broker:
    """Queues and keys are named after the store, so that set-ups can share a Redis without taking each other's work."""

    def __init__(self, settings: Settings) -> None:
        self._url = settings.redis_url or ""
        if urlsplit(self._url).scheme not in ("redis", "rediss"):
            raise InvalidInputError("Set ANALOGON_REDIS_URL to an address such as redis://localhost:6379/0.")
        self._place = urlsplit(self._url).netloc.rpartition("@")[2]
        embedded = f"analogon-{xxhash.xxh32_hexdigest(bytes(settings.folder.resolve()))}"
        self._name = settings.elasticsearch_prefix if settings.elasticsearch_url else embedded
        self.queues = f"{self._name}.documents", f"{self._name}.rebuilds"
        """The urgent one first."""

    @cached_property
    def app(self) -> Any:
        app = Celery("analogon", broker=self._url, set_as_current=False)
        app.conf.update(
            accept_content=["json"],
            task_ignore_result=True,
            # With these two a process fetches a task only when it is free, so an urgent one is never behind a backlog.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            task_publish_retry=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_remote_control=False,
            broker_transport_options={"queue_order_strategy": "priority", "socket_connect_timeout": TIMEOUT_SECONDS},
        )
        return app

    def ring(self, job: Job, *, urgent: bool) -> None:
        """Call for one process for each part that nobody is doing, or for one to begin the next stage."""
        with self._reporting_failures(), self.app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            for _ in range(len(job.free_parts) if job.parts else 1):
                queue = self.queues[0 if urgent else 1]
                self.app.send_task(WORK_TASK, (job.collection, job.id), queue=queue, connection=connection)

    def check(self) -> str:
        return f"Redis at {self._place}, with {sum(self.depths())} tasks waiting"

    def depths(self) -> list[int]:
        with self._reporting_failures():
            return [self._redis.llen(queue) for queue in self.queues]

    def announce(self, worker: str, processes: int) -> None:
        with self._reporting_failures():
            self._redis.set(f"{self._name}.workers.{worker}", processes, ex=PRESENCE_SECONDS)

    def withdraw(self, worker: str) -> None:
        with self._reporting_failures():
            self._redis.delete(f"{self._name}.workers.{worker}")

    def workers(self) -> list[int]:
        """How many processes each living worker has."""
        with self._reporting_failures():
            names = set(self._redis.scan_iter(f"{self._name}.workers.*", count=1000))
            return [int(processes) for processes in self._redis.mget(names) if processes] if names else []

    @cached_property
    def _redis(self) -> Any:
        return redis.Redis.from_url(self._url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS)

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        try:
            yield
        except (redis.RedisError, OperationalError) as error:
            raise UnavailableError(
                "Redis at %(place)s cannot be used: %(error)s", place=self._place, error=error
            ) from None


class WorkerRunner:
    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self.broker = Broker(workflow.settings)

    def start(self, job: Job) -> None:
        store = self._workflow.store
        store.records.put(f"{HANDED_OVER}{job.collection}/{job.id}/{job.step}", b"true", None)
        self.ring(change_job(store, job, lambda now: replace(now, lease=None)))

    def ring(self, job: Job) -> None:
        # The workers find a job whose call was lost by themselves.
        with suppress(UnavailableError):
            self.broker.ring(job, urgent=self._workflow.is_urgent(job))

    def check(self) -> str:
        workers = self.broker.workers()
        if not workers:
            raise UnavailableError("No worker is running. Start one with `analogon worker`, with the same settings.")
        return f"Celery workers: {len(workers)}, with {sum(workers)} processes in all"

    @property
    def checks(self) -> dict[str, Callable[[], str]]:
        return {"broker": self.broker.check, "workers": self.check}
