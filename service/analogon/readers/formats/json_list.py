"""JSON files: a list of records, an object that holds such a list, or records one after another. All are streamed."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from analogon.errors import InvalidInputError
from analogon.messages import Remedy, message
from analogon.readers.columns import names_text, quoted
from analogon.readers.items import ReadOptions
from analogon.readers.records import NOT_AN_OBJECT, too_long
from analogon.readers.table import Record
from analogon.readers.values import TOO_DEEP, storable
from analogon.settings import Settings

CHARACTERS_AN_ESCAPE = len(r"\u0416")
_BLOCK = 1 << 18
_SPACE = re.compile(r"[\s\ufeff]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(strict=False)


class _Cursor:
    """Decodes one value at a time with Python's parser, which takes NaN as its writer gives it; ijson stops there."""

    def __init__(self, stream: IO[str], settings: Settings) -> None:
        self.line = 1
        self._stream, self._settings = stream, settings
        self._text, self._at = "", 0

    def peek(self) -> str:
        """The next character that is no space. Empty at the end."""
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
                return storable(value) if _SURROGATE_ESCAPE.search(self._text, start, end) else value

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
        room = CHARACTERS_AN_ESCAPE * self._settings.max_document_characters + _BLOCK - pending
        if room <= 0:
            raise InvalidInputError(too_long(self._settings))
        block = self._stream.read(min(max(_BLOCK, pending), room))
        if block:
            self._text, self._at = self._text[self._at :] + block, 0
        return bool(block)


def records(path: Path, encoding: str, options: ReadOptions, settings: Settings) -> Iterator[Record]:
    with path.open(encoding=encoding) as stream:
        cursor = _Cursor(stream, settings)
        try:
            wrapper = _key_of_records(cursor, options)
            stream.seek(0)
            cursor = _Cursor(stream, settings)
            yield from _top_level(cursor) if wrapper is None else _wrapped(cursor, wrapper)
        except InvalidInputError as error:
            yield cursor.line, message("%(reason)s The rest of the file was not read.", reason=error.message)


def _key_of_records(cursor: _Cursor, options: ReadOptions) -> str | None:
    """The key under which the file's object holds the records, unless that object is itself one."""
    lists = []
    for key in cursor.names() if cursor.take("{") else ():
        if not cursor.take("["):
            if isinstance(cursor.value(), str) and names_text([key], options, surely=True):
                return None
            continue
        for _ in cursor.members("]"):
            if isinstance(member := cursor.value(), dict):
                if names_text(member, options):
                    return key
                if key not in lists:
                    lists.append(key)
    if len(lists) > 1:
        raise InvalidInputError(
            "The records could be in any of %(lists)s.", Remedy.NAME_TEXT_COLUMN, lists=quoted(lists)
        )
    return lists[0] if lists else None


def _top_level(cursor: _Cursor) -> Iterator[Record]:
    while cursor.peek():
        if cursor.take("["):
            yield from (_record(cursor) for _ in cursor.members("]"))
        else:
            yield _record(cursor)


def _wrapped(cursor: _Cursor, wrapper: str) -> Iterator[Record]:
    """A file may hold several such objects, as the pages of an answer."""
    while cursor.take("{"):
        for key in cursor.names():
            if key == wrapper and cursor.take("["):
                yield from (_record(cursor) for _ in cursor.members("]"))
            else:
                cursor.value()
    yield from _top_level(cursor)


def _record(cursor: _Cursor) -> Record:
    cursor.peek()
    line, value = cursor.line, cursor.value()
    return line, value if isinstance(value, dict) else NOT_AN_OBJECT
