"""JSON Lines. A line that cannot be read costs only itself."""

import io
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from analogon.errors import InvalidInputError
from analogon.readers.items import ReadOptions
from analogon.readers.records import NOT_AN_OBJECT, too_long
from analogon.readers.table import Record, Table
from analogon.readers.values import TOO_DEEP, storable
from analogon.settings import Settings

_BUFFER_BYTES = 1 << 18
_BYTES_AN_ESCAPE = len(r"\u0416")


def tables(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield Table(partial(_records, path, json_encoding(path, options), settings))


def json_encoding(path: Path, options: ReadOptions) -> str:
    """JSON is Unicode by its standard, which also spares the commonest input the start-up of a detector."""
    with path.open("rb") as stream:
        return options.encoding or json.detect_encoding(stream.read(4))


def _records(path: Path, encoding: str, settings: Settings) -> Iterator[Record]:
    decode = msgspec.json.Decoder(dict[str, Any]).decode
    longest = _BYTES_AN_ESCAPE * settings.max_document_characters + _BUFFER_BYTES
    with path.open("rb", _BUFFER_BYTES) as binary:
        stream: IO[Any] = binary if encoding == "utf-8" else io.TextIOWrapper(binary, encoding)
        for number, line in enumerate(iter(partial(stream.readline, longest), stream.read(0)), 1):
            if len(line) == longest:
                while len(line) == longest and line[-1:] not in ("\n", b"\n"):
                    line = stream.readline(longest)
                yield number, too_long(settings)
                continue
            try:
                record: dict[str, Any] | str = decode(line)
            except (ValueError, RecursionError):
                if line.isspace():
                    continue
                record = _leniently(line)
            yield number, record


def _leniently(line: bytes | str) -> dict[str, Any] | str:
    """Python's own parser takes what Python's own writer gives: NaN, and halves of surrogate pairs."""
    try:
        text = line if isinstance(line, str) else line.decode()
        record = storable(json.loads(text.lstrip("\ufeff"), strict=False))
    except UnicodeDecodeError:
        return "The line is not valid UTF-8. Give --encoding, or save the file as UTF-8."
    except json.JSONDecodeError as error:
        return f"The line is not valid JSON: {error.msg.removesuffix(' at')} at column {error.pos + 1}."
    except (RecursionError, InvalidInputError):
        return TOO_DEEP
    except ValueError:
        return "The line holds a number with thousands of digits."
    return record if isinstance(record, dict) else NOT_AN_OBJECT
