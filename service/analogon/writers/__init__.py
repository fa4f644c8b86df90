"""Exported records to the bytes of a file, streamed."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from analogon.writers.files import write_csv, write_jsonl, write_xlsx

FORMATS: dict[str, Callable[[Iterable[dict[str, Any]]], Iterator[bytes]]] = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "xlsx": write_xlsx,
}
MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
