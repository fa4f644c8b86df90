"""A sentence model's vectors, freed from the pull of language and joined with the terms' cosines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.vectors.bag import Bag
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.recipe import Recipe
from analogon.vectors.sparse import unit_rows

NO_LANGUAGE = -1
_CELLS = 1 << 23
_PAIRED = 2000
_PAIRING_ROUNDS = 3
_DOUBT = 10
"""A mean is drawn toward zero as if by this many empty vectors: that of a few documents is mostly their subject."""
_LEAST_SCALE = 0.2
_NEARLY_ALL = 0.95
_USUAL_COSINE = 0.4
"""By meaning, of two documents on one subject."""
_LEAST_AGREEMENT = 0.1


@dataclass(frozen=True, slots=True)
class Meanings:
    """Of some documents. One that has no vector has zeros, and `NO_LANGUAGE`."""

    vectors: Floats
    """Of unit length; the directions that tell most come first."""
    languages: Ints
    weights: Floats
    """From 0 to 1: how much the model counts against the terms when others are compared with this document."""

    @classmethod
    def joined(cls, parts: Sequence["Meanings"]) -> "Meanings":
        return cls(
            np.concatenate([part.vectors for part in parts]),
            np.concatenate([part.languages for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )

    def take(self, rows: Ints | Longs | Mask | slice) -> "Meanings":
        return Meanings(self.vectors[rows], self.languages[rows], self.weights[rows])

    def beside(self, projected: Floats, recipe: Recipe) -> Floats:
        """The terms' dense vectors, lengthened by these."""
        weights, leading = self.weights[:, None], unit_rows(self.vectors[:, : recipe.dense_meanings])
        return unit_rows(np.hstack([np.sqrt(1 - weights) * projected, np.sqrt(weights) * leading]))


@dataclass(frozen=True, slots=True)
class Frame:
    """What a collection has taught about its model's vectors. The arrays by language end in an item for any other."""

    languages: tuple[str, ...]
    shares: Floats
    centres: Floats
    directions: Floats
    scale: float = 1
    """Makes near documents' squared cosines by meaning as large as near documents' cosines by terms."""
    foretold: float = 1
    """The part of such a cosine that two documents of one language go on to have in shared terms."""

    def read(self, bags: Sequence[Bag], recipe: Recipe) -> Meanings:
        """The model counts for more where terms are few, and where few documents are in the same language."""
        vectors = np.zeros((len(bags), self.directions.shape[1]), np.float32)
        languages = np.full(len(bags), NO_LANGUAGE, np.int32)
        for row, bag in enumerate(bags):
            if bag.meaning:
                languages[row] = self._number(bag.meaning.language)
                vectors[row] = self.turned(bag.meaning.vector[None], bag.meaning.language)[0]
        terms = np.array([len(bag.terms) for bag in bags], np.float32)
        for_terms = np.minimum(terms / recipe.enough_terms, 1) * np.minimum(self.shares[languages] / _NEARLY_ALL, 1)
        return Meanings(vectors, languages, np.where(languages >= 0, 1 - for_terms, 0).astype(np.float32))

    def turned(self, vectors: Floats, language: str) -> Floats:
        """The model's own vectors as comparable ones."""
        return unit_rows(np.einsum("ij,jk->ik", vectors - self.centres[self._number(language)], self.directions))

    def closeness(self, seeds: Meanings, cosines: Floats, products: Floats, languages: Ints) -> Floats:
        """Seeds by other documents, from their cosines by terms and by meaning, and the others' languages.

        Two languages share no terms, however alike the texts. So there the terms' part is what the meanings foretell.
        """
        alike = np.float32(self.scale) * np.square(np.maximum(products, 0))
        is_foreign = languages != seeds.languages[:, None]
        worded = np.maximum(cosines, np.float32(self.foretold) * alike * is_foreign)
        weights = seeds.weights[:, None] * (languages >= 0)
        return np.asarray(worded + weights * (alike - worded), np.float32)

    def to_seed(self, seed: Meanings, cosines: Floats, products: Floats, languages: Ints, recipe: Recipe) -> Floats:
        """The closeness by which find-similar ranks. Here the model helps long texts too, where it blurs clusters."""
        if seed.languages[0] == NO_LANGUAGE:
            return cosines
        agreement = np.maximum(1 + recipe.agreement * (products - _USUAL_COSINE) * (languages >= 0), _LEAST_AGREEMENT)
        keen = replace(seed, weights=np.maximum(seed.weights, recipe.least_meaning))
        return np.asarray(self.closeness(keen, (cosines * agreement)[None], products[None], languages[None])[0])

    def scaled(self, by_terms: Floats, products: Floats, shared: Floats) -> "Frame":
        """From the cosines of the nearest by terms, and both cosines of the nearest by meaning in the same language."""
        squares = float(np.square(products).mean()) if products.any() else 0
        if not squares:
            return self
        scale = float(np.clip(by_terms.mean() / squares, _LEAST_SCALE, 1))
        return replace(self, scale=scale, foretold=min(float(shared.mean()) / (scale * squares), 1))

    def _number(self, language: str) -> int:
        return self.languages.index(language) if language in self.languages else len(self.languages)


def fit_frame(bags: Sequence[Bag], recipe: Recipe) -> Frame | None:
    """None if no document has a vector."""
    given = [bag.meaning for bag in bags if bag.meaning]
    if not given:
        return None
    names, languages, sizes = np.unique([one.language for one in given], return_inverse=True, return_counts=True)
    vectors = np.stack([one.vector for one in given])
    with reproducible_blas():
        commonest, middle = vectors[languages == sizes.argmax()], vectors.sum(axis=0) / (len(vectors) + _DOUBT)
        offsets = np.zeros((len(names) + 1, vectors.shape[1]), np.float32)
        for language in set(range(len(names))) - {int(sizes.argmax())}:
            offsets[language] = _offset(vectors[languages == language][:_PAIRED], commonest[:_PAIRED], middle)
        centres = offsets + (vectors - offsets[languages]).sum(axis=0) / np.float32(len(vectors) + _DOUBT)
        centred = unit_rows(vectors - centres[languages])
        directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1][:, : recipe.meanings]
    shares = np.append(sizes / sizes.sum(), 0).astype(np.float32)
    return Frame(tuple(names.tolist()), shares, centres, np.ascontiguousarray(directions, np.float32))


def nearest_meanings(seeds: Floats, others: Floats, count: int) -> Ints:
    """For each seed, so many rows of `others` in no order; -1 in place of one that is not alike at all."""
    rows = np.full((len(seeds), count), -1, np.int32)
    count, step = min(count, len(others)), max(_CELLS // max(len(others), 1), 1)
    with reproducible_blas():
        for start in range(0, len(seeds) if count else 0, step):
            products = seeds[start : start + step] @ others.T
            best = np.argpartition(products, -count, axis=1)[:, -count:]
            rows[start : start + step, :count] = np.where(np.take_along_axis(products, best, axis=1) > 0, best, -1)
    return rows


def _offset(ours: Floats, theirs: Floats, middle: Floats) -> Floats:
    """What one language adds to a vector, judged by the pairs that are each other's nearest across two.

    The difference of the two means would also take away the subjects on which only one of them has documents.
    """
    offset, targets = np.zeros_like(middle), unit_rows(theirs - middle)
    for _ in range(_PAIRING_ROUNDS):
        products = unit_rows(ours - offset - middle) @ targets.T
        partners = products.argmax(axis=1)
        mutual = np.flatnonzero(products.argmax(axis=0)[partners] == np.arange(len(ours)))
        offset = (ours[mutual] - theirs[partners[mutual]]).sum(axis=0) / np.float32(len(mutual) + _DOUBT)
    return offset
