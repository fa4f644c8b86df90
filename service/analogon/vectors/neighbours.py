"""Each document's nearest documents."""

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from analogon.arrays import Floats, Ints
from analogon.vectors.sparse import Matrix, owners_of


def nearest(queries: Matrix, by_term: Matrix, count: int) -> tuple[Ints, Floats]:
    """The columns of `by_term` with the largest products with each query, and those products, padded with -1 and 0."""
    rows = np.full((queries.shape[0], count), -1, np.int32)
    products = np.zeros(rows.shape, np.float32)
    if queries.nnz and by_term.nnz:
        found = sp_matmul_topn(csr_matrix(queries), csr_matrix(by_term, copy=True), count, threshold=0.0, sort=True)
        owners = owners_of(found.indptr)
        cells = owners, np.arange(len(owners)) - found.indptr[owners]
        rows[cells], products[cells] = found.indices, found.data
    return rows, products
