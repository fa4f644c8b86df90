"""Holding a job in this process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from analogon.errors import AnalogonError
from analogon.jobs.records import LEASE_SECONDS, Job, Lease, change_job
from analogon.store.protocol import Store


@contextmanager
def holding(store: Store, job: Job) -> Iterator[None]:
    """Renew the job's lease while the block runs, so that nobody takes it for abandoned."""
    released = threading.Event()

    def renew() -> None:
        while not released.wait(LEASE_SECONDS / 6):
            # The work itself meets and reports whatever is wrong with the store.
            with suppress(AnalogonError):
                change_job(store, job, lambda now: replace(now, lease=Lease.mine()) if now.lease else now)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        released.set()


def adopt(store: Store, job: Job) -> Job | None:
    """Take an abandoned job, unless another process has been quicker."""
    lease = Lease.mine()
    adopted = change_job(store, job, lambda now: replace(now, lease=lease) if now.abandoned else now)
    return adopted if adopted.lease == lease else None
