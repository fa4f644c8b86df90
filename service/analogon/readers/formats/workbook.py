"""Excel and OpenDocument spreadsheets. Each visible sheet is a table."""

import datetime
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from analogon.errors import InvalidInputError
from analogon.readers.formats.package import LOCKED, check_package
from analogon.readers.items import ReadOptions
from analogon.readers.tables import Line, Table, build_grid_table
from analogon.readers.values import make_storable
from analogon.settings import Settings


def tables(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    check_package(path, settings)
    try:
        # Given a stream, calamine goes by the content and not by the suffix.
        with path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
    except PasswordError as error:
        raise InvalidInputError(LOCKED) from error
    with workbook:
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            if about.visible != SheetVisibleEnum.Visible:
                yield Table(partial(iter, ()), sheet=about.name, is_hidden=True)
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height and (table := build_grid_table(partial(_read_lines, sheet), options, about.name)):
                yield table


def _read_lines(sheet: CalamineSheet) -> Iterator[Line]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [cell if type(cell) is str else _convert_cell(cell) for cell in row]


def _convert_cell(cell: Any) -> Any:
    """A spreadsheet has no integers, and may hold a date as that day's midnight."""
    if isinstance(cell, float) and cell.is_integer():
        return make_storable(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return make_storable(cell)
