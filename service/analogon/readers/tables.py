"""Tables, which hold one document a row, and how a grid of cells becomes one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from analogon.messages import Message, message
from analogon.readers.columns import has_text_name, is_usual_name
from analogon.readers.items import ReadOptions
from analogon.readers.values import as_text
from analogon.writers.layout import METADATA, is_export, record_from_cells, unescape_formula

Record = tuple[int, dict[str, Any] | Message]
"""A line or row number, with the fields that stand there or the reason why they cannot be read."""

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000

Line = tuple[int, Sequence[Any] | Message]
"""A line or row number, with its cells or the reason why they cannot be read. A blank cell is the empty string."""

HEADER_WITHIN = 30
_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Table:
    records: Callable[[], Iterator[Record]]
    """Each call starts again from the first row."""
    is_grid: bool = False
    """In a grid all rows have the same columns, and a number may be written as text."""
    sheet: str = ""
    """Its name, in a file of several tables."""
    point_is_decimal: bool = True
    """False where the file may come from a country that writes a thousand as 1.000."""
    notes: tuple[Message, ...] = ()
    is_hidden: bool = False


def take_sample(records: Iterator[Record]) -> list[Record]:
    sample, characters = [], 0
    for record in islice(records, _SAMPLE_ROWS):
        sample.append(record)
        if isinstance(record[1], dict):
            characters += sum(len(value) for value in record[1].values() if isinstance(value, str))
        if characters > _SAMPLE_CHARACTERS:
            break
    return sample


def readable_rows(sample: list[Record]) -> list[dict[str, Any]]:
    return [fields for _, fields in sample if isinstance(fields, dict)]


def column_names(rows: list[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def build_grid_table(
    lines: Callable[[], Iterator[Line]], options: ReadOptions, sheet: str = "", delimiter: str | None = None
) -> Table | None:
    """The table in a sheet or a delimited file, with its header found. None when all cells are blank."""
    filled = ((line, cells) for line, cells in lines() if not isinstance(cells, Message) and _drop_blanks(cells))
    first = list(islice(filled, HEADER_WITHIN))
    if not first:
        return None
    header = _find_header([cells for _, cells in first], options)
    width = max(_measure_width(cells) for _, cells in first)
    notes = []
    if header is None:
        header_line, header_cells = 0, []
        notes.append(message("The table has no header, so its columns are called “column 1”, “column 2” and so on."))
    else:
        header_line, header_cells = first[header][0], list(first[header][1])
        if header:
            notes.append(message("The header is in line %(line)s. What stands above it is left out.", line=header_line))
        # Cells past the header's end come from a stray delimiter, unless most rows have them.
        wider = sum(_measure_width(cells) > len(header_cells) for _, cells in first[header + 1 :])
        width = width if 2 * wider > len(first) - header else len(header_cells)
    names = _name_columns(header_cells, max(width, len(header_cells)))
    if is_export(names):
        exact = [own if name.startswith(METADATA) else name for name, own in zip_longest(names, header_cells)]
        records = partial(_read_records, lines, exact, header_line, header_cells)
        return Table(partial(_read_exported_records, records, unescape_formula if delimiter else str), sheet=sheet)
    records = partial(_read_records, lines, names, header_line, header_cells)
    return Table(records, is_grid=True, sheet=sheet, point_is_decimal=delimiter == ",", notes=tuple(notes))


def _drop_blanks(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if _is_filled(cell)]


def _measure_width(cells: Sequence[Any]) -> int:
    return max((column for column, cell in enumerate(cells, 1) if _is_filled(cell)), default=0)


def _find_header(rows: list[Sequence[Any]], options: ReadOptions) -> int | None:
    """The first row that is about as full as the rows below; a title above the header fills only a cell or two."""
    filled = [_drop_blanks(cells) for cells in rows]
    usual = sorted(map(len, filled))[len(filled) // 2]
    first_full = next(row for row, cells in enumerate(filled) if 2 * len(cells) > usual)
    for row, cells in enumerate(filled):
        names = [cell for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_NAME]
        has_usual_name = has_text_name(names, options) or (len(names) > 1 and any(map(is_usual_name, names)))
        # One known name is enough: surveys put questions beside those, and reports years.
        if has_usual_name and row <= first_full + 3:
            return row
    return first_full if _is_like_header(filled[first_full]) else None


def _is_like_header(cells: list[Any]) -> bool:
    like_names = sum(isinstance(cell, str) and _is_like_name(cell.strip()) for cell in cells)
    return like_names == len(cells) or (like_names > 2 and 4 * like_names >= 3 * len(cells))


def _is_like_name(text: str) -> bool:
    is_sentence = text.endswith(("。", "！")) or (text.endswith((".", "!")) and len(text.split()) > 2)
    return len(text) <= _LONGEST_NAME and not is_sentence and not text[0].isdigit()


def _name_columns(header: Sequence[Any], width: int) -> list[str]:
    seen: Counter[str] = Counter()
    names: dict[str, None] = {}
    for column in range(width):
        name = " ".join(as_text(header[column]).split()) if column < len(header) else ""
        name = unique = name or f"column {column + 1}"
        while unique in names:
            seen[name] += 1
            unique = f"{name} ({seen[name] + 1})"
        names[unique] = None
    return list(names)


def _read_records(
    lines: Callable[[], Iterator[Line]], names: list[str], header_line: int, header: list[Any]
) -> Iterator[Record]:
    width = len(names)
    for line, cells in lines():
        if isinstance(cells, Message):
            yield line, cells
        # Joined files repeat their header.
        elif line <= header_line or cells == header or not (cells and (_is_filled(cells[0]) or _drop_blanks(cells))):
            continue
        elif len(cells) == width:
            yield line, dict(zip(names, cells, strict=True))
        elif _drop_blanks(cells[width:]):
            reason = message(
                "The row has %(cells)s cells and the header %(columns)s. Put a text with a delimiter in quotes.",
                cells=_measure_width(cells),
                columns=width,
            )
            yield line, reason
        else:
            yield line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))


def _is_filled(cell: Any) -> bool:
    return cell != "" and not (type(cell) is str and cell.isspace())


def _read_exported_records(records: Callable[[], Iterator[Record]], restore: Callable[[str], str]) -> Iterator[Record]:
    for line, cells in records():
        if isinstance(cells, Message):
            yield line, cells
        else:
            yield line, record_from_cells({name: restore(as_text(cell)) for name, cell in cells.items()})
