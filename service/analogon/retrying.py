"""Exponential backoff, for every loop that tries something again."""

import math
import time
from collections.abc import Iterator


def pauses(seconds: float = math.inf, *, first: float = 0.05, longest: float = 1.0) -> Iterator[None]:
    """Yield at once, then after pauses that double, until `seconds` have passed. The loop's body is one attempt."""
    deadline, pause = time.monotonic() + seconds, first
    yield
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(2 * pause, longest)
        yield
