"""The document as its owner gave it: the truth from which all else is rebuilt."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
import xxhash

MAX_ID_BYTES = 2000
TITLE_BREAK = "\n\n"

Span = tuple[int, int]
"""The start and the end of a stretch of text."""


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
    def digest(self) -> str:
        """Changes whenever anything but the id or the source does."""
        content = (self.title, self.text, self.metadata, self.language, self.pages)
        return xxhash.xxh3_128_hexdigest(msgspec.json.encode(content, order="deterministic"))


@dataclass(frozen=True, slots=True)
class Rejection:
    """A record or file that was not taken, and why."""

    source: str
    reason: str
    line: int | None = None
    id: str | None = None

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''}: {self.reason}"


def key_of(document_id: str) -> int:
    """The non-negative 63-bit number that stands for an id in arrays and stores.

    Ordering documents by key is what makes a model independent of the order in which they arrived.
    """
    return xxhash.xxh3_64_intdigest(document_id.encode("utf-8", "surrogatepass")) >> 1
