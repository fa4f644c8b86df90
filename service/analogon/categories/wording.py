"""What words say of categories: how like its examples a document is worded, and which of its words decided."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Floats, Hashes
from analogon.categories.labels import Labels, membership
from analogon.vectors.bag import Bag
from analogon.vectors.similarity import highest
from analogon.vectors.space import Space, Vectors
from analogon.vectors.stack import Stack

_LONE_EXAMPLE_COSINE = 0.08
"""About what two documents on one subject have. It stands in where no class has two examples."""
_TYPICAL_MEANING = 0.2, 0.5
"""The bounds of what two documents on one subject are taken to have, as a few examples say little."""


@dataclass(frozen=True, slots=True)
class Wording:
    """The mean sparse vector of each class's examples."""

    terms: Hashes
    means: Floats
    """Terms by classes, scaled so that a typical member's product with its class is 1."""
    meanings: Floats | None
    """The same of a sentence model's vectors, by which a document in another language can be worded alike."""

    @classmethod
    def of(cls, examples: Vectors, labels: Labels) -> Self:
        terms, sizes, classes = examples.by_term.terms, labels.sizes, labels.classes
        matrix = examples.postings(terms).T.tocsr()
        sums = (membership(classes).T @ matrix).tocsr()
        own = np.bincount(classes, matrix.multiply(matrix).sum(axis=1))
        pairs, products = sizes * (sizes - 1.0), np.maximum(sums.multiply(sums).sum(axis=1) - own, 0)
        mutual = products / np.maximum(pairs, 1)
        pooled = float(mutual[pairs > 0].mean()) if (mutual > 1e-4).any() else _LONE_EXAMPLE_COSINE
        typical = np.minimum((products + 2 * pooled) / (pairs + 2), 2 * pooled)
        means = sums.multiply((1 / (sizes * typical)).astype(np.float32)[:, None]).T.toarray(order="C")
        return cls(terms, means, _mean_meanings(examples.meanings.vectors, labels) if examples.meanings else None)

    def likeness(self, documents: Space | Vectors) -> Floats:
        """Documents by classes."""
        by_terms: Floats = documents.postings(self.terms).T @ self.means
        likeness = by_terms[documents.originals] if isinstance(documents, Space) else by_terms
        if self.meanings is None or documents.meanings is None:
            return likeness
        # Squared, as unrelated texts have some cosine by chance, where they have no terms in common.
        by_meaning = np.square(np.einsum("ij,kj->ik", documents.meanings.vectors, self.meanings).clip(0))
        return np.asarray(np.maximum(likeness, by_meaning), np.float32)


def _mean_meanings(vectors: Floats, labels: Labels) -> Floats:
    sums, sizes = membership(labels.classes).T @ vectors, labels.sizes
    mutual = (np.square(sums).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1.0), 1)
    return np.asarray(sums / (sizes * mutual.clip(*_TYPICAL_MEANING))[:, None], np.float32)


def deciding_terms(stack: Stack, members: Floats, bag: Bag, limit: int) -> list[int]:
    """The terms of a document that weigh most in it and most set a category apart from the whole collection.

    `members` is the confidence in the category of each row.
    """
    weighted = stack.space.weights.weigh([bag])
    members = members / max(members.sum(), 1)
    others = (members == 0) / np.float32(max((members == 0).sum(), 1))
    apart = stack.summed(weighted.terms, members - others)
    return [int(term) for term in weighted.terms[highest(weighted.weights * apart, limit)]]
