"""The document as its owner gave it. Everything else in a collection can be rebuilt from these."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
import xxhash

from analogon.messages import Message

MAX_ID_BYTES = 2000
TITLE_BREAK = "\n\n"

Span = tuple[int, int]
"""The start and the end of a stretch of text."""


UNKNOWN_RECORD = "?"
"""Replaces a record's digest that format 1 did not store. The next record from that source is taken to match it."""


@dataclass(frozen=True, slots=True)
class Original:
    """The file that a document was read from."""

    file_name: str
    blob: str
    """Its name among the store's originals. The bytes under a name never change."""
    withheld: bool = False
    """A correction changed the text. Only admins may now get the file, since it may hold what was removed."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    title: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    """Any JSON values. Numbers and ISO 8601 dates can be filtered by range."""
    language: str | None = None
    """Set only when the user states it; otherwise analysis detects it."""
    source: str = ""
    """Where it came from, such as a file's absolute path. Only the same source may replace it unasked."""
    pages: tuple[int, ...] = ()
    """The offset in `text` at which each page begins, for formats that have pages."""
    corrected_from: str = ""
    """Once a person has corrected it: the digest of the record that its source gave."""
    original: Original | None = None

    @property
    def key(self) -> int:
        return key_of(self.id)

    @property
    def text_start(self) -> int:
        """Where `text` begins in `full_text`."""
        return len(self.title) + len(TITLE_BREAK)

    @property
    def full_text(self) -> str:
        """The title and the text as one string, to which all token offsets refer."""
        return f"{self.title}{TITLE_BREAK}{self.text}"

    @property
    def text_hash(self) -> int:
        """Equal for copies: documents whose titles and texts differ at most in their spacing."""
        return xxhash.xxh3_64_intdigest(b" ".join(f"{self.title} \0 {self.text}".encode().split()))

    @property
    def is_whole_file(self) -> bool:
        """Whether it is a whole file and not a row. Its id and its metadata `source` then both name that file."""
        name = self.metadata.get("source")
        return isinstance(name, str) and bool(self.source) and name.startswith(self.source) and self.id.endswith(name)

    @property
    def digest(self) -> str:
        """A hash of the content alone, so it stays the same under another id or file name."""
        metadata = self.metadata | {"source": None} if self.is_whole_file else self.metadata
        content = (self.title, self.text, metadata, self.language, self.pages)
        return xxhash.xxh3_128_hexdigest(msgspec.json.encode(content, order="deterministic"))


@dataclass(frozen=True, slots=True)
class Rejection:
    """A record or file that was not taken, and why."""

    source: str
    reason: str
    line: int | None = None
    id: str | None = None
    message: Message | None = field(default=None, compare=False)
    """The reason as data."""

    @classmethod
    def of(cls, source: str, reason: Message, line: int | None = None, id: str | None = None) -> "Rejection":
        return cls(source, str(reason), line, id, reason)

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''}: {self.reason}"


def key_of(document_id: str) -> int:
    """The non-negative 63-bit number that stands for an id in arrays and stores.

    Ordering documents by key is what makes a model independent of the order in which they arrived.
    """
    return xxhash.xxh3_64_intdigest(document_id.encode("utf-8", "surrogatepass")) >> 1


def hash_of_source(source: str) -> str:
    """Tombstones keep this hash, so that a file's name is not stored after its documents are deleted."""
    return f"{key_of(source):016x}"
