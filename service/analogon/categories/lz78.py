"""Categories by profiles of LZ78 substrings.

After A. V. Mordvinov, "Методика автоматической категоризации текстов", 2010. The weight of a substring in a profile is
rebuilt from the paper's prose. Departures: the paper sets its threshold by experiment, and here it is whatever leaves
`PROFILE_SIZE` substrings; a document's vector is over the union of all profiles, since masking it by its own
category's would give the label away; a document with too little of its category's profile gets none.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from scipy.sparse import csr_array

from analogon.arrays import Floats, Ints, Longs
from analogon.categories.classifiers import CLASSIFIERS, Classifier
from analogon.categories.labels import Labels, Verdicts, membership, ramp
from analogon.terms.grouping import top_rows
from analogon.vectors.lz78 import spectrum
from analogon.vectors.sparse import Matrix, Sparse

PROFILE_SIZE = 2500
MAX_SUBSTRINGS = 50_000
MAX_EXAMPLES = 1200
_FITTING = 0.2, 0.6

Spectrum = dict[str, int]


@dataclass(frozen=True, slots=True)
class Profiles:
    columns: dict[str, int]
    """The union of the profiles."""
    weights: Matrix
    """Classes by substrings."""
    typical: Floats
    """The share of an example's spectrum that its class's profile has from the other examples."""

    def vectors(self, spectra: Iterable[Spectrum]) -> Matrix:
        return _binary(spectra, self.columns)


@dataclass(frozen=True, slots=True)
class Categoriser:
    profiles: Profiles
    classifier: Classifier | None
    """None where there is nothing to tell apart."""
    meanings: Floats

    def judge(self, texts: Sequence[str]) -> Verdicts:
        spectra = [spectrum(text) for text in texts]
        vectors, sizes = self.profiles.vectors(spectra), np.array([max(len(one), 1) for one in spectra], np.float32)
        shares = (vectors @ self.profiles.weights.sign().T).toarray() / sizes[:, None]
        forced = self.classifier(vectors) if self.classifier and spectra else np.full_like(shares, 1 / shares.shape[1])
        free = forced * ramp(shares / self.profiles.typical, *_FITTING)
        return Verdicts.of(free @ self.meanings, forced @ self.meanings)

    def deciding_substrings(self, text: str, category: int, limit: int) -> list[str]:
        """Heaviest first; of equals, the longest."""
        weights, columns = self.meanings[:, category] @ self.profiles.weights, self.profiles.columns
        held = [one for one in spectrum(text) if one in columns and weights[columns[one]] > 0]
        held.sort(key=lambda one: (-weights[columns[one]], -len(one), one))
        return list(dict.fromkeys(one.strip() for one in held))[:limit]


def learn_lz78(texts: Iterable[str], labels: Labels, method: str) -> Categoriser:
    """Beyond its even share of `MAX_EXAMPLES`, a class's later examples are not read."""
    is_read = np.zeros(len(labels.classes), np.bool_)
    is_read[top_rows(labels.classes, np.zeros(len(is_read), np.float32), MAX_EXAMPLES // len(labels.meanings))] = True
    spectra, classes = [spectrum(text) for text in compress(texts, is_read)], labels.classes[is_read]
    profiles = profiles_of(spectra, classes)
    can_tell = len(labels.meanings) > 1 and profiles.columns
    classifier = CLASSIFIERS[method](profiles.vectors(spectra), classes) if can_tell else None
    return Categoriser(profiles, classifier, labels.meanings)


def profiles_of(spectra: Sequence[Spectrum], classes: Ints) -> Profiles:
    """A substring weighs `#(t, c) * log(examples / (1 + #(t, other classes)))`, counting the spectra that hold it.

    Of equal weights, the longer substring is kept, and then the first in order.
    """
    substrings = sorted(set(chain.from_iterable(spectra)), key=lambda one: (-len(one), one))
    held = _binary(spectra, {one: column for column, one in enumerate(substrings)})
    counts = (membership(classes).T @ held).tocsr().sorted_indices().tocoo()
    elsewhere = counts.sum(axis=0)[counts.col] - counts.data
    weights = (counts.data * np.log(len(spectra) / (1 + elsewhere))).astype(np.float32)
    kept: Longs = top_rows(counts.row, weights, min(PROFILE_SIZE, MAX_SUBSTRINGS // counts.shape[0]))
    kept = kept[weights[kept] > 0]
    union, columns = np.unique(counts.col[kept], return_inverse=True)
    table = csr_array((weights[kept], (counts.row[kept], columns)), shape=(counts.shape[0], len(union)))
    shared = np.bincount(counts.row[kept], counts.data[kept] * (counts.data[kept] > 1), counts.shape[0])
    typical = shared / np.maximum(np.bincount(classes, np.diff(held.indptr)), 1)
    return Profiles(
        {substrings[old]: new for new, old in enumerate(union.tolist())},
        table,
        np.maximum(typical, 0.01).astype(np.float32),
    )


def _binary(spectra: Iterable[Spectrum], columns: dict[str, int]) -> Matrix:
    rows = [sorted(columns[one] for one in substrings if one in columns) for substrings in spectra]
    bounds = np.cumsum([0, *map(len, rows)]).astype(np.int32)
    present = np.fromiter(chain.from_iterable(rows), np.int32)
    return Sparse(bounds, present, np.ones(len(present), np.float32), len(columns)).matrix
