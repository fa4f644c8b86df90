"""What a store must do. Query parsing, snippets, reranking and job steps are written once, above it.

Every method may be called from any thread, and by several processes at once. A write that has returned is durable
and is seen by every later read, searches included. A store that cannot be reached or written raises
`UnavailableError`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from analogon.arrays import Floats, Keys, Longs
from analogon.documents import Document
from analogon.errors import UnavailableError
from analogon.messages import Message
from analogon.model.profile import Profile
from analogon.searching.query import Postings, Query
from analogon.terms.description import Description

FORMAT_VERSION = 2
MAX_MATCHES = 10_000


@dataclass(frozen=True, slots=True)
class Entry:
    """A document with all that is derived from it. Its language and revision are the profile's."""

    document: Document
    description: Description
    postings: Postings
    profile: Profile


@dataclass(frozen=True, slots=True)
class Tombstone:
    """What a deleted document leaves behind, so that a late or repeated write cannot bring it back."""

    key: int
    revision: int
    record: str = ""
    """The digest of the record that its source gave."""
    source: str = ""
    """A hash of that source, if a person deleted it: the same record from there is not imported again."""


@dataclass(frozen=True, slots=True)
class Head:
    """The small facts about a stored key. For a tombstone, all strings but `source` and `record` are empty."""

    key: int
    revision: int
    deleted: bool
    id: str
    title: str
    source: str
    digest: str
    record: str
    """The digest of the record that its source gave, which differs from `digest` after a correction."""
    original: str
    """The name of its original file's bytes, if it has one."""

    @classmethod
    def of(cls, item: Entry | Tombstone) -> "Head":
        if isinstance(item, Tombstone):
            return cls(item.key, item.revision, True, "", "", item.source, "", item.record, "")
        document, digest = item.document, item.document.digest
        facts = document.id, document.title, document.source, digest, document.corrected_from or digest
        return cls(
            document.key, item.profile.revision, False, *facts, document.original.blob if document.original else ""
        )

    @property
    def tombstone(self) -> Tombstone:
        """The item that a deleted key was written as."""
        return Tombstone(self.key, self.revision, self.record, self.source)


@dataclass(frozen=True, slots=True)
class Changes:
    """The keys written since a cursor, each once, with its present revision. It may list more than changed."""

    cursor: str
    keys: Keys
    revisions: Longs
    deleted: Keys
    complete: bool
    """The cursor was empty or not this index's own, so `keys` is every document and any other key is gone."""


@dataclass(frozen=True, slots=True)
class Keyword:
    """Holds for a document that has any of these exact values in the field."""

    field: str
    """`language`, `keyphrases`, `composite_terms`, `semantic_strings`, `source` or `metadata.<name>`."""
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Range:
    """Holds for a document with a number or date between the bounds, both included, under this metadata name."""

    name: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class Selection:
    """The documents that meet all of these."""

    query: Query = field(default_factory=Query)
    keywords: tuple[Keyword, ...] = ()
    ranges: tuple[Range, ...] = ()
    keys: Keys | None = None


@dataclass(frozen=True, slots=True)
class Order:
    """By the numbers or dates under a metadata name; documents without one come last."""

    name: str
    descending: bool = False


@dataclass(frozen=True, slots=True)
class Matches:
    keys: Keys
    scores: Floats


Facets = dict[str, list[tuple[str, int]]]
"""By field, values with the number of documents that have each."""


class Index(Protocol):
    """One collection's documents. It reads as empty until the first write, and again after `drop`."""

    def put(self, items: Sequence[Entry | Tombstone], expected: Mapping[int, int]) -> list[int]:
        """Write each item whose key still has the expected revision (absent from `expected`: never stored).

        Returns the keys that another writer had changed, which are left as they are.
        """

    def heads(self, keys: Sequence[int]) -> dict[int, Head]:
        """Tombstones too. Here and below, unknown keys are left out."""

    def get(self, keys: Sequence[int]) -> dict[int, Entry]: ...

    def documents(self, keys: Sequence[int]) -> dict[int, Document]: ...

    def profiles(self, keys: Sequence[int]) -> dict[int, Profile]: ...

    def previews(self, keys: Sequence[int]) -> dict[int, tuple[Head, Profile]]:
        """All that a list of hits needs, in one read."""

    def changes(self, cursor: str) -> Changes:
        """Called often, so it must be quick when nothing has changed."""

    def search(self, selection: Selection, limit: int, order: Order | None = None) -> Matches:
        """The best `limit` (up to `MAX_MATCHES`) by BM25 with a title boost; ties by key."""

    def count(self, selection: Selection) -> int: ...

    def select(self, selection: Selection) -> Keys:
        """Every matching key, in rising order."""

    def facets(self, selection: Selection, size: int) -> Facets:
        """The commonest values of `language`, `keyphrases` and each `metadata.<name>`; ties by value.

        They stay within the limits in `keywords`, and a field with no value to show is left out. Of very many
        matches, a store may seek the commonest key phrases in a sample; its counts are still exact.
        """

    def survey(self, selection: Selection, size: int) -> tuple[Keys, Facets]:
        """The results of `select` and `facets` together, which is faster than calling both."""

    def replace(self, batches: Iterable[Sequence[Entry | Tombstone]], mark: str) -> None:
        """Replace all content atomically. The old content stays until every item is written, or if that fails."""

    def has_mark(self, mark: str) -> bool:
        """Whether it was last replaced under this mark, which is a string of hexadecimal digits."""

    def drop(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Record:
    value: bytes
    """JSON."""
    version: str


class Records(Protocol):
    """Small values under names such as `jobs/default/1f3a`: collections, jobs, edits, users."""

    def get(self, name: str) -> Record | None: ...

    def get_many(self, names: Sequence[str]) -> dict[str, Record]:
        """In one read. Unknown names are left out."""

    def put(self, name: str, value: bytes, version: str | None) -> bool:
        """Write only if the record is still at this version (None: only if there is none), and say whether it was."""

    def delete(self, name: str) -> None: ...

    def scan(self, prefix: str) -> Iterator[tuple[str, Record]]:
        """In order of name."""


class Blobs(Protocol):
    """Large values of any size, such as models and staged batches. A reader gets a whole blob or none."""

    def get(self, name: str) -> bytes | None: ...

    def put(self, name: str, value: bytes) -> None: ...

    def names(self, prefix: str) -> list[str]:
        """In order of name."""

    def delete(self, prefix: str) -> None:
        """Every blob whose name starts so."""


class Files(Protocol):
    """The bytes of documents' files, of which there may be as many as documents."""

    def get(self, name: str) -> bytes | None: ...

    def put_many(self, values: Mapping[str, bytes]) -> None: ...

    def names(self, prefix: str) -> list[str]:
        """In order of name."""

    def remove(self, names: Sequence[str]) -> None: ...


class Store(Protocol):
    @property
    def records(self) -> Records: ...

    @property
    def blobs(self) -> Blobs: ...

    @property
    def originals(self) -> Files: ...

    def index(self, collection: str) -> Index: ...

    def scrub(self, collection: str) -> None:
        """Remove what a killed deletion or `Index.replace` has left. No replacement may be under way."""

    def check(self) -> str:
        """Reach the store and say what it is, without credentials."""

    def close(self) -> None: ...


def refuse_newer(version: int, place: str | Message) -> None:
    """Data that a later release wrote would be misread."""
    if version > FORMAT_VERSION:
        raise UnavailableError(
            "%(place)s was written by a newer Analogon (format %(version)s; this one reads up to "
            "%(newest)s). Upgrade Analogon to use it. Nothing was changed.",
            place=place,
            version=version,
            newest=FORMAT_VERSION,
        )
