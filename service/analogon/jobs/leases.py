"""Holding a job, or the sole right to some other work, in this process."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace

from analogon.errors import AnalogonError
from analogon.jobs.records import LEASE_SECONDS, Job, Lease, change_job
from analogon.store import values
from analogon.store.protocol import Store


@dataclass(frozen=True, slots=True)
class Lock:
    lease: Lease | None
    """None once its holder has given up."""
    note: str
    """For whoever waits for it, or takes it over."""

    @property
    def is_held(self) -> bool:
        return self.lease is not None and not self.lease.lapsed


def holding(store: Store, job: Job) -> AbstractContextManager[None]:
    """Renew the job's lease while the block runs, so that nobody takes it for abandoned."""
    return _renewing(lambda: change_job(store, job, lambda now: replace(now, lease=Lease.mine()) if now.lease else now))


@contextmanager
def locked(store: Store, name: str, note: str) -> Iterator[Lock | None]:
    """None while another holds it. A lock that was abandoned keeps its note, and so does one whose block raises."""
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
        with _renewing(lambda: extend(Lease.mine())):
            yield lock
    except BaseException:
        with suppress(AnalogonError):
            extend(None)
        raise
    store.records.delete(name)


def adopt(store: Store, job: Job) -> Job | None:
    """Take an abandoned job, unless another process has been quicker."""
    lease = Lease.mine()
    adopted = change_job(store, job, lambda now: replace(now, lease=lease) if now.abandoned else now)
    return adopted if adopted.lease == lease else None


@contextmanager
def _renewing(renew: Callable[[], object]) -> Iterator[None]:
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
