"""A container's members as scratch files, within the limits on depth and size."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.messages import Message
from analogon.readers.catalogue import FORMATS, Format, reason_to_skip, reason_to_skip_folder
from analogon.readers.failures import explained
from analogon.readers.items import InputFile, ReadOptions, Skipped
from analogon.readers.listing import Listed
from analogon.readers.opening import Opener, unpacks_too_large
from analogon.readers.values import storable_text
from analogon.settings import Settings

_BLOCK_BYTES = 1 << 20
_LEAST_BYTES = 4096
"""What even an empty member counts for, which bounds the number of members too."""


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    """Its path in the container. Empty for the only content of a compressed file."""
    open: Callable[[], AbstractContextManager[Any]]
    """Gives a binary stream."""
    size: int = 0
    """As far as the container states it."""


class Allowance:
    """How much more may be unpacked from one file on disk, through all levels."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._bytes = settings.max_unpacked_mb * 1_000_000

    @property
    def used_up(self) -> bool:
        return self._bytes < 0

    def require(self, size: int) -> None:
        if size > self._bytes:
            raise InvalidInputError(unpacks_too_large(self._settings))

    def spend(self, size: int) -> None:
        self._bytes -= size
        self.require(0)


def unpack(file: InputFile, format_: Format, opener: Opener, allowance: Allowance, depth: int) -> Iterator[Listed]:
    """The caller removes each member's scratch file."""
    if depth >= opener.settings.max_archive_depth and format_ is not FORMATS["mbox"]:
        raise InvalidInputError(
            "Archives are nested more than %(depth)s deep. Unpack it, or raise ANALOGON_MAX_ARCHIVE_DEPTH.",
            depth=opener.settings.max_archive_depth,
        )
    seen: Counter[str] = Counter()
    with explained(format_.label):
        for member in format_.load()(file.path, opener.options):
            allowance.spend(_LEAST_BYTES)
            name = _name_of(member, file.name, seen)
            if reason := _reason_to_skip(member.name, opener.options):
                yield Skipped.of(name, reason)
                continue
            path = opener.scratch_file()
            try:
                with explained(format_.label):
                    size = _copy(member, path, allowance)
            except InvalidInputError as error:
                path.unlink(missing_ok=True)
                if not member.name or allowance.used_up:
                    raise
                yield Rejection.of(name, error.message)
            else:
                yield InputFile(path, file.source, name, size=size)
    if not seen:
        raise InvalidInputError("There is nothing in it.")


def _name_of(member: Member, container: str, seen: Counter[str]) -> str:
    """`a.csv.gz` holds `a.csv.gz/a.csv`. Members of one name are numbered, so that all are kept."""
    inner = member.name or container.replace("\\", "/").rpartition("/")[2].rsplit(".", 1)[0]
    seen[inner] += 1
    return storable_text(f"{container}/{inner}" if seen[inner] == 1 else f"{container}/({seen[inner]})/{inner}")


def _reason_to_skip(name: str, options: ReadOptions) -> Message | None:
    *folders, file_name = name.split("/")
    reasons = (reason_to_skip_folder(folder) for folder in folders if folder not in (".", ".."))
    return next(filter(None, reasons), None) or reason_to_skip(file_name, options)


def _copy(member: Member, path: Path, allowance: Allowance) -> int:
    allowance.require(member.size)
    with member.open() as content, path.open("wb") as copy:
        while block := content.read(_BLOCK_BYTES):
            allowance.spend(len(block))
            copy.write(block)
        return copy.tell()
