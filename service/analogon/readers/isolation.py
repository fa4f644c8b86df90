"""Running parsers in other processes, so that one that hangs, crashes or swells takes only its own file with it."""

import logging
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

from analogon.errors import InvalidInputError
from analogon.processes import HelperProcess, cores
from analogon.settings import Settings

_CHECK_SECONDS = 0.05

Result = TypeVar("Result")


class Pool:
    def __init__(self, settings: Settings, scratch: Path) -> None:
        self._settings = settings
        self._scratch = scratch
        self._threads = ThreadPoolExecutor(cores(), thread_name_prefix="reader")
        self._workers: dict[int, HelperProcess] = {}
        self._closing = threading.Event()

    def submit(self, task: Callable[[], Result], output: Path | None = None) -> Future[Result]:
        """A task that breaks a limit fails with `InvalidInputError`. Its time starts anew whenever `output` grows."""
        return self._threads.submit(self._run, task, output)

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            worker.stop()

    def _run(self, task: Callable[[], Result], output: Path | None) -> Result:
        thread = threading.get_ident()
        worker = self._workers.pop(thread, None) or self._started()
        future = worker.submit(task)
        if problem := self._watch(future, worker, output):
            worker.stop()
            raise InvalidInputError(problem)
        if 2 * worker.megabytes() > self._settings.max_parse_memory_mb:
            worker.stop()
        else:
            self._workers[thread] = worker
        return future.result()

    def _started(self) -> HelperProcess:
        worker = HelperProcess()
        worker.submit(_prepare, self._scratch).result()
        return worker

    def _watch(self, future: Future[Any], worker: HelperProcess, output: Path | None) -> str | None:
        seconds, megabytes = self._settings.max_parse_seconds, self._settings.max_parse_memory_mb
        deadline, written = time.monotonic() + seconds, 0
        while not wait([future], _CHECK_SECONDS).done:
            if output and (size := output.stat().st_size) > written:
                deadline, written = time.monotonic() + seconds, size
            if self._closing.is_set():
                return "Reading was stopped."
            if time.monotonic() > deadline:
                return f"Reading it took more than {seconds:g} seconds. Split it, or raise ANALOGON_MAX_PARSE_SECONDS."
            if worker.megabytes() > megabytes:
                return (
                    f"Reading it took more than {megabytes:,} MB of memory."
                    " Split it, or raise ANALOGON_MAX_PARSE_MEMORY_MB."
                )
        if isinstance(future.exception(), BrokenExecutor):
            return "The parser crashed on this file, which is probably damaged."
        return None


def _prepare(scratch: Path) -> None:
    """Runs first in each new process."""
    tempfile.tempdir = str(scratch)  # So that a process which is killed leaves nothing behind.
    # What goes wrong is reported with the file's name; the libraries' own remarks come without it.
    logging.disable()
    warnings.simplefilter("ignore")
