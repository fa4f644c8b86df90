"""A helper process that can be watched and killed, and that does not outlive its parent.

loky starts it without importing the main module, so this works from notebooks and unguarded scripts too. A loky pool
fails as a whole when one of its processes dies, so each process is a pool of its own, and a crash has one culprit.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar
from weakref import WeakSet

import loky
import psutil

from analogon.garbage import collect_garbage_rarely

T = TypeVar("T")

_ENVIRONMENT = {
    # Each process has a core to itself, and BLAS and Tesseract are far slower when their threads compete.
    **dict.fromkeys(("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # loky would replace a process that has grown, and the new one would go unwatched.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
}


_started: "WeakSet[HelperProcess]" = WeakSet()


class HelperProcess:
    """It starts at once, and runs tasks in the order given. Those of a dead one fail with `BrokenExecutor`."""

    def __init__(self) -> None:
        # An initializer, not a first task, which a parent that dies at once would never send.
        self._pool = loky.ProcessPoolExecutor(1, initializer=_prepare, initargs=(os.getpid(),), env=_ENVIRONMENT)
        self._id = self.submit(os.getpid)
        _started.add(self)

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        future: Future[T] = self._pool.submit(task, *arguments)
        return future

    def megabytes(self) -> float:
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self._id.result()).memory_info().rss / 1e6
        return 0

    def stop(self) -> None:
        """loky also ends the process's children, such as Tesseract."""
        self._pool.shutdown(kill_workers=True)


def stop_helpers() -> None:
    """Before an exit, which would otherwise wait for their tasks, however long those wait for the store."""
    for helper in list(_started):
        helper.stop()


def cores() -> int:
    """Counts a container's CPU quota too."""
    return int(loky.cpu_count())


def _prepare(parent_id: int) -> None:
    # Ctrl+C reaches the whole process group, and what it means is the parent's to decide.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_rarely()
    threading.Thread(target=_end_with, args=[parent_id], daemon=True).start()


def _end_with(parent_id: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os._exit(1)
