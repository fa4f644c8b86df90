"""K-means, as Li and Du 2017 and Tohti, Musajan and Hamdulla 2017 use it.

Departures:

- Centres have unit length and distance is by cosine (Dhillon and Modha 2001), so that a text's length does not count.
- The papers start from random documents, which on sparse vectors ends far from the best partition. Here the start is
  the best of several seeded k-means++ runs on the vectors' projection.
- A cluster's nearest document never leaves it, so there are always as many clusters as were asked for.

scikit-learn's KMeans is Euclidean only, and takes 0.9 s to import.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.clustering.partitions import one_hot
from analogon.grouping import top_rows
from analogon.vectors.sparse import Matrix, unit_rows

STARTS = 10
ROUNDS = 30
_STARTING_WORK = 2_000_000
"""There are fewer starts once their number, times the documents and the clusters, would pass this."""
_CENTRES_AT_ONCE = 64
_EPSILON = 1e-5

Vectors: TypeAlias = "Floats | Matrix"


def kmeans(matrix: Vectors, projected: Floats, count: int) -> Ints:
    """There must be at least `count` rows. Of equally good starts the first wins."""
    rng = np.random.default_rng(0)
    number = min(max(_STARTING_WORK // (len(projected) * count), 1), STARTS)
    starts = [run_lloyd(projected, _kmeans_plus_plus(projected, count, rng)) for _ in range(number)]
    return run_lloyd(matrix, max(starts, key=lambda clusters: cohesions(matrix, clusters).sum()))


def run_lloyd(vectors: Vectors, clusters: Ints) -> Ints:
    """Run Lloyd's algorithm from this assignment."""
    rows = np.arange(len(clusters))
    for _ in range(ROUNDS):
        cosines = cosines_to_centres(vectors, vectors, clusters)
        cosines[rows, clusters] += _EPSILON
        anchors = top_rows(clusters, cosines[rows, clusters], 1)
        moved = cosines.argmax(axis=1).astype(np.int32)
        moved[anchors] = clusters[anchors]
        if (moved == clusters).all():
            break
        clusters = moved
    return clusters


def cosines_to_centres(vectors: Vectors, members: Vectors, clusters: Ints) -> Floats:
    """The cosine of each vector to each centre. `clusters` assigns the `members`, whose means are the centres."""
    sums = one_hot(clusters).T.tocsr() @ members
    some = (sums[first : first + _CENTRES_AT_ONCE] for first in range(0, sums.shape[0], _CENTRES_AT_ONCE))
    centres = (unit_rows(block.toarray() if isinstance(block, scipy.sparse.csr_array) else block) for block in some)
    return np.hstack([vectors @ block.T for block in centres])


def bisect_clusters(vectors: Vectors, clusters: Ints, count: int, halve: Callable[[Longs], Mask]) -> Ints:
    """Halve the most scattered cluster until there are `count`. `halve` must mark some of the rows, and not all."""
    clusters = clusters.copy()
    for new in range(clusters.max() + 1, count):
        sizes = np.bincount(clusters)
        rows = np.flatnonzero(clusters == np.where(sizes > 1, sizes - cohesions(vectors, clusters), -np.inf).argmax())
        clusters[rows[halve(rows)]] = new
    return clusters


def cohesions(vectors: Vectors, clusters: Ints) -> Floats:
    """For each cluster, the sum of its vectors' cosines to its centre."""
    sums = one_hot(clusters).T.tocsr() @ vectors
    return np.asarray(np.sqrt((sums * sums).sum(axis=1)), np.float32)


def _kmeans_plus_plus(dense: Floats, count: int, rng: np.random.Generator) -> Ints:
    distances, clusters = np.full(len(dense), 3.0), np.zeros(len(dense), np.int32)
    for cluster in range(count):
        seed = rng.choice(len(dense), p=distances / distances.sum())
        # Only the seed itself gets distance 0, so that identical vectors still yield different seeds.
        to_seed = np.maximum(1 - dense @ dense[seed], _EPSILON)
        to_seed[seed] = 0
        clusters[to_seed < distances] = cluster
        distances = np.minimum(distances, to_seed)
    return clusters
