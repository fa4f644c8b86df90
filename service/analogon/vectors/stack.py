"""TEMPORARY"""

from collections.abc import Sequence

from analogon.arrays import Floats, Hashes, Ints, Longs
from analogon.vectors.space import Blocks, Space, Vectors, embedding_cosines, gather_vectors, sum_term_weights


class Stack:
    def __init__(self, space: Space, rest: Sequence[Vectors] = (), later: Sequence[Vectors] = ()) -> None:
        self.space, self.first_later = space, len(space) if later else None
        self.blocks: Blocks = (space, *[*rest, *later])

    def take(self, rows: Ints | Longs) -> Vectors:
        return gather_vectors(self.blocks, rows)

    def summed(self, terms: Hashes, shares: Floats) -> Floats:
        return sum_term_weights(self.blocks, terms, shares)

    def by_meaning(self, vector: Floats) -> tuple[Floats, Ints]:
        return embedding_cosines(self.blocks, vector)
