"""Leases, by which processes show that they are alive. Jobs, their parts and locks are all held by one."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

import psutil

from analogon.errors import AnalogonError
from analogon.store import values
from analogon.store.protocol import Store

LEASE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Lease:
    host: str
    """A machine's name, or a worker's."""
    process: int
    until: float

    @classmethod
    def mine(cls, host: str | None = None, seconds: float = LEASE_SECONDS) -> "Lease":
        return cls(host or socket.gethostname(), os.getpid(), time.time() + seconds)

    def has_lapsed(self, host: str | None = None) -> bool:
        """On its own host, a dead process is noticed at once. Anywhere else, the time must run out."""
        return time.time() > self.until or (self.host == (host or socket.gethostname()) and not self.is_alive())

    def is_alive(self) -> bool:
        """Meaningful only on the lease's own host."""
        try:
            return psutil.Process(self.process).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False


@dataclass(frozen=True, slots=True)
class Lock:
    lease: Lease | None
    """None once its holder has given up."""
    note: str
    """What the holder is doing, for whoever waits for the lock or takes it over."""

    @property
    def is_held(self) -> bool:
        return self.lease is not None and not self.lease.has_lapsed()


@contextmanager
def hold_lock(store: Store, name: str, note: str) -> Iterator[Lock | None]:
    """Yield the lock, or None if another process holds it. If the holder dies or raises, the note is kept."""
    lease = Lease.mine()

    def take(now: Lock | None) -> Lock:
        return now if now and now.is_held else Lock(lease, now.note if now else note)

    def extend(lease: Lease | None) -> None:
        values.update(store.records, name, Lock, lambda now: replace(now, lease=lease) if now and now.lease else now)

    lock = values.update(store.records, name, Lock, take)
    if lock.lease is not lease:
        yield None
        return
    try:
        with renewing(lambda: extend(Lease.mine())):
            yield lock
    except BaseException:
        with suppress(AnalogonError):
            extend(None)
        raise
    store.records.delete(name)


@contextmanager
def renewing(renew: Callable[[], object]) -> Iterator[None]:
    released = threading.Event()

    def keep_renewing() -> None:
        while not released.wait(LEASE_SECONDS / 6):
            # The work itself meets and reports whatever is wrong with the store.
            with suppress(AnalogonError):
                renew()

    threading.Thread(target=keep_renewing, daemon=True).start()
    try:
        yield
    finally:
        released.set()
