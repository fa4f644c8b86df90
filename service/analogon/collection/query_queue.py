"""A first-come queue for queries. Running many at once loses a third of the interpreter's time to thread switches."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

AT_ONCE = 4
STANDSTILL_SECONDS = 0.25
"""When the line has not moved for so long a query goes ahead, so that a few slow ones hold up no others."""

# A semaphore would let a newcomer pass those that wait.
_line: list[threading.Event] = []
_lock = threading.Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    turn = threading.Event()
    with _lock:
        place = len(_line)
        _line.append(turn)
    try:
        while place >= AT_ONCE and not turn.wait(STANDSTILL_SECONDS):
            with _lock:
                before, place = place, _line.index(turn)
            if place == before:
                break
        yield
    finally:
        with _lock:
            _line.remove(turn)
            for called in _line[:AT_ONCE]:
                called.set()


def queue_length() -> int:
    """The queries that are running or waiting."""
    return len(_line)


def is_crowded() -> bool:
    return queue_length() > AT_ONCE
