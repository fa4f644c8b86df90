"""A collection's own record: its settings, and the pointers whose move publishes a vocabulary or a model."""

from dataclasses import dataclass, field, replace

from analogon.embeddings.encoder import EncoderInfo
from analogon.model.options import ClusterOptions
from analogon.store.protocol import FORMAT_VERSION
from analogon.store.values import new_id
from analogon.terms.rules import WordRules

STATES = "collections/"
WATCHED = "watched/"
RESTORES = "restores/"
EDITS = "edits"
ARTIFACTS = "artifacts/"


@dataclass(frozen=True, slots=True)
class TermSettings:
    """What decides a document's keyword fields, besides the documents. A change makes the vocabulary stale."""

    keyphrase_method: str
    rules: WordRules


@dataclass(frozen=True, slots=True)
class VocabularyInfo:
    version: str
    settings: TermSettings
    applied: bool = False
    """Every document has been described with it."""
    changed: int = 0
    """How many documents changed between learning it and building the live model."""
    outdated: bool = False
    """The next run must learn it again, whatever else has changed."""

    @property
    def is_sound(self) -> bool:
        return self.applied and not self.outdated


@dataclass(frozen=True, slots=True)
class ModelInfo:
    version: str
    summary: str
    """The version of its names and changes, which are stored apart."""
    built: float
    documents: int
    options: ClusterOptions
    cursor: str
    """Where the index's changes stood when its documents were read."""
    next_cluster_id: int
    rest: tuple[str, ...] = ()
    """The versions of the blocks that hold the documents beyond its sample."""
    encoder: str | None = None


@dataclass(frozen=True, slots=True)
class LaterInfo:
    """Documents that were written after the live model, placed in it once for all processes."""

    version: str
    rows: int
    cursor: str


@dataclass(frozen=True, slots=True)
class CollectionState:
    name: str
    created: float
    keyphrase_method: str = "auto"
    clustering: ClusterOptions = field(default_factory=ClusterOptions)
    category_method: str = "auto"
    vocabulary: VocabularyInfo | None = None
    model: ModelInfo | None = None
    history: tuple[ModelInfo, ...] = ()
    """The kept models, the live one among them, oldest first."""
    next_cluster_id: int = 1
    encoder: EncoderInfo | None = None
    """The sentence model that last embedded its documents."""
    later: LaterInfo | None = None
    announcement: str = ""
    """Changes before any write of documents returns, which tells readers to refresh their views."""
    leftovers: str = ""
    """Changes whenever deleted or cancelled content may have left traces. Empty once they are swept up."""
    format: int = 1
    """The format of everything that the collection stores. Format 1 did not record it."""

    @classmethod
    def new(cls, name: str, created: float = 0) -> "CollectionState":
        return cls(name, created, format=FORMAT_VERSION)

    def with_model(self, model: ModelInfo) -> "CollectionState":
        return replace(self, model=model, later=None)

    def with_new_announcement(self) -> "CollectionState":
        return replace(self, announcement=new_id())

    @property
    def artifacts(self) -> set[str]:
        """The versions of everything that it points to."""
        parts = {version for info in self.history for version in (info.summary, *info.rest)}
        return parts | {info.version for info in (self.vocabulary, self.later, *self.history) if info}
