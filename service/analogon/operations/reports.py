"""What an import's job keeps beside its counts: the names of what it rejected, skipped and replaced, and notes."""

from dataclasses import dataclass, field, replace

from analogon.arrays import pack, unpack
from analogon.documents import Rejection
from analogon.jobs.records import Job, change_job
from analogon.readers.items import Skipped
from analogon.store.protocol import Blobs, Store


@dataclass(frozen=True, slots=True)
class Remarks:
    rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    """Ids."""


def keep_remarks(store: Store, job: Job, name: str, remarks: Remarks) -> None:
    """Each part of a job has its own name here, so that repeating the part repeats no remark."""
    if remarks != Remarks():
        change_job(store, job, lambda now: now if now.has_kept else replace(now, has_kept=True))
        store.blobs.put(job.kept + name, pack(remarks))


def remarks_of(blobs: Blobs, job: Job) -> Remarks:
    names = blobs.names(job.kept) if job.has_kept else []
    parts = [unpack(data, Remarks) for name in names if (data := blobs.get(name))]
    return Remarks(*([item for part in parts for item in getattr(part, name)] for name in Remarks.__slots__))
