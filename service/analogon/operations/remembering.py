"""Values that are slow to derive from a collection, kept until what they derive from changes."""

from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from analogon.operations.collection import Collection

T = TypeVar("T")


class Latest(Generic[T]):
    """One value for each collection. Threads that race only do the same work twice."""

    def __init__(self) -> None:
        self._values: WeakKeyDictionary[Collection, tuple[object, T]] = WeakKeyDictionary()

    def get(self, collection: Collection, version: object, derive: Callable[[], T]) -> T:
        held = self._values.get(collection)
        if held is None or held[0] != version:
            held = self._values[collection] = version, derive()
        return held[1]
