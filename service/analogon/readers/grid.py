"""Rows of cells to records: finding the header, and naming the columns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import Any

from analogon.messages import Message, message
from analogon.readers.columns import is_usual_name, names_text
from analogon.readers.items import ReadOptions
from analogon.readers.table import Record, Table
from analogon.readers.values import as_text
from analogon.writers.layout import METADATA, is_export, record_from_cells, unguarded

Line = tuple[int, Sequence[Any] | Message]
"""A line or row number, with its cells or the reason why they cannot be read. A blank cell is the empty string."""

HEADER_WITHIN = 30
_LONGEST_NAME = 60


def grid_table(
    lines: Callable[[], Iterator[Line]], options: ReadOptions, sheet: str = "", delimiter: str | None = None
) -> Table | None:
    """A sheet of a workbook, or a file with a delimiter. None when all cells are blank."""
    filled = ((line, cells) for line, cells in lines() if not isinstance(cells, Message) and _filled(cells))
    first = list(islice(filled, HEADER_WITHIN))
    if not first:
        return None
    header = _header_among([cells for _, cells in first], options)
    width = max(_width(cells) for _, cells in first)
    notes = []
    if header is None:
        header_line, header_cells = 0, []
        notes.append(message("The table has no header, so its columns are called “column 1”, “column 2” and so on."))
    else:
        header_line, header_cells = first[header][0], list(first[header][1])
        if header:
            notes.append(message("The header is in line %(line)s. What stands above it is left out.", line=header_line))
        # Cells past the header's end come from a stray delimiter, unless most rows have them.
        wider = sum(_width(cells) > len(header_cells) for _, cells in first[header + 1 :])
        width = width if 2 * wider > len(first) - header else len(header_cells)
    names = _names(header_cells, max(width, len(header_cells)))
    if is_export(names):
        exact = [own if name.startswith(METADATA) else name for name, own in zip_longest(names, header_cells)]
        records = partial(_records, lines, exact, header_line, header_cells)
        return Table(partial(_exported, records, unguarded if delimiter else str), sheet=sheet)
    records = partial(_records, lines, names, header_line, header_cells)
    return Table(records, is_grid=True, sheet=sheet, point_is_decimal=delimiter == ",", notes=tuple(notes))


def _filled(cells: Sequence[Any]) -> list[Any]:
    return [cell for cell in cells if _is_filled(cell)]


def _width(cells: Sequence[Any]) -> int:
    return max((column for column, cell in enumerate(cells, 1) if _is_filled(cell)), default=0)


def _header_among(rows: list[Sequence[Any]], options: ReadOptions) -> int | None:
    """The first row that is about as full as the rows below; a title above the header fills only a cell or two."""
    filled = [_filled(cells) for cells in rows]
    usual = sorted(map(len, filled))[len(filled) // 2]
    first_full = next(row for row, cells in enumerate(filled) if 2 * len(cells) > usual)
    for row, cells in enumerate(filled):
        names = [cell for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_NAME]
        has_usual_name = names_text(names, options) or (len(names) > 1 and any(map(is_usual_name, names)))
        if has_usual_name and row <= first_full + 3 and _reads_as_names(cells, lenient=True):
            return row
    return first_full if _reads_as_names(filled[first_full], lenient=False) else None


def _reads_as_names(cells: list[Any], lenient: bool) -> bool:
    """A survey's header holds whole questions, and a report's holds years, beside the usual names."""
    like_names = sum(isinstance(cell, str) and _is_like_name(cell.strip()) for cell in cells)
    return lenient or like_names == len(cells) or (like_names > 2 and 4 * like_names >= 3 * len(cells))


def _is_like_name(text: str) -> bool:
    is_sentence = text.endswith(("。", "！")) or (text.endswith((".", "!")) and len(text.split()) > 2)
    return len(text) <= _LONGEST_NAME and not is_sentence and not text[0].isdigit()


def _names(header: Sequence[Any], width: int) -> list[str]:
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


def _records(
    lines: Callable[[], Iterator[Line]], names: list[str], header_line: int, header: list[Any]
) -> Iterator[Record]:
    width = len(names)
    for line, cells in lines():
        if isinstance(cells, Message):
            yield line, cells
        # Joined files repeat their header.
        elif line <= header_line or cells == header or not (cells and (_is_filled(cells[0]) or _filled(cells))):
            continue
        elif len(cells) == width:
            yield line, dict(zip(names, cells, strict=True))
        elif _filled(cells[width:]):
            reason = message(
                "The row has %(cells)s cells and the header %(columns)s. Put a text with a delimiter in quotes.",
                cells=_width(cells),
                columns=width,
            )
            yield line, reason
        else:
            yield line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))


def _is_filled(cell: Any) -> bool:
    return cell != "" and not (type(cell) is str and cell.isspace())


def _exported(records: Callable[[], Iterator[Record]], restore: Callable[[str], str]) -> Iterator[Record]:
    for line, cells in records():
        if isinstance(cells, Message):
            yield line, cells
        else:
            yield line, record_from_cells({name: restore(as_text(cell)) for name, cell in cells.items()})
