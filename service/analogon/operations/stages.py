"""The stages of a job, and what its options say of where it stands."""

from enum import StrEnum

from analogon.jobs.records import Job
from analogon.operations.batches import Origin

WHOLE = "all"
"""The one part of a stage that cannot be shared out."""


class Stage(StrEnum):
    READING = "reading"
    QUEUED = "queued"
    WAITING = "waiting to rebuild"
    COLLECTING = "collecting"
    ANALYSING = "analysing"
    LEARNING = "learning terms"
    INDEXING = "indexing"
    LOADING = "loading the model"
    EMBEDDING = "embedding"
    CLUSTERING = "clustering"
    PLACING = "placing"
    PUBLISHING = "publishing"
    SWEEPING = "sweeping up"


def origins_of(job: Job) -> list[Origin]:
    """Whose batches are going through the stages."""
    return list(job.options.get("origins", ()))


def rebuilds(job: Job) -> bool:
    return "stored" in origins_of(job)


def is_asked_to_cluster(job: Job) -> bool:
    """It is a reclustering that has not yet gone on to its sentence model."""
    return job.kind == "recluster" and "model" not in job.options


def clusters_after_embedding(job: Job) -> bool:
    return bool(job.options.get("then_cluster"))
