"""The rejections and notes that are kept with an import's job."""

from dataclasses import dataclass, field, replace

from analogon.arrays import pack, unpack
from analogon.documents import Rejection
from analogon.jobs.records import Job, change_job
from analogon.store.protocol import Blobs, Store


@dataclass(frozen=True, slots=True)
class Remarks:
    rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def keep_remarks(store: Store, job: Job, name: str, remarks: Remarks) -> None:
    """Each part of a job has its own name here, so that repeating the part repeats no remark."""
    if remarks.rejections or remarks.notes:
        change_job(store, job, lambda now: now if now.has_kept else replace(now, has_kept=True))
        store.blobs.put(job.kept + name, pack(remarks))


def remarks_of(blobs: Blobs, job: Job) -> Remarks:
    names = blobs.names(job.kept) if job.has_kept else []
    parts = [unpack(data, Remarks) for name in names if (data := blobs.get(name))]
    return Remarks(
        [rejection for part in parts for rejection in part.rejections], [note for part in parts for note in part.notes]
    )
