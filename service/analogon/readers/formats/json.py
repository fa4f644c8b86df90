"""JSON Lines and JSON files, both streamed.

In JSON Lines, a bad line loses only itself. A JSON file may hold a list of records, an object around such a list, or
records one after another.
"""

import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from analogon.errors import InvalidInputError
from analogon.messages import Message, Remedy, message
from analogon.readers.building import NOT_AN_OBJECT, describe_too_long
from analogon.readers.columns import has_text_name, quote_names
from analogon.readers.items import ReadOptions
from analogon.readers.tables import Record, Table
from analogon.readers.values import TOO_DEEP, make_storable
from analogon.settings import Settings

_BUFFER_BYTES = 1 << 18
_STARTS_A_LIST = re.compile(r"[\s\ufeff]*(?:\[\s*\{|\{[ \t]*\n)")
_STARTS_LINES = re.compile(r"[\s\ufeff]*\{.*\}[ \t]*\n\s*\S")

_CHARACTERS_AN_ESCAPE = len(r"\u0416")
_BLOCK_CHARACTERS = 1 << 18
_SPACE = re.compile(r"[\s\ufeff]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(strict=False)


def open_json_lines(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield _open_table(path, options, settings, is_lines=lambda start: not _STARTS_A_LIST.match(start))


def open_json(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield _open_table(path, options, settings, is_lines=lambda start: bool(_STARTS_LINES.match(start)))


def _open_table(path: Path, options: ReadOptions, settings: Settings, is_lines: Callable[[str], bool]) -> Table:
    """The two suffixes are often mixed up, so the start of the file has the last word."""
    with path.open("rb") as stream:
        start = stream.read(_BUFFER_BYTES)
    # JSON is Unicode by its standard, which also spares the commonest input the start-up of a detector.
    encoding = options.encoding or json.detect_encoding(start)
    if is_lines(re.sub("\r\n?", "\n", start.decode(encoding, "ignore"))):
        as_bytes = encoding == "utf-8" and (b"\n" in start or b"\r" not in start)
        return Table(partial(_read_lines, path, None if as_bytes else encoding, settings))
    return Table(partial(_read_values, path, encoding, options, settings))


def _read_lines(path: Path, encoding: str | None, settings: Settings) -> Iterator[Record]:
    """With no encoding, the parser takes the bytes as they are, which is quickest."""
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    longest = _CHARACTERS_AN_ESCAPE * settings.max_document_characters + _BUFFER_BYTES
    with path.open("rb", _BUFFER_BYTES) as binary:
        stream: IO[Any] = io.TextIOWrapper(binary, encoding) if encoding else binary
        for number, line in enumerate(iter(partial(stream.readline, longest), stream.read(0)), 1):
            if len(line) == longest:
                while len(line) == longest and line[-1:] not in ("\n", b"\n"):
                    line = stream.readline(longest)
                yield number, describe_too_long(settings)
                continue
            try:
                record: dict[str, Any] | Message = decode(line)
            except (ValueError, RecursionError):
                if line.isspace():
                    continue
                record = _parse_leniently(line)
            yield number, record


def _parse_leniently(line: bytes | str) -> dict[str, Any] | Message:
    """Python's own parser takes what Python's own writer gives: NaN, and halves of surrogate pairs."""
    try:
        text = line if isinstance(line, str) else line.decode()
        record = make_storable(json.loads(text.lstrip("\ufeff"), strict=False))
    except UnicodeDecodeError:
        return message("The line is not valid UTF-8.", Remedy.STATE_ENCODING)
    except json.JSONDecodeError as error:
        return message(
            "The line is not valid JSON: %(detail)s at column %(column)s.",
            detail=error.msg.removesuffix(" at"),
            column=error.pos + 1,
        )
    except (RecursionError, InvalidInputError):
        return TOO_DEEP
    except ValueError:
        return message("The line holds a number with thousands of digits.")
    return record if isinstance(record, dict) else NOT_AN_OBJECT


class _Cursor:
    """Streams values one at a time through Python's parser.

    ijson 3.6 is three times as fast (0.05 s against 0.16 s for 32 MB), but loses the rest of a file at NaN, at a raw
    line break in a string, or at a trailing comma. Python writes the first itself, and all three are read here.
    """

    def __init__(self, stream: IO[str], settings: Settings) -> None:
        self.line = 1
        self._stream, self._settings = stream, settings
        self._text, self._at = "", 0

    def peek(self) -> str:
        """The next character after any whitespace, or an empty string at the end of the file."""
        while True:
            if spaces := _SPACE.match(self._text, self._at):
                self._advance(spaces.end())
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._at += 1
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_the_edge = error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                if at_the_edge and self._read_more():
                    continue
                self._advance(error.pos)
                raise InvalidInputError(
                    "This is not valid JSON: %(detail)s.", detail=error.msg.removesuffix(" at")
                ) from error
            except RecursionError as error:
                raise InvalidInputError(TOO_DEEP) from error
            # A number may go on in the next block.
            if end < len(self._text) - 2 or not self._read_more():
                start = self._at
                self._advance(end)
                return make_storable(value) if _SURROGATE_ESCAPE.search(self._text, start, end) else value

    def members(self, closing: str) -> Iterator[None]:
        """Stops before each member of the list or object that was just opened. The caller reads the member."""
        while not self.take(closing):
            yield
            if not self.take(",") and self.peek() != closing:
                raise InvalidInputError("This is not valid JSON: a comma or %(bracket)s is missing.", bracket=closing)

    def names(self) -> Iterator[str]:
        for _ in self.members("}"):
            key = self.value()
            if not isinstance(key, str) or not self.take(":"):
                raise InvalidInputError("This is not valid JSON: a name in quotes and a colon are expected.")
            yield key

    def _advance(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        pending = len(self._text) - self._at
        room = _CHARACTERS_AN_ESCAPE * self._settings.max_document_characters + _BLOCK_CHARACTERS - pending
        if room <= 0:
            raise InvalidInputError(describe_too_long(self._settings))
        block = self._stream.read(min(max(_BLOCK_CHARACTERS, pending), room))
        if block:
            self._text, self._at = self._text[self._at :] + block, 0
        return bool(block)


def _read_values(path: Path, encoding: str, options: ReadOptions, settings: Settings) -> Iterator[Record]:
    with path.open(encoding=encoding) as stream:
        cursor = _Cursor(stream, settings)
        try:
            wrapper = _find_records_key(cursor, options)
            stream.seek(0)
            cursor = _Cursor(stream, settings)
            yield from _read_top_level(cursor) if wrapper is None else _read_wrapped_lists(cursor, wrapper)
        except InvalidInputError as error:
            yield cursor.line, message("%(reason)s The rest of the file was not read.", reason=error.message)


def _find_records_key(cursor: _Cursor, options: ReadOptions) -> str | None:
    """The key of the list of records in a wrapper object. None if there is no wrapper."""
    lists = []
    for key in cursor.names() if cursor.take("{") else ():
        if not cursor.take("["):
            if isinstance(cursor.value(), str) and has_text_name([key], options, surely=True):
                return None
            continue
        for _ in cursor.members("]"):
            if isinstance(member := cursor.value(), dict):
                if has_text_name(member, options):
                    return key
                if key not in lists:
                    lists.append(key)
    if len(lists) > 1:
        raise InvalidInputError(
            "The records could be in any of %(lists)s.", Remedy.NAME_TEXT_COLUMN, lists=quote_names(lists)
        )
    return lists[0] if lists else None


def _read_top_level(cursor: _Cursor) -> Iterator[Record]:
    while cursor.peek():
        if cursor.take("["):
            yield from (_read_record(cursor) for _ in cursor.members("]"))
        else:
            yield _read_record(cursor)


def _read_wrapped_lists(cursor: _Cursor, wrapper: str) -> Iterator[Record]:
    """A file may hold several wrapper objects in a row, such as the saved pages of an API's answer."""
    while cursor.take("{"):
        for key in cursor.names():
            if key == wrapper and cursor.take("["):
                yield from (_read_record(cursor) for _ in cursor.members("]"))
            else:
                cursor.value()
    yield from _read_top_level(cursor)


def _read_record(cursor: _Cursor) -> Record:
    cursor.peek()
    line, value = cursor.line, cursor.value()
    return line, value if isinstance(value, dict) else NOT_AN_OBJECT
