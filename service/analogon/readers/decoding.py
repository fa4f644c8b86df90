"""Bytes to text."""

from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.messages import Remedy
from analogon.readers.items import ReadOptions
from analogon.readers.records import check_length
from analogon.settings import Settings

MOST_BYTES_A_CHARACTER = 4


def encoding_of(data: bytes, stated: str | None = None) -> str:
    if stated:
        return stated
    import chardet

    encoding = chardet.detect(data, max_bytes=max(len(data), 1), compat_names=False)["encoding"]
    if encoding is None:
        raise InvalidInputError("This is binary data, not text.", Remedy.STATE_ENCODING)
    # `data` may be only the start of a file, and UTF-8 reads ASCII alike.
    return "utf-8" if encoding == "ascii" else encoding


def decode(data: bytes, stated: str | None = None) -> str:
    """The text, with every line ending as a line feed."""
    text = data.decode(encoding_of(data, stated)).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: Path, options: ReadOptions, settings: Settings) -> str:
    """A file that must be too long for one document is refused unread."""
    check_length(path.stat().st_size // MOST_BYTES_A_CHARACTER, settings)
    return decode(path.read_bytes(), options.encoding)
