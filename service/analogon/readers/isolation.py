"""Running parsers in other processes, so that one that hangs, crashes or swells takes only its own file with it."""

import logging
import tempfile
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from analogon.errors import InvalidInputError
from analogon.messages import Message, message
from analogon.processes import HelperProcess, cores
from analogon.settings import Settings

_CHECK_SECONDS = 0.05
_STOPPED = message("Reading was stopped.")
_BUNDLE_TASKS = 8
_BUNDLE_SECONDS = 5

Result = TypeVar("Result")


class Pool:
    def __init__(self, settings: Settings, scratch: Path) -> None:
        self._settings = settings
        self._scratch = scratch
        self._threads = ThreadPoolExecutor(cores(), thread_name_prefix="reader")
        self._workers: dict[int, HelperProcess] = {}
        self._closing = threading.Event()
        self._quick: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    def submit(self, task: Callable[[], Result], output: Path | None = None) -> Future[Result]:
        """A task that breaks a limit fails with `InvalidInputError`. Its time starts anew whenever `output` grows."""
        return self._threads.submit(self._run, task, self._settings.max_parse_seconds, output)

    def submit_quick(self, task: Callable[[], Result]) -> Future[Result]:
        """Like `submit`, for a task that is quicker than a round trip. Such tasks are sent in bundles."""
        future: Future[Result] = Future()
        self._quick.append((task, future))
        self._threads.submit(self._run_bundle)
        return future

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.stop()

    def _run_bundle(self) -> None:
        bundle: list[tuple[Callable[[], Any], Future[Any]]] = []
        with suppress(IndexError):
            while len(bundle) < _BUNDLE_TASKS:
                bundle.append(self._quick.popleft())
        limit, results = self._settings.max_parse_seconds, {}
        if len(bundle) > 1:
            # If the bundle fails, its tasks run again one by one, which shows which file is at fault.
            with suppress(Exception):
                results = self._run(partial(_run_each, [task for task, _ in bundle]), min(limit, _BUNDLE_SECONDS))
        for place, (task, future) in enumerate(bundle):
            try:
                future.set_result(results[place] if place in results else self._run(task, limit))
            except Exception as error:
                future.set_exception(error)

    def _run(self, task: Callable[[], Result], seconds: float, output: Path | None = None) -> Result:
        if self._closing.is_set():
            raise InvalidInputError(_STOPPED)
        thread = threading.get_ident()
        worker = self._workers.pop(thread, None) or self._start_worker()
        future = worker.submit(task)
        if problem := self._watch(future, worker, seconds, output):
            worker.stop()
            raise InvalidInputError(problem)
        if 2 * worker.megabytes() > self._settings.max_parse_memory_mb:
            worker.stop()
        else:
            self._workers[thread] = worker
        return future.result()

    def _start_worker(self) -> HelperProcess:
        worker = HelperProcess()
        worker.submit(_prepare_process, self._scratch).result()
        return worker

    def _watch(self, future: Future[Any], worker: HelperProcess, seconds: float, output: Path | None) -> Message | None:
        megabytes = self._settings.max_parse_memory_mb
        deadline, written = time.monotonic() + seconds, 0
        while not wait([future], _CHECK_SECONDS).done:
            if output and (size := output.stat().st_size) > written:
                deadline, written = time.monotonic() + seconds, size
            if self._closing.is_set():
                return _STOPPED
            if time.monotonic() > deadline:
                return message(
                    "Reading it took more than %(seconds)s seconds. Split it, or raise ANALOGON_MAX_PARSE_SECONDS.",
                    seconds=f"{seconds:g}",
                )
            if worker.megabytes() > megabytes:
                return message(
                    "Reading it took more than %(megabytes)s MB of memory. "
                    "Split it, or raise ANALOGON_MAX_PARSE_MEMORY_MB.",
                    megabytes=f"{megabytes:,}",
                )
        if isinstance(future.exception(), BrokenExecutor):
            return message("The parser crashed on this file, which is probably damaged.")
        return None


def _run_each(tasks: Sequence[Callable[[], Result]]) -> dict[int, Result]:
    """The results of the tasks that succeed, by position."""
    results = {}
    for place, task in enumerate(tasks):
        with suppress(Exception):
            results[place] = task()
    return results


def _prepare_process(scratch: Path) -> None:
    """Runs first in each new process."""
    tempfile.tempdir = str(scratch)  # So that a process which is killed leaves nothing behind.
    # The libraries' warnings do not name the file, so they would only confuse. We report failures ourselves.
    logging.disable()
    warnings.simplefilter("ignore")
