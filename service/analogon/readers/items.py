"""What goes into reading, and what comes out."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from analogon.documents import Document, Rejection
from analogon.messages import Message, message
from analogon.settings import Settings

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal[".", ","]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user states. Whatever is left unset is worked out from each file."""

    id_prefix: str = ""
    id_column: str | None = None
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()
    format: str | None = None
    encoding: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None


@dataclass(frozen=True, slots=True)
class InputFile:
    path: Path
    """Where the bytes are. This may be a scratch file, so it is never shown."""
    source: str
    """The `source` of its documents."""
    name: str
    """What messages and generated ids call it. Its suffix tells the format."""
    size: int = 0


@dataclass(frozen=True, slots=True)
class Found:
    """A document and its place in the input, so that a later rejection can name that place."""

    document: Document
    place: str
    line: int | None = None
    position: int | None = None
    """The number of a row that states no id. Its generated id ends in this number."""
    path: Path | None = field(default=None, repr=False)
    """Set when the document is a whole file. A scratch file lasts only until the next item is asked for."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that is not meant to be a document, such as a lock file or a picture."""

    source: str
    reason: str
    message: Message | None = field(default=None, compare=False)
    """The reason as data."""

    @classmethod
    def of(cls, source: str, reason: Message) -> "Skipped":
        return cls(source, str(reason), reason)

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Note:
    """A choice that the user should know of, such as the columns that were taken."""

    source: str
    """Empty for a note on the whole job."""
    message: Message

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else str(self.message)


@dataclass(frozen=True, slots=True)
class FileEnd:
    """Follows the last item of a file."""

    file: InputFile


Item = Found | Rejection | Skipped | Note


def describe_too_large(settings: Settings) -> Message:
    return message(
        "It unpacks to more than %(megabytes)s MB. Split it, or raise ANALOGON_MAX_UNPACKED_MB.",
        megabytes=f"{settings.max_unpacked_mb:,}",
    )


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    """Its path in the container. Empty for the only content of a compressed file."""
    open: Callable[[], AbstractContextManager[Any]]
    """Gives a binary stream."""
    size: int = 0
    """As far as the container states it."""
