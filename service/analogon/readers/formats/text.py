"""Plain text, and decoding bytes in a stated or detected encoding."""

from pathlib import Path

from analogon.errors import InvalidInputError
from analogon.messages import Remedy
from analogon.readers.building import Extract, check_length, find_headline
from analogon.readers.items import ReadOptions
from analogon.settings import Settings

MOST_BYTES_A_CHARACTER = 4


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    text = read_text(path, options, settings).strip("\n").rstrip()
    return Extract(text, find_headline(text))


def detect_encoding(data: bytes, stated: str | None = None) -> str:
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
    text = data.decode(detect_encoding(data, stated)).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: Path, options: ReadOptions, settings: Settings) -> str:
    """A file that must be too long for one document is refused unread."""
    check_length(path.stat().st_size // MOST_BYTES_A_CHARACTER, settings)
    return decode(path.read_bytes(), options.encoding)
