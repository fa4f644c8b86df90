"""Calls on other threads, which their caller may stop waiting for.

The threads are daemons, unlike an executor's, so that an abandoned call does not keep the process alive. They are kept,
as starting one takes as long as the engine needs for a small request.
"""

import os
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

# By process, because a forked child has none of its parent's threads.
_idle: defaultdict[int, list[_Inbox]] = defaultdict(list)


def in_background(call: Callable[[], T]) -> Future[T]:
    """It begins at once, however many others are under way."""
    future: Future[T] = Future()
    try:
        inbox = _idle[os.getpid()].pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=[inbox], name="engine", daemon=True).start()
    inbox.put((call, future))
    return future


def _serve(inbox: _Inbox) -> None:
    while True:
        _run(*inbox.get())
        _idle[os.getpid()].append(inbox)


def _run(call: Callable[[], T], future: Future[T]) -> None:
    try:
        future.set_result(call())
    except Exception as error:
        future.set_exception(error)
