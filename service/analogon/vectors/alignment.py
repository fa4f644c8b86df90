"""The encoder's document embeddings, aligned across languages and combined with the cosines by terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.vectors.bag import Bag
from analogon.vectors.neighbours import NeighbourIndex, NeighbourTable, select_best
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.recipe import Recipe
from analogon.vectors.sparse import Matrix, unit_rows

NO_LANGUAGE = -1
_CELLS_PER_BLOCK = 1 << 23
_PAIRING_SAMPLE = 2000
_PAIRING_ROUNDS = 3
_SHRINKAGE = 10
"""Means are shrunk as if by this many zero vectors, because the mean of a few documents is mostly their subject."""
_LEAST_SCALE = 0.2
_DOMINANT_SHARE = 0.95
_USUAL_COSINE = 0.4
"""The usual cosine of the embeddings of two documents on one subject."""
_LEAST_AGREEMENT = 0.1
_BLOCK = 500


@dataclass(frozen=True, slots=True)
class Embeddings:
    """The aligned embeddings of some documents. One without an embedding has zeros and `NO_LANGUAGE`."""

    vectors: Floats
    """Unit vectors of principal components, strongest first."""
    languages: Ints
    weights: Floats
    """From 0 to 1: the weight of the embedding against the terms when this document is the query."""

    @classmethod
    def concatenate(cls, blocks: Sequence["Embeddings"]) -> "Embeddings":
        return cls(*(np.concatenate([getattr(block, field) for block in blocks]) for field in cls.__slots__))

    def take(self, rows: Ints | Longs | Mask | slice) -> "Embeddings":
        return Embeddings(self.vectors[rows], self.languages[rows], self.weights[rows])

    def append_to(self, projected: Floats, recipe: Recipe) -> Floats:
        """Append the leading components to the LSA vectors, giving each side its weight."""
        weights, leading = self.weights[:, None], unit_rows(self.vectors[:, : recipe.dense_embeddings])
        return unit_rows(np.hstack([np.sqrt(1 - weights) * projected, np.sqrt(weights) * leading]))


@dataclass(frozen=True, slots=True)
class Alignment:
    """Centres embeddings by language and reduces them by PCA. Arrays by language have a last item for any other."""

    languages: tuple[str, ...]
    shares: Floats
    centres: Floats
    directions: Floats
    scale: float = 1
    """Brings the squared embedding cosines of neighbours to the size of their term cosines."""
    term_ratio: float = 1
    """The ratio of the term cosine to that scaled value, among neighbours in the same language."""

    def transform(self, bags: Sequence[Bag], recipe: Recipe) -> Embeddings:
        """The embedding weighs more for a document that has few terms or is in a minority language."""
        vectors = np.zeros((len(bags), self.directions.shape[1]), np.float32)
        languages = np.full(len(bags), NO_LANGUAGE, np.int32)
        for row, bag in enumerate(bags):
            if bag.meaning:
                languages[row] = self._language_number(bag.meaning.language)
                vectors[row] = self.align(bag.meaning.vector[None], bag.meaning.language)[0]
        terms = np.array([len(bag.terms) for bag in bags], np.float32)
        for_terms = np.minimum(terms / recipe.enough_terms, 1) * np.minimum(self.shares[languages] / _DOMINANT_SHARE, 1)
        return Embeddings(vectors, languages, np.where(languages >= 0, 1 - for_terms, 0).astype(np.float32))

    def align(self, vectors: Floats, language: str) -> Floats:
        """Centre and project raw embeddings, so that they can be compared across languages."""
        centre = self.centres[self._language_number(language)]
        return unit_rows(np.einsum("ij,jk->ik", vectors - centre, self.directions))

    def combine(self, seeds: Embeddings, cosines: Floats, products: Floats, languages: Ints) -> Floats:
        """Blend term `cosines` and embedding `products`, both seeds by documents. `languages` are the documents'.

        Texts in two languages share no terms, so their term cosine is estimated from their embeddings.
        """
        by_embedding = np.float32(self.scale) * np.square(np.maximum(products, 0))
        is_foreign = languages != seeds.languages[:, None]
        by_terms = np.maximum(cosines, np.float32(self.term_ratio) * by_embedding * is_foreign)
        weights = seeds.weights[:, None] * (languages >= 0)
        return np.asarray(by_terms + weights * (by_embedding - by_terms), np.float32)

    def combine_for_ranking(
        self, seed: Embeddings, cosines: Floats, products: Floats, languages: Ints, recipe: Recipe
    ) -> Floats:
        """Blend for find-similar. Embeddings always get some weight here, though they blur clusters of long texts."""
        if seed.languages[0] == NO_LANGUAGE:
            return cosines
        agreement = np.maximum(1 + recipe.agreement * (products - _USUAL_COSINE) * (languages >= 0), _LEAST_AGREEMENT)
        boosted = replace(seed, weights=np.maximum(seed.weights, recipe.least_embedding_weight))
        return np.asarray(self.combine(boosted, (cosines * agreement)[None], products[None], languages[None])[0])

    def _language_number(self, language: str) -> int:
        return self.languages.index(language) if language in self.languages else len(self.languages)


def fit_alignment(bags: Sequence[Bag], recipe: Recipe) -> Alignment | None:
    """Returns None if no document has an embedding."""
    given = [bag.meaning for bag in bags if bag.meaning]
    if not given:
        return None
    names, languages, sizes = np.unique([one.language for one in given], return_inverse=True, return_counts=True)
    vectors = np.stack([one.vector for one in given])
    with reproducible_blas():
        commonest = vectors[languages == sizes.argmax()][:_PAIRING_SAMPLE]
        middle = vectors.sum(axis=0) / (len(vectors) + _SHRINKAGE)
        offsets = np.zeros((len(names) + 1, vectors.shape[1]), np.float32)
        for language in set(range(len(names))) - {int(sizes.argmax())}:
            offsets[language] = _estimate_offset(vectors[languages == language][:_PAIRING_SAMPLE], commonest, middle)
        centres = offsets + (vectors - offsets[languages]).sum(axis=0) / np.float32(len(vectors) + _SHRINKAGE)
        centred = unit_rows(vectors - centres[languages])
        directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, ::-1][:, : recipe.embeddings]
    shares = np.append(sizes / sizes.sum(), 0).astype(np.float32)
    return Alignment(tuple(names.tolist()), shares, centres, np.ascontiguousarray(directions, np.float32))


def _find_nearest(seeds: Floats, others: Floats, count: int) -> Ints:
    """Find each seed's nearest rows of `others`, unordered. A row whose cosine is not positive becomes -1."""
    rows = np.full((len(seeds), count), -1, np.int32)
    count, step = min(count, len(others)), max(_CELLS_PER_BLOCK // max(len(others), 1), 1)
    with reproducible_blas():
        for start in range(0, len(seeds) if count else 0, step):
            products = seeds[start : start + step] @ others.T
            best = np.argpartition(products, -count, axis=1)[:, -count:]
            rows[start : start + step, :count] = np.where(np.take_along_axis(products, best, axis=1) > 0, best, -1)
    return rows


def _estimate_offset(ours: Floats, theirs: Floats, middle: Floats) -> Floats:
    """Estimate how far one language shifts an embedding, from mutual nearest neighbours across two languages.

    The difference of the two means would also remove the subjects that only one of the languages covers.
    """
    offset, targets = np.zeros_like(middle), unit_rows(theirs - middle)
    for _ in range(_PAIRING_ROUNDS):
        products = unit_rows(ours - offset - middle) @ targets.T
        partners = products.argmax(axis=1)
        mutual = np.flatnonzero(products.argmax(axis=0)[partners] == np.arange(len(ours)))
        offset = (ours[mutual] - theirs[partners[mutual]]).sum(axis=0) / np.float32(len(mutual) + _SHRINKAGE)
    return offset


@dataclass(frozen=True, slots=True)
class Candidates:
    """Each seed's nearest rows by terms, then as many by embedding, with both cosines for every one."""

    seeds: Embeddings
    rows: Ints
    languages: Ints
    cosines: Floats
    products: Floats

    @classmethod
    def of(
        cls, matrix: Matrix, seeds: Embeddings, by_terms: Ints, index: NeighbourIndex, known: Embeddings, allowed: Mask
    ) -> "Candidates":
        eligible = np.flatnonzero(allowed & (known.languages >= 0)).astype(np.int32)
        by_embedding = _find_nearest(seeds.vectors, known.vectors[eligible], by_terms.shape[1])
        rows = np.hstack([by_terms, np.append(eligible, np.int32(-1))[by_embedding]])
        cosines, products = np.zeros((2, *rows.shape), np.float32)
        for start in range(0, len(rows), _BLOCK):
            some = slice(start, start + _BLOCK)
            cosines[some] = index.cosines(matrix[some], rows[some])
            products[some] = np.einsum("ij,ikj->ik", seeds.vectors[some], known.vectors[rows[some]]) * (rows[some] >= 0)
        return cls(seeds, rows, known.languages[rows], cosines, products)

    def exclude_self(self, own: Ints) -> "Candidates":
        """`own` holds each seed's own row."""
        others = self.rows != own[:, None]
        rows = np.where(others, self.rows, -1)
        return Candidates(self.seeds, rows, self.languages, self.cosines * others, self.products * others)

    def calibrate(self, alignment: Alignment) -> Alignment:
        """Fit the factors that make embedding cosines comparable with term cosines."""
        half, has_vector = self.rows.shape[1] // 2, self.seeds.languages >= 0
        native = (self.languages == self.seeds.languages[:, None]) & (self.rows >= 0) & has_vector[:, None]
        native[:, :half] = False
        squares = float(np.square(self.products[native]).mean()) if self.products[native].any() else 0
        if not squares:
            return alignment
        scale = float(np.clip(self.cosines[has_vector, :half].mean() / squares, _LEAST_SCALE, 1))
        ratio = float(self.cosines[native].mean()) / (scale * squares)
        return replace(alignment, scale=scale, term_ratio=min(ratio, 1))

    def select(self, alignment: Alignment, count: int) -> NeighbourTable:
        similarities = alignment.combine(self.seeds, self.cosines, self.products, self.languages)
        order = np.argsort(self.rows, axis=1)
        rows = np.take_along_axis(self.rows, order, axis=1)
        similarities = np.take_along_axis(similarities, order, axis=1)
        # A row that was found both by terms and by embedding must be kept only once.
        similarities[:, 1:] *= rows[:, 1:] != rows[:, :-1]
        return select_best(rows, similarities, count)
