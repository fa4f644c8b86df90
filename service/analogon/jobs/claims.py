"""Which process holds a job, and which worker process is doing which of its parts.

Claims live in the job's record, so a message is only a doorbell: one that is lost is rung again, and one that comes
twice finds nothing to do.
"""

import time
from contextlib import AbstractContextManager
from dataclasses import replace

from analogon.jobs.leases import Lease, renewing
from analogon.jobs.registry import Job, change_job, change_step
from analogon.store.protocol import Store

CLAIM_SECONDS = 20


def claim_part(store: Store, job: Job, worker: str) -> tuple[Job, str | None]:
    """Take the largest part that nobody is doing, if there is one."""
    lease = Lease.mine(worker, CLAIM_SECONDS)

    def take(now: Job) -> Job:
        if now.state != "running" or not now.free_parts:
            return now
        return replace(now, claims=now.claims | {now.free_parts[0]: lease})

    job = change_job(store, job, take)
    return job, next((part for part, claim in job.claims.items() if claim == lease), None)


def review_claims(store: Store, job: Job, worker: str) -> Job:
    """Renew the claims of this worker's living processes, and free the parts of the dead.

    The worker's main process does this for its children, as their own threads can stall behind compiled code.
    """

    def review(now: Job) -> Job:
        for part, claim in now.claims.items():
            if claim.host == worker and claim.is_alive():
                if claim.until - time.time() < CLAIM_SECONDS * 0.75:
                    now = replace(now, claims=now.claims | {part: replace(claim, until=time.time() + CLAIM_SECONDS)})
            elif claim.has_lapsed(worker):
                now = now.with_crash(part)
        return now

    return change_step(store, job, review)


def holding(store: Store, job: Job) -> AbstractContextManager[None]:
    """Renew the job's lease while the block runs, so that nobody takes it for abandoned."""
    return renewing(lambda: change_job(store, job, lambda now: replace(now, lease=Lease.mine()) if now.lease else now))


def adopt(store: Store, job: Job) -> Job | None:
    """Take an abandoned job, unless another process has been quicker."""
    lease = Lease.mine()
    adopted = change_job(store, job, lambda now: replace(now, lease=lease) if now.abandoned else now)
    return adopted if adopted.lease == lease else None
