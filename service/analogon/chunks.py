"""Cutting a sequence into slices. `itertools.batched` needs Python 3.12, and would turn an array into tuples."""

from collections.abc import Iterator
from typing import Any, Protocol, TypeVar


class _Sliceable(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> Any: ...


Items = TypeVar("Items", bound=_Sliceable)


def chunks(items: Items, size: int) -> Iterator[Items]:
    """Consecutive slices of `size` items. The last may be shorter, and an empty sequence gives none."""
    return (items[start : start + size] for start in range(0, len(items), size))
