"""Which worker process is doing which part.

Claims live in the job's record, so a message is only a doorbell: one that is lost is rung again, and one that comes
twice finds nothing to do.
"""

import os
import time
from dataclasses import replace

from analogon.jobs.records import Job, Lease, change_job, change_step, is_alive
from analogon.store.protocol import Store

CLAIM_SECONDS = 20


def claim_part(store: Store, job: Job, worker: str) -> tuple[Job, str | None]:
    """Take the largest part that nobody is doing, if there is one."""
    lease = Lease(worker, os.getpid(), time.time() + CLAIM_SECONDS)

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
            is_own, left = claim.host == worker, claim.until - time.time()
            if not is_alive(claim.process) if is_own else left < 0:
                now = now.crashed(part)
            elif is_own and left < CLAIM_SECONDS * 0.75:
                now = replace(now, claims=now.claims | {part: replace(claim, until=time.time() + CLAIM_SECONDS)})
        return now

    return change_step(store, job, review)
