"""A Space's documents and those placed in it, as one run of rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Hashes, Ints, Longs
from analogon.vectors.space import Space, Vectors

Array = TypeVar("Array", bound=NDArray[Any])


@dataclass(frozen=True, slots=True)
class Stack:
    """The blocks stay apart, as together they may be larger than one process should hold."""

    space: Space
    rest: tuple[Vectors, ...] = ()
    """Documents that were there when the Space was fitted on a sample."""
    later: tuple[Vectors, ...] = ()

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    @property
    def blocks(self) -> tuple[Space | Vectors, ...]:
        return self.space, *self.rest, *self.later

    @property
    def first_later(self) -> int:
        return len(self.space) + sum(map(len, self.rest))

    def gathered(self, field: Callable[[Space | Vectors], Array], rows: Ints | Longs) -> Array:
        """These rows of an array that every block has."""
        first = field(self.space)
        if len(self.blocks) == 1:
            return first.take(rows, axis=0)  # type: ignore[return-value]
        gathered: Any = np.empty((len(rows), *first.shape[1:]), first.dtype)
        for block, places, own in self._located(rows):
            gathered[places] = field(block).take(own, axis=0)
        return gathered  # type: ignore[no-any-return]

    def take(self, rows: Ints | Longs) -> Vectors:
        """Each row may be named once."""
        located = list(self._located(rows))
        if not located:
            return self.space.embed([])
        together = Vectors.joined([block.take(own) for block, _, own in located])
        return together.take(np.argsort(np.concatenate([places for _, places, _ in located])))

    def summed(self, terms: Hashes, shares: Floats) -> Floats:
        """Each term's weights over all rows, every row counting for its share."""
        parts = np.split(shares, np.cumsum([len(block) for block in self.blocks[:-1]]))
        sums = [block.postings(terms) @ part for block, part in zip(self.blocks, parts, strict=True)]
        return np.asarray(np.sum(sums, axis=0), np.float32)

    def by_meaning(self, vector: Floats) -> tuple[Floats, Ints]:
        """Every row's cosine with a vector of the Space's frame, and its language there."""
        parts = [block.meanings for block in self.blocks if block.meanings]
        products = np.concatenate([np.einsum("ij,j->i", part.vectors, vector) for part in parts])
        return products, np.concatenate([part.languages for part in parts])

    def _located(self, rows: Ints | Longs) -> Iterator[tuple[Space | Vectors, Longs, Longs]]:
        """Each block that has some of the rows, their places among `rows`, and their numbers in it."""
        start = 0
        for block in self.blocks:
            if len(places := np.flatnonzero((rows >= start) & (rows < start + len(block)))):
                yield block, places, rows[places].astype(np.int64) - start
            start += len(block)
