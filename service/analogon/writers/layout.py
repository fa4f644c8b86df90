"""How an exported record lies in the cells of a row, and how it is read back from them."""

import re
from collections.abc import Container
from typing import Any

import msgspec

DERIVED_FIELDS = (
    "keyphrases",
    "composite_terms",
    "semantic_strings",
    "summary",
    "cluster",
    "cluster_label",
    "duplicate_of",
    "category",
    "categories",
    "suggested_category",
)
OWN_FIELDS = ("id", "title", "text", "language")
METADATA = "metadata."

CELL_CHARACTERS = 32_000
"""Excel holds 32,767 UTF-16 units in a cell. Longer text goes on in further columns."""

Cell = str | int | float
_EXACT_IN_EXCEL = 10**15
_CONTINUED = re.compile(r"(.*) \[part \d+\]", re.DOTALL)
# Spreadsheets take text that begins so for a formula. Apostrophes before it count too, so the guard can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])")


def is_export(names: Container[str]) -> bool:
    return "composite_terms" in names and "semantic_strings" in names


def record_to_cells(record: dict[str, Any]) -> dict[tuple[str, int], Cell]:
    """Cells by column name and piece number. A long text has several pieces."""
    fields = {name: _format_for_people(value) for name, value in record.items() if name not in ("metadata", "pages")}
    fields |= {METADATA + name: _format_losslessly(value) for name, value in (record.get("metadata") or {}).items()}
    if record.get("pages"):
        fields["pages"] = _format_losslessly(record["pages"])
    return {
        (name, number): piece for name, value in fields.items() for number, piece in enumerate(_split_cell(value), 1)
    }


def column_name(name: str, piece: int) -> str:
    return name if piece == 1 else f"{name} [part {piece}]"


def escape_formula(cell: Cell) -> Cell:
    """For CSV, where a cell has no type and only an apostrophe keeps text from being run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def record_from_cells(cells: dict[str, str]) -> dict[str, Any]:
    joined: dict[str, str] = {}
    for name, cell in cells.items():
        if (continued := _CONTINUED.fullmatch(name)) and continued[1] in joined:
            joined[continued[1]] += cell
        else:
            joined[name] = cell
    record: dict[str, Any] = {"metadata": {}}
    for name, text in joined.items():
        if name in OWN_FIELDS or name in DERIVED_FIELDS:
            record[name] = text
        elif text and name == "pages":
            record[name] = _parse_cell(text)
        elif text:
            record["metadata"][name.removeprefix(METADATA)] = _parse_cell(text)
    return record


def _format_for_people(value: Any) -> Cell:
    if isinstance(value, list | tuple):
        return "; ".join(map(str, value))
    return "" if value is None else value if isinstance(value, str) else _format_losslessly(value)


def _format_losslessly(value: Any) -> Cell:
    """A cell that is read back as the same value. JSON is used where needed, such as for the string "7"."""
    if isinstance(value, str) and value and value == value.strip() and _parse_cell(value) == value:
        return value
    if type(value) is int and abs(value) < _EXACT_IN_EXCEL:
        return value
    if type(value) is float and not value.is_integer() and float(f"{value:.15g}") == value:
        return value
    return msgspec.json.encode(value).decode()


def _parse_cell(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return text


def _split_cell(cell: Cell) -> list[Cell]:
    if not isinstance(cell, str) or len(cell) <= CELL_CHARACTERS // 2:
        return [cell]
    pieces: list[Cell] = []
    start = 0
    while start < len(cell):
        piece = cell[start : start + CELL_CHARACTERS]
        if len(piece.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            piece = piece[: CELL_CHARACTERS // 2]
        pieces.append(piece)
        start += len(piece)
    return pieces
