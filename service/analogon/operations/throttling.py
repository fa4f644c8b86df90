"""Slowing down repeated failures to sign in. The counts are in the store, so they hold across web processes."""

import hashlib
import math
import time
from dataclasses import dataclass

from analogon.errors import AnalogonError
from analogon.operations.library import Library
from analogon.store import values

FAILURES = "sign-in-failures"
MEMORY_SECONDS = 3600
MOST_COUNTS = 3000


class ThrottledError(AnalogonError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"There were too many failures to sign in. Try again in {seconds} s.")
        self.seconds = seconds


@dataclass(frozen=True, slots=True)
class Allowance:
    """After `free` failures the wait starts at two seconds and doubles, up to `longest_wait`."""

    free: int
    longest_wait: int


STRICT = Allowance(free=5, longest_wait=900)
"""For one name from one address."""
MILD = Allowance(free=20, longest_wait=30)
"""For a name from anywhere, and for an address: these waits also fall on people who did not cause them."""


@dataclass(frozen=True, slots=True)
class _Count:
    failures: int
    last: float


_Counts = dict[str, _Count]


def count_attempt(library: Library, name: str, address: str) -> None:
    """An attempt counts as a failure before it is checked, so that guesses sent side by side gain nothing."""
    allowances, now = _allowances(name, address), time.time()

    def counted(stored: _Counts | None) -> _Counts:
        counts = {key: count for key, count in (stored or {}).items() if count.last > now - MEMORY_SECONDS}
        for key, allowance in allowances.items():
            count = counts.pop(key, _Count(0, 0))
            if count.failures >= allowance.free:
                wait = count.last + min(2 << (count.failures - allowance.free), allowance.longest_wait) - now
                if wait > 0:
                    raise ThrottledError(math.ceil(wait))
            counts[key] = _Count(count.failures + 1, now)
        return dict(list(counts.items())[-MOST_COUNTS:])

    values.update(library.store.records, FAILURES, _Counts, counted)


def forgive_attempt(library: Library, name: str, address: str) -> None:
    """A success clears this name at this address, but not what was tried on other names or from elsewhere."""

    def forgiven(stored: _Counts | None) -> _Counts:
        counts = dict(stored or {})
        for key, allowance in _allowances(name, address).items():
            count = counts.pop(key, None)
            if count and count.failures > 1 and allowance is MILD:
                counts[key] = _Count(count.failures - 1, count.last)
        return counts

    values.update(library.store.records, FAILURES, _Counts, forgiven)


def _allowances(name: str, address: str) -> dict[str, Allowance]:
    """Keyed by hashes, because people type their password where the name belongs."""
    subjects = {f"{address} {name}": STRICT, f" {name}": MILD, address: MILD}
    return {hashlib.sha256(subject.encode()).hexdigest()[:16]: allowance for subject, allowance in subjects.items()}
