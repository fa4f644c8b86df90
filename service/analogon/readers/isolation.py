"""Running parsers in other processes, so that one that hangs, crashes or swells takes only its own file with it.

loky starts its processes without importing the main module, so this works from notebooks and unguarded scripts too.
A loky pool fails as a whole when one of its processes dies; so each process is a pool of its own, tended by a thread.
"""

import logging
import os
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import loky
import psutil

from analogon.errors import InvalidInputError
from analogon.settings import Settings

_CHECK_SECONDS = 0.05
# Each process has a core to itself, and Tesseract is far slower when its threads compete.
# loky would replace a process that has grown, and the new one would go unwatched; `_run` does that instead.
_ENVIRONMENT = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}

Result = TypeVar("Result")


class Pool:
    def __init__(self, settings: Settings, scratch: Path) -> None:
        self._settings = settings
        self._scratch = scratch
        self._threads = ThreadPoolExecutor(loky.cpu_count(), thread_name_prefix="reader")
        self._workers: dict[int, _Worker] = {}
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
        worker = self._workers.pop(thread, None) or _Worker(self._scratch)
        future: Future[Result] = worker.executor.submit(task)
        if problem := self._watch(future, worker, output):
            worker.stop()
            raise InvalidInputError(problem)
        if 2 * worker.megabytes() > self._settings.max_parse_memory_mb:
            worker.stop()
        else:
            self._workers[thread] = worker
        return future.result()

    def _watch(self, future: Future[Any], worker: "_Worker", output: Path | None) -> str | None:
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
        if isinstance(future.exception(), loky.BrokenProcessPool):
            return "The parser crashed on this file, which is probably damaged."
        return None


class _Worker:
    def __init__(self, scratch: Path) -> None:
        self.executor = loky.ProcessPoolExecutor(max_workers=1, env=_ENVIRONMENT)
        self._process = psutil.Process(self.executor.submit(_prepare, scratch, os.getpid()).result())

    def megabytes(self) -> float:
        with suppress(psutil.NoSuchProcess):
            return self._process.memory_info().rss / 1e6
        return 0

    def stop(self) -> None:
        """loky also ends the process's children, such as Tesseract."""
        self.executor.shutdown(kill_workers=True)


def _prepare(scratch: Path, parent: int) -> int:
    """Runs first in each new process, and returns its id."""
    tempfile.tempdir = str(scratch)  # So that a process which is killed leaves nothing behind.
    # What goes wrong is reported with the file's name; the libraries' own remarks come without it.
    logging.disable()
    warnings.simplefilter("ignore")
    threading.Thread(target=_end_with, args=[psutil.Process(parent)], daemon=True).start()
    return os.getpid()


def _end_with(parent: psutil.Process) -> None:
    """A loky process would outlive a parent that is killed."""
    with suppress(psutil.NoSuchProcess):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os._exit(1)
