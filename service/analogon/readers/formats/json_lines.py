"""JSON Lines. A line that cannot be read costs only itself."""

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
from analogon.readers.formats import json_list
from analogon.readers.items import ReadOptions
from analogon.readers.records import NOT_AN_OBJECT, too_long
from analogon.readers.table import Record, Table
from analogon.readers.values import TOO_DEEP, storable
from analogon.settings import Settings

_BUFFER_BYTES = 1 << 18
_STARTS_A_LIST = re.compile(r"[\s\ufeff]*(?:\[\s*\{|\{[ \t]*\n)")
_STARTS_LINES = re.compile(r"[\s\ufeff]*\{.*\}[ \t]*\n\s*\S")


def tables_of_lines(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield _table(path, options, settings, is_lines=lambda start: not _STARTS_A_LIST.match(start))


def tables_of_json(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield _table(path, options, settings, is_lines=lambda start: bool(_STARTS_LINES.match(start)))


def _table(path: Path, options: ReadOptions, settings: Settings, is_lines: Callable[[str], bool]) -> Table:
    """The two suffixes are often mixed up, so the start of the file has the last word."""
    with path.open("rb") as stream:
        start = stream.read(_BUFFER_BYTES)
    # JSON is Unicode by its standard, which also spares the commonest input the start-up of a detector.
    encoding = options.encoding or json.detect_encoding(start)
    if is_lines(re.sub("\r\n?", "\n", start.decode(encoding, "ignore"))):
        as_bytes = encoding == "utf-8" and (b"\n" in start or b"\r" not in start)
        return Table(partial(_records, path, None if as_bytes else encoding, settings))
    return Table(partial(json_list.records, path, encoding, options, settings))


def _records(path: Path, encoding: str | None, settings: Settings) -> Iterator[Record]:
    """With no encoding, the parser takes the bytes as they are, which is quickest."""
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    longest = json_list.CHARACTERS_AN_ESCAPE * settings.max_document_characters + _BUFFER_BYTES
    with path.open("rb", _BUFFER_BYTES) as binary:
        stream: IO[Any] = io.TextIOWrapper(binary, encoding) if encoding else binary
        for number, line in enumerate(iter(partial(stream.readline, longest), stream.read(0)), 1):
            if len(line) == longest:
                while len(line) == longest and line[-1:] not in ("\n", b"\n"):
                    line = stream.readline(longest)
                yield number, too_long(settings)
                continue
            try:
                record: dict[str, Any] | Message = decode(line)
            except (ValueError, RecursionError):
                if line.isspace():
                    continue
                record = _leniently(line)
            yield number, record


def _leniently(line: bytes | str) -> dict[str, Any] | Message:
    """Python's own parser takes what Python's own writer gives: NaN, and halves of surrogate pairs."""
    try:
        text = line if isinstance(line, str) else line.decode()
        record = storable(json.loads(text.lstrip("\ufeff"), strict=False))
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
