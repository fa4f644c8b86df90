"""Communities of a weighted graph by modularity.

Traag, Waltman, van Eck, "From Louvain to Leiden", 2019. A partition is one number per vertex, counted from zero.
"""

import numpy as np
import scipy
from graspologic_native import leiden_csr

from analogon.arrays import Ints
from analogon.vectors.sparse import Matrix

_MOST_SWEEPS = 50
"""The library would otherwise move vertices for as long as rounding makes that look like a gain."""
_MOST_PARTS = 1500
"""Parts are compared in pairs, so the smallest ones beyond this many are taken as one."""


def communities(graph: Matrix, resolution: float) -> Ints:
    size = graph.shape[0]
    if not graph.nnz:
        return np.arange(size, dtype=np.int32)
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data.astype(np.float64)
    _, found = leiden_csr(*arrays, size, resolution=resolution, seed=0, max_local_moving_iterations=_MOST_SWEEPS)
    parts = np.empty(size, np.int32)
    parts[np.fromiter(found, np.int32, size)] = np.fromiter(found.values(), np.int32, size)
    return by_size(parts)


def by_size(parts: Ints) -> Ints:
    """The same partition numbered from its largest part; of equals, the one with the earliest vertex is first."""
    _, firsts, part_of, sizes = np.unique(parts, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((firsts, -sizes))).astype(np.int32)[part_of]


def indicator(parts: Ints) -> Matrix:
    """Vertices by parts."""
    shape = len(parts), int(parts.max(initial=-1)) + 1
    return scipy.sparse.csr_array(
        (np.ones(len(parts), np.float32), parts, np.arange(len(parts) + 1, dtype=np.int32)), shape
    )


def between(graph: Matrix, parts: Ints) -> Matrix:
    """The total weight of the edges from each part to each."""
    members = indicator(parts)
    return (members.T.tocsr() @ graph @ members).tocsr()


def modularity(graph: Matrix, parts: Ints) -> float:
    ties = between(graph, parts)
    total = max(float(ties.sum()), 1e-9)
    return float(ties.diagonal().sum() / total - ((ties.sum(axis=1) / total) ** 2).sum())


def absorbed(graph: Matrix, parts: Ints, least: int, most: int) -> Ints:
    """Join parts to those they are most tied to, smallest first, until at most `most` remain and none is under `least`.

    A part that is tied to no other is left as it is.
    """
    parts = by_size(parts).clip(max=_MOST_PARTS)
    sizes = np.bincount(parts).astype(np.float64)
    if len(sizes) <= most and sizes.min(initial=least) >= least:
        return parts
    ties = between(graph, parts).toarray()
    volumes = ties.sum(axis=1)
    np.fill_diagonal(ties, 0)
    homes = np.arange(len(sizes), dtype=np.int32)
    sizes[~ties.any(axis=1)] = np.inf
    while np.isfinite(sizes.min()) and (sizes.min() < least or np.isfinite(sizes).sum() > most):
        part = int(sizes.argmin())
        if ties[part].any():
            home = int((ties[part] / np.sqrt(np.maximum(volumes, 1e-9))).argmax())
            homes[homes == part] = home
            sizes[home] += sizes[part]
            volumes[home] += volumes[part]
            ties[home] += ties[part]
            ties[:, home] += ties[:, part]
            ties[:, part] = ties[home, home] = 0
        sizes[part] = np.inf
    return by_size(homes[parts])
