"""Parquet, read in batches."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arro3.io import read_parquet

from analogon.readers.items import ReadOptions
from analogon.readers.tables import Record, Table
from analogon.readers.values import make_storable
from analogon.settings import Settings

_BATCH_ROWS = 256


def tables(path: Path, options: ReadOptions, settings: Settings) -> Iterator[Table]:
    yield Table(partial(_read_records, path))


def _read_records(path: Path) -> Iterator[Record]:
    number = 0
    for batch in read_parquet(path, batch_size=_BATCH_ROWS):
        # pandas stores its row index under a name of this kind.
        names = [name for name in batch.column_names if not name.startswith("__index_level_")]
        for row in zip(*(batch.column(name).to_pylist() for name in names), strict=True):
            number += 1
            fields = {
                name: value if type(value) is str else make_storable(value)
                for name, value in zip(names, row, strict=True)
                if value is not None and type(value) is not bytes
            }
            yield number, fields
