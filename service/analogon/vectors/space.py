"""The vector space that is fitted on a collection, and the vectors of documents that are placed in it afterwards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Hashes, Ints, Longs, Mask
from analogon.vectors.alignment import Alignment, Candidates, Embeddings, fit_alignment
from analogon.vectors.bag import Bag
from analogon.vectors.neighbours import LocalScaling, NeighbourIndex, NeighbourTable, count_candidates, select_best
from analogon.vectors.projection import Projection, fit_projection
from analogon.vectors.recipe import RECIPE, Recipe
from analogon.vectors.sparse import InvertedIndex, Matrix, Sparse, neighbour_matrix, owners_of, unit_rows
from analogon.vectors.tfidf import Tfidf, TfidfVectors, fit_tfidf

Array = TypeVar("Array", bound=NDArray[Any])

_RELIABLE_SCALE = 0.6
"""A dense vector is fully trusted from this share of the mean local scale."""


@dataclass(frozen=True, slots=True)
class Vectors:
    """Documents placed in a Space. Their neighbours are rows of that Space."""

    dense: Floats
    neighbours: Ints
    similarities: Floats
    local_scale: Floats
    by_term: InvertedIndex
    embeddings: Embeddings | None

    def __len__(self) -> int:
        return len(self.dense)

    @classmethod
    def concatenate(cls, blocks: Sequence["Vectors"]) -> "Vectors":
        embeddings = [block.embeddings for block in blocks if block.embeddings]
        return cls(
            np.concatenate([block.dense for block in blocks]),
            np.concatenate([block.neighbours for block in blocks]),
            np.concatenate([block.similarities for block in blocks]),
            np.concatenate([block.local_scale for block in blocks]),
            InvertedIndex.concatenate([block.by_term for block in blocks]),
            Embeddings.concatenate(embeddings) if embeddings else None,
        )

    def take(self, rows: Ints | Longs) -> "Vectors":
        """`rows` must not repeat."""
        links = self.neighbours[rows], self.similarities[rows], self.local_scale[rows]
        embeddings = self.embeddings and self.embeddings.take(rows)
        return Vectors(self.dense[rows], *links, self.by_term.take(rows), embeddings)

    def postings(self, terms: Hashes) -> Matrix:
        return self.by_term.postings(terms)


@dataclass(frozen=True, slots=True)
class Space:
    """Only the first of a group of duplicates is fitted on or can be a neighbour. The others copy its results."""

    recipe: Recipe
    originals: Ints
    """The first row of each row's group."""
    weights: Tfidf
    index: NeighbourIndex
    projection: Projection
    scaling: LocalScaling
    dense: Floats
    """LSA vectors smoothed over the neighbour graph. Of unit length, or zero when nothing is known of a document."""
    neighbours: Ints
    """Nearest first; -1 where too few documents have a term in common with the row."""
    similarities: Floats
    alignment: Alignment | None
    embeddings: Embeddings | None
    """This and the alignment are None if no document had an embedding."""

    def __len__(self) -> int:
        return len(self.originals)

    @property
    def terms(self) -> Hashes:
        return self.weights.terms

    @property
    def sparse(self) -> Sparse:
        """Unit TF-IDF rows, with a column for each of `terms`."""
        return self.index.by_row

    @property
    def local_scale(self) -> Floats:
        return self.scaling.local_scale

    @property
    def is_original(self) -> Mask:
        return np.asarray(self.originals == np.arange(len(self)), np.bool_)

    def graph(self) -> Matrix:
        """The symmetric neighbour graph, in which copies have no edges."""
        return symmetric_graph(np.where(self.is_original[:, None], self.neighbours, -1), self.similarities)

    def transform(self, bags: Sequence[Bag]) -> Vectors:
        """Place new documents. Each result depends only on its bag and this Space, not on the batch."""
        weighted = self.weights.weigh(bags)
        matrix, count = weighted.matrix(), count_candidates(self.recipe)
        found, embeddings = self.index.nearest(matrix, count), None
        if self.alignment and self.embeddings:
            embeddings = self.alignment.transform(bags, self.recipe)
            near = Candidates.of(matrix, embeddings, found[0], self.index, self.embeddings, self.is_original)
            found = near.select(self.alignment, count)
        return self.place(weighted, embeddings, found)

    def place(self, weighted: TfidfVectors, embeddings: Embeddings | None, found: NeighbourTable) -> Vectors:
        """Place documents whose nearest neighbours have been found already."""
        links = self.scaling.rescale(found, self.recipe)
        neighbour_sums = neighbour_matrix(*links, len(self)) @ self.dense
        projected = self.projection.project(weighted.matrix())
        projected = embeddings.append_to(projected, self.recipe) if embeddings else projected
        dense = _blend_vectors(projected, neighbour_sums, self.recipe)
        by_term = InvertedIndex.of(weighted.terms, weighted.owners, weighted.weights, weighted.size)
        return Vectors(dense, *links, self.scaling.estimate_scales(found), by_term, embeddings)

    def take(self, rows: Ints | Longs) -> Vectors:
        """Return some of its own rows in the same form as placed documents."""
        sparse = Sparse.of(self.sparse.matrix[rows])
        by_term = InvertedIndex.of(self.terms[sparse.columns], owners_of(sparse.bounds), sparse.values, len(rows))
        links = self.neighbours[rows], self.similarities[rows], self.local_scale[rows]
        return Vectors(self.dense[rows], *links, by_term, self.embeddings and self.embeddings.take(rows))

    def postings(self, terms: Hashes) -> Matrix:
        """The weights of these terms (rows) in the documents (columns). A copy's column is empty."""
        return InvertedIndex(self.terms, self.index.by_term).postings(terms)

    def reliability(self, scales: Floats) -> Floats:
        """How far to trust a dense vector, from 0 to 1. With no close neighbours, its direction is mostly noise."""
        return np.asarray(np.minimum(scales / (_RELIABLE_SCALE * (self.scaling.mean_scale or 1)), 1), np.float32)


Blocks = tuple[Space, *tuple[Vectors, ...]]
"""A Space and the documents placed in it, numbered as one run of rows. Joined, they might not fit in memory."""


def build_space(bags: Sequence[Bag], groups: Ints, languages: Sequence[str], recipe: Recipe = RECIPE) -> Space:
    """Rows are in the order given. Those with the same number in `groups` are duplicates."""
    _, earliest, group_of = np.unique(groups, return_index=True, return_inverse=True)
    originals, firsts = earliest[group_of].astype(np.int32), np.sort(earliest).astype(np.int32)
    language_numbers = np.unique(np.array(languages, str)[firsts], return_inverse=True)[1].astype(np.int32)
    weights = fit_tfidf([bags[row] for row in firsts], language_numbers)
    matrix = weights.weigh(bags).matrix()
    distinct, among_firsts = matrix[firsts], np.searchsorted(firsts, originals)

    index = NeighbourIndex.of(matrix, firsts, recipe.exact_work)
    rows, cosines = index.nearest(distinct, count_candidates(recipe) + 1)
    found = select_best(rows, cosines * (rows != firsts[:, None]), count_candidates(recipe))
    projection = fit_projection(distinct, language_numbers, recipe.dimensions)
    projected = projection.project(distinct)

    alignment, embeddings = fit_alignment([bags[row] for row in firsts], recipe), None
    if alignment:
        embeddings = alignment.transform(bags, recipe)
        own, is_original = embeddings.take(firsts), originals == np.arange(len(bags))
        near = Candidates.of(distinct, own, rows, index, embeddings, is_original).exclude_self(firsts)
        alignment = near.calibrate(alignment)
        found, projected = near.select(alignment, count_candidates(recipe)), own.append_to(projected, recipe)

    scaling = LocalScaling.of(found, language_numbers, among_firsts, recipe)
    neighbours, similarities = scaling.rescale(found, recipe)
    graph = symmetric_graph(np.append(among_firsts, -1).astype(np.int32)[neighbours], similarities)
    dense = smooth_vectors(projected, graph, recipe)
    results = dense[among_firsts], neighbours[among_firsts], similarities[among_firsts]
    return Space(recipe, originals, weights, index, projection, scaling, *results, alignment, embeddings)


def symmetric_graph(neighbours: Ints, similarities: Floats) -> Matrix:
    """Make a graph of a table of neighbours. An edge between mutual neighbours has the sum of both weights."""
    directed = neighbour_matrix(neighbours, similarities, len(neighbours))
    return (directed + directed.T).tocsr()


def smooth_vectors(projected: Floats, graph: Matrix, recipe: Recipe = RECIPE) -> Floats:
    """Move each vector toward its neighbours'. Every round mixes the original back in, so they do not all converge."""
    dense = projected
    for _ in range(recipe.smoothing_rounds):
        dense = _blend_vectors(projected, graph @ dense, recipe)
    return dense


def gather_rows(blocks: Blocks, field: Callable[[Space | Vectors], Array], rows: Ints | Longs) -> Array:
    """Take these rows of an array that every block has."""
    first = field(blocks[0])
    if len(blocks) == 1:
        return first.take(rows, axis=0)  # type: ignore[return-value]
    gathered: Any = np.empty((len(rows), *first.shape[1:]), first.dtype)
    for block, places, own in _locate_rows(blocks, rows):
        gathered[places] = field(block).take(own, axis=0)
    return gathered  # type: ignore[no-any-return]


def gather_vectors(blocks: Blocks, rows: Ints | Longs) -> Vectors:
    """`rows` must not repeat."""
    located = list(_locate_rows(blocks, rows))
    if not located:
        return blocks[0].transform([])
    together = Vectors.concatenate([block.take(own) for block, _, own in located])
    return together.take(np.argsort(np.concatenate([places for _, places, _ in located])))


def sum_term_weights(blocks: Blocks, terms: Hashes, row_weights: Floats) -> Floats:
    """For each of these terms, the weighted sum of its TF-IDF over all rows."""
    sums, start = [], 0
    for block in blocks:
        sums.append(block.postings(terms) @ row_weights[start : start + len(block)])
        start += len(block)
    return np.asarray(np.sum(sums, axis=0), np.float32)


def embedding_cosines(blocks: Blocks, vector: Floats) -> tuple[Floats, Ints]:
    """Every row's cosine with an aligned embedding, and every row's language number."""
    aligned = [block.embeddings for block in blocks if block.embeddings]
    products = np.concatenate([np.einsum("ij,j->i", block.vectors, vector) for block in aligned])
    return products, np.concatenate([block.languages for block in aligned])


def _locate_rows(blocks: Blocks, rows: Ints | Longs) -> Iterator[tuple[Space | Vectors, Longs, Longs]]:
    """Yield each block that has some of the rows, with their positions in `rows` and their numbers in the block."""
    start = 0
    for block in blocks:
        if len(places := np.flatnonzero((rows >= start) & (rows < start + len(block)))):
            yield block, places, rows[places].astype(np.int64) - start
        start += len(block)


def _blend_vectors(projected: Floats, neighbour_sums: Floats, recipe: Recipe) -> Floats:
    return unit_rows((1 - recipe.smoothing) * projected + recipe.smoothing * unit_rows(neighbour_sums))
