"""Similarity as a weighted mean over scales, such as words, phrases and authors.

V. B. Barakhnin, D. A. Tkachev 2010; see `terms.composite_terms`, which finds the phrases.

Departures: the paper refers elsewhere for its measure. That two sets of terms score `|A ∩ B| / max(|A|, |B|)` is
rebuilt, and is not the authors' formula. Two empty sets score 0.
"""

from collections.abc import Sequence

import numpy as np

from analogon.arrays import Floats, Longs
from analogon.vectors.comparing import Compare, Products, Scale


def weighted_scales(scales: Sequence[Scale]) -> Compare:
    overlaps = [Products.of(scale.matrix.sign()) for scale in scales]
    sizes = [np.maximum(np.diff(scale.matrix.indptr), 1).astype(np.float32) for scale in scales]

    def compare(rows: Longs) -> Floats:
        mean = np.zeros((len(rows), len(sizes[0])), np.float32)
        for scale, overlap, size in zip(scales, overlaps, sizes, strict=True):
            mean += scale.share * overlap(rows) / np.maximum(size[rows, None], size)
        return mean

    return compare
