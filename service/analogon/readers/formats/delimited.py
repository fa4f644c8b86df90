"""CSV and its kin, with any of the usual delimiters."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from analogon.messages import Message, message
from analogon.readers.building import describe_too_long
from analogon.readers.catalogue import suffix_of
from analogon.readers.columns import has_text_name, is_usual_name
from analogon.readers.formats.text import detect_encoding
from analogon.readers.items import InputFile, ReadOptions
from analogon.readers.tables import HEADER_WITHIN, Line, Table, build_grid_table
from analogon.settings import Settings

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\x1f"
_SAMPLE_BYTES = 1 << 20
_SNIFFED_CHARACTERS = 1 << 16
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]')
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_LARGEST_FIELD = 2**31 - 1


def tables(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    encoding, start = _read_start(path, options)
    hint = _EXCEL_HINT.match(start)
    delimiter = hint[1] if hint else _detect_delimiter(start, options)
    # The limit is the whole process's, so it is set wide, and rows are bounded as they are read.
    csv.field_size_limit(_LARGEST_FIELD)
    lines = partial(_read_lines, path, encoding, delimiter, bool(hint), settings)
    if table := build_grid_table(lines, options, delimiter=delimiter):
        if not options.encoding and not encoding.startswith("utf"):
            table = replace(table, notes=(message("Read as %(encoding)s.", encoding=encoding), *table.notes))
        yield table


def is_table(file: InputFile, first_bytes: bytes, options: ReadOptions) -> bool:
    """Whether a text is a table, such as Excel's "Unicode Text". With no suffix to go by, it may be CSV too."""
    delimiters = "\t" if suffix_of(file.name) else _DELIMITERS
    if not any(delimiter.encode() in first_bytes for delimiter in delimiters):
        return False
    encoding, start = _read_start(file.path, options)
    for delimiter in delimiters:
        rows = _parse_first_rows(start, delimiter)
        wide = [row for row in rows if len(row) > 1]
        if len(wide) < 2 or 2 * len(wide) <= len(rows):
            continue
        if any(has_text_name(row, options) and len(row) == len(wide[-1]) for row in wide[:5]):
            return True
        # Prose with indented paragraphs has tabs too, but nothing before them.
        regular = len(set(map(len, rows))) == 1 and all(row[0].strip() for row in rows)
        if delimiter == "\t" and regular and (encoding.startswith("utf-16") or any(map(is_usual_name, rows[0]))):
            return True
    return False


def _read_start(path: Path, options: ReadOptions) -> tuple[str, str]:
    with path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
    encoding = detect_encoding(sample, options.encoding)
    return encoding, sample.decode(encoding, "ignore").removeprefix("\ufeff")[:_SNIFFED_CHARACTERS]


def _parse_first_rows(start: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice(filter(any, reader), HEADER_WITHIN))
    return rows[:-1] if len(rows) > 2 and len(start) == _SNIFFED_CHARACTERS else rows


def _detect_delimiter(start: str, options: ReadOptions) -> str:
    """Choose the delimiter that gives a header of known names, or else rows of equal width.

    `csv.Sniffer` counts characters line by line, so the commas and line breaks of long texts mislead it.
    """
    header = start.partition("\n")[0]
    used = [delimiter for delimiter in _DELIMITERS if delimiter in header]
    if len(used) == 1 and _count_usual_names(header.split(used[0]), options) > 1:
        return used[0]

    def fitness(delimiter: str) -> tuple[int, bool, float]:
        rows = _parse_first_rows(start, delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values()) / len(rows) if widths else 0
        names = max((_count_usual_names(row, options) for row in rows[:10] if len(row) > 1 or share < 0.5), default=0)
        return names, share > 0.5, share

    fitnesses = {delimiter: fitness(delimiter) for delimiter in _DELIMITERS}
    best = max(fitnesses, key=fitnesses.__getitem__)
    first = next(iter(_parse_first_rows(start, best)), [])
    is_one_column = not fitnesses[best][2] or (len(first) == 1 and has_text_name(first, options))
    return _NO_DELIMITER if is_one_column else best


def _count_usual_names(row: list[str], options: ReadOptions) -> int:
    return sum(len(cell) < 60 and (is_usual_name(cell) or has_text_name([cell], options)) for cell in row)


def _read_lines(path: Path, encoding: str, delimiter: str, has_hint: bool, settings: Settings) -> Iterator[Line]:
    with path.open(encoding=encoding, newline="") as stream:
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        if has_hint:
            stream.readline()
        number = 1 + has_hint
        row: list[str] = []
        again: list[str] = []
        while True:
            source = _feed_lines(stream, row, again, settings.max_document_characters + _SAMPLE_BYTES)
            try:
                for cells in csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True):
                    yield number, cells
                    number += len(row)
                    row.clear()
                return
            except csv.Error:
                yield number, _split_badly_quoted(row[0], delimiter)
                # A stray quote must not swallow the rows after it.
                again.extend(reversed(row[1:]))
                number += 1
            except _LongRowError:
                yield number, describe_too_long(settings)
                number += _skip_row(stream, row)
            row.clear()


class _LongRowError(Exception):
    pass


def _feed_lines(stream: IO[str], row: list[str], again: list[str], longest: int) -> Iterator[str]:
    """The lines in `again`, then the stream's. Each is added to `row`, which the caller empties after every row."""
    size = 0
    while line := again.pop() if again else stream.readline(longest + 1):
        size = size + len(line) if row else len(line)
        row.append(line)
        if size > longest:
            raise _LongRowError
        yield line


def _skip_row(stream: IO[str], row: list[str]) -> int:
    """Read to the first line end outside quotes, and return how many lines the row has."""
    quotes, lines, piece = sum(line.count('"') for line in row), len(row), row[-1]
    while piece and (quotes % 2 or piece[-1] not in "\r\n"):
        lines += piece[-1] in "\r\n"
        piece = stream.readline(_SAMPLE_BYTES)
        quotes += piece.count('"')
    return lines


def _split_badly_quoted(line: str, delimiter: str) -> list[str] | Message:
    """A writer that never quotes leaves `"Up" and away` as it is, and then quotes are ordinary characters."""
    cells = line.rstrip("\r\n").split(delimiter)
    if delimiter == "\t" or not any(cell.count('"') % 2 for cell in cells):
        return [_unquote_cell(cell.strip()) for cell in cells]
    return message(
        "A quote opens in this row and does not close where the cell ends. Write a quote within a cell as two."
    )


def _unquote_cell(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
