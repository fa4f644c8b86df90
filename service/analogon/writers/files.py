"""The export formats."""

import csv
import io
import itertools
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from analogon.errors import InvalidInputError
from analogon.writers.layout import (
    DERIVED_FIELDS,
    METADATA,
    OWN_FIELDS,
    Cell,
    column_name,
    escape_formula,
    record_to_cells,
)

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
_CHUNK_BYTES = 1 << 16

Records = Iterable[dict[str, Any]]


def write_jsonl(records: Records) -> Iterator[bytes]:
    encoder, chunk = msgspec.json.Encoder(), bytearray()
    for record in records:
        encoder.encode_into(record, chunk, -1)
        chunk += b"\n"
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def write_csv(records: Records) -> Iterator[bytes]:
    """Excel takes a file for UTF-8 only when it begins with a byte-order mark.

    All text is quoted: where Excel splits at semicolons, a formula after one would otherwise start a cell of its own.
    """
    chunk = io.StringIO()
    chunk.write("\ufeff")
    writer = csv.writer(chunk, quoting=csv.QUOTE_NONNUMERIC)
    for row in _build_rows(records):
        writer.writerow(map(escape_formula, row))
        if chunk.tell() >= _CHUNK_BYTES:
            yield chunk.getvalue().encode()
            chunk.seek(0)
            chunk.truncate()
    yield chunk.getvalue().encode()


def write_xlsx(records: Records) -> Iterator[bytes]:
    """Cells are typed, so no text is a formula. Rows that one sheet cannot hold go on in the next."""
    import xlsxwriter

    rows = _build_rows(records)
    header = next(rows)
    if len(header) > SHEET_COLUMNS:
        raise InvalidInputError(
            "The export needs %(count)s columns, more than Excel has. Export JSON Lines.", count=f"{len(header):,}"
        )
    with tempfile.TemporaryDirectory(prefix="analogon-") as scratch, tempfile.TemporaryFile() as file:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as workbook:
            sheet, number = _add_sheet(workbook, header), 1
            for row in rows:
                if number == SHEET_ROWS:
                    sheet, number = _add_sheet(workbook, header), 1
                _write_row(sheet, number, row)
                number += 1
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def _add_sheet(workbook: Any, header: list[Cell]) -> Any:
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(header) - 1, 24)
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, number: int, row: list[Cell]) -> None:
    for column, cell in enumerate(row):
        if not isinstance(cell, str):
            sheet.write_number(number, column, cell)
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
            sheet.write_rich_string(number, column, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(number, column, cell)


def _build_rows(records: Records) -> Iterator[list[Cell]]:
    """The header, then the rows. The columns are known only after the last record, so rows wait in a scratch file."""
    columns = {(name, 1): place for place, name in enumerate(itertools.chain(OWN_FIELDS, DERIVED_FIELDS))}
    with tempfile.TemporaryFile() as spool:
        for record in records:
            cells = {columns.setdefault(column, len(columns)): cell for column, cell in record_to_cells(record).items()}
            spool.write(msgspec.json.encode(cells) + b"\n")
        ordered = sorted(columns, key=lambda column: (column[1], column[0] if column[0].startswith(METADATA) else ""))
        yield [column_name(*column) for column in ordered]
        places = [columns[column] for column in ordered]
        spool.seek(0)
        for line in spool:
            cells = msgspec.json.decode(line, type=dict[int, Cell])
            yield [cells.get(place, "") for place in places]
