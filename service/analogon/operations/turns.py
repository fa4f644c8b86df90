"""Queries take turns. Many at once share one interpreter unevenly, and some then wait several times the average."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

AT_ONCE = 2
LONGEST_WAIT_SECONDS = 1
"""After this a query goes ahead anyway, so that a few slow ones, or a store that is down, hold up no others."""

_turns = threading.Semaphore(AT_ONCE)


@contextmanager
def in_turn() -> Iterator[None]:
    has_turn = _turns.acquire(timeout=LONGEST_WAIT_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _turns.release()
