"""K-means, as Li and Du 2017 and Tohti, Musajan and Hamdulla 2017 use it.

Departures:

- Centres have unit length and distance is by cosine (Dhillon and Modha 2001), so that a text's length does not count.
- The papers start from random documents, which on sparse vectors ends far from the best partition. Here the start is
  the best of several seeded k-means++ runs on the vectors' projection.
- A cluster's nearest document never leaves it, so there are always as many clusters as were asked for.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.clustering.leiden import indicator
from analogon.terms.grouping import top_rows
from analogon.vectors.sparse import Matrix, unit_rows

STARTS = 10
ROUNDS = 30
_STARTING_WORK = 2_000_000
"""There are fewer starts once their number, times the documents and the clusters, would pass this."""
_CENTRES_AT_ONCE = 64
_INERTIA = 1e-5

Vectors: TypeAlias = "Floats | Matrix"


def kmeans(matrix: Vectors, projected: Floats, count: int) -> Ints:
    """There must be at least `count` rows. Of equally good starts the first wins."""
    chance = np.random.default_rng(0)
    number = min(max(_STARTING_WORK // (len(projected) * count), 1), STARTS)
    starts = [settled(projected, _seeded(projected, count, chance)) for _ in range(number)]
    return settled(matrix, max(starts, key=lambda parts: cohesions(matrix, parts).sum()))


def settled(vectors: Vectors, parts: Ints) -> Ints:
    """Lloyd's rounds from these parts."""
    rows = np.arange(len(parts))
    for _ in range(ROUNDS):
        closeness = closeness_to_parts(vectors, vectors, parts)
        closeness[rows, parts] += _INERTIA
        anchors = top_rows(parts, closeness[rows, parts], 1)
        moved = closeness.argmax(axis=1).astype(np.int32)
        moved[anchors] = parts[anchors]
        if (moved == parts).all():
            break
        parts = moved
    return parts


def closeness_to_parts(vectors: Vectors, members: Vectors, parts: Ints) -> Floats:
    """The cosine of each vector to the centre of each part of the members."""
    sums = indicator(parts).T.tocsr() @ members
    some = (sums[first : first + _CENTRES_AT_ONCE] for first in range(0, sums.shape[0], _CENTRES_AT_ONCE))
    centres = (unit_rows(block.toarray() if isinstance(block, scipy.sparse.csr_array) else block) for block in some)
    return np.hstack([vectors @ block.T for block in centres])


def bisected(vectors: Vectors, parts: Ints, count: int, halve: Callable[[Longs], Mask]) -> Ints:
    """Halve the most scattered part until there are `count`. `halve` must mark some of the rows, and not all."""
    parts = parts.copy()
    for new in range(parts.max() + 1, count):
        sizes = np.bincount(parts)
        rows = np.flatnonzero(parts == np.where(sizes > 1, sizes - cohesions(vectors, parts), -np.inf).argmax())
        parts[rows[halve(rows)]] = new
    return parts


def cohesions(vectors: Vectors, parts: Ints) -> Floats:
    """For each part, the sum of its vectors' cosines to its centre."""
    sums = indicator(parts).T.tocsr() @ vectors
    return np.asarray(np.sqrt((sums * sums).sum(axis=1)), np.float32)


def _seeded(dense: Floats, count: int, chance: np.random.Generator) -> Ints:
    distances, parts = np.full(len(dense), 3.0), np.zeros(len(dense), np.int32)
    for part in range(count):
        seed = chance.choice(len(dense), p=distances / distances.sum())
        # Only a seed is at no distance, so even identical vectors give different seeds.
        to_seed = np.maximum(1 - dense @ dense[seed], _INERTIA)
        to_seed[seed] = 0
        parts[to_seed < distances] = part
        distances = np.minimum(distances, to_seed)
    return parts
