"""The rejections and notes that are kept with an import's job."""

from dataclasses import dataclass, field

from analogon.arrays import pack, unpack
from analogon.documents import Rejection
from analogon.jobs.records import Job
from analogon.store.protocol import Blobs


@dataclass(frozen=True, slots=True)
class Remarks:
    rejections: list[Rejection] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def keep_remarks(blobs: Blobs, job: Job, name: str, remarks: Remarks) -> None:
    """Each part of a job has its own name here, so that repeating the part repeats no remark."""
    if remarks.rejections or remarks.notes:
        blobs.put(job.kept + name, pack(remarks))


def remarks_of(blobs: Blobs, job: Job) -> Remarks:
    parts = [unpack(data, Remarks) for name in blobs.names(job.kept) if (data := blobs.get(name))]
    return Remarks(
        [rejection for part in parts for rejection in part.rejections], [note for part in parts for note in part.notes]
    )
