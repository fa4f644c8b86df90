"""What a job was asked to do and how far it has got. `pipeline.workflow` has the table of stages."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

from analogon.model.options import ClusterOptions

Origin = Literal["received", "stored"]
"""Where a batch of documents comes from: an import's input, or the index."""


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
    TIDYING = "tidying"
    """Every job's last stage. It comes before `done`, on which the process that waits for the job may exit."""


class Goal(StrEnum):
    """One pass through the stages. A job makes as many passes as the collection needs."""

    ADD = auto()
    """Write the received documents, which readers then place in the live model."""
    REBUILD = auto()
    """Learn the vocabulary again, describe every document with it, and cluster them."""
    RECLUSTER = auto()
    """Cluster the documents as they are already described."""
    EMBED = auto()
    """Give sentence vectors to the documents that lack them."""
    LOAD_ENCODER = auto()
    """Load the sentence model. If it is new to the collection, embed and cluster every document."""

    @property
    def needs_lock(self) -> bool:
        """Only one job at a time may publish a collection's vocabulary or model."""
        return self not in (Goal.ADD, Goal.EMBED)


@dataclass(frozen=True, slots=True)
class Plan:
    received: dict[str, int] = field(default_factory=dict)
    """An import's batches with their sizes, until it starts on them."""
    must_recluster: bool = False
    """A reclustering was asked for and has not started."""
    fresh: bool = False
    """Cluster without starting from the present clusters."""
    clustering: ClusterOptions | None = None
    """Options for this job alone, in place of the collection's."""
    goal: Goal | None = None
    """Of the pass that is under way."""
    origins: tuple[Origin, ...] = ()
    """Of the batches that go through the stages."""
    encoder: str | None = None
    """The name of the sentence model that this job has set out to load."""
