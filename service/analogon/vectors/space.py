"""The vectors of a collection, and of documents that come after it was built."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Mask
from analogon.terms.grouping import ranges, rows_in, stably_sorted
from analogon.vectors.bag import Bag
from analogon.vectors.links import Linker, candidates
from analogon.vectors.neighbours import Finder, Table, best_of
from analogon.vectors.projection import Projection, fit_projection
from analogon.vectors.recipe import RECIPE, Recipe
from analogon.vectors.sparse import Matrix, Sparse, edges, owners_of, unit_rows
from analogon.vectors.weighting import Weighted, Weights, fit_weights

_FIRM_CROWDING = 0.6


@dataclass(frozen=True, slots=True)
class Vectors:
    """Documents embedded in a Space. Their neighbours are rows of that Space."""

    dense: Floats
    neighbours: Ints
    similarities: Floats
    crowding: Floats
    terms: Hashes
    """Every term of every document, in rising order. It weighs `weights` in the document `owners`."""
    owners: Ints
    weights: Floats

    def __len__(self) -> int:
        return len(self.dense)

    def joined(self, other: "Vectors") -> "Vectors":
        places = np.searchsorted(self.terms, other.terms, side="right")
        return Vectors(
            np.concatenate([self.dense, other.dense]),
            np.concatenate([self.neighbours, other.neighbours]),
            np.concatenate([self.similarities, other.similarities]),
            np.concatenate([self.crowding, other.crowding]),
            np.insert(self.terms, places, other.terms),
            np.insert(self.owners, places, other.owners + len(self)),
            np.insert(self.weights, places, other.weights),
        )

    def take(self, rows: Ints | Mask) -> "Vectors":
        """Each row may be named once."""
        dense = self.dense[rows]
        renumbered = np.full(len(self), -1, np.int32)
        renumbered[rows] = np.arange(len(dense))
        owners = renumbered[self.owners]
        kept = owners >= 0
        links = self.neighbours[rows], self.similarities[rows], self.crowding[rows]
        return Vectors(dense, *links, self.terms[kept], owners[kept], self.weights[kept])

    def postings(self, terms: Hashes) -> Matrix:
        """The weights of these terms (rows) in the documents (columns)."""
        starts = np.searchsorted(self.terms, terms)
        sizes = np.searchsorted(self.terms, terms, side="right") - starts
        entries, bounds = ranges(starts, sizes), np.append(0, np.cumsum(sizes)).astype(np.int32)
        return Sparse(bounds, self.owners[entries], self.weights[entries], len(self)).matrix


@dataclass(frozen=True, slots=True)
class Space:
    """Only the first of a group of duplicates counts in statistics and is a neighbour. Its copies take its results."""

    recipe: Recipe
    originals: Ints
    """The first row of each row's group."""
    weights: Weights
    finder: Finder
    projection: Projection
    linker: Linker
    dense: Floats
    """Projected, and smoothed over neighbours. Of unit length, or zero when nothing is known of a document."""
    neighbours: Ints
    """Nearest first; -1 where too few documents have a term in common with the row."""
    similarities: Floats

    def __len__(self) -> int:
        return len(self.originals)

    @property
    def terms(self) -> Hashes:
        return self.weights.terms

    @property
    def rarities(self) -> Floats:
        return self.weights.rarities

    @property
    def sparse(self) -> Sparse:
        """Unit TF-IDF rows, with a column for each of `terms`."""
        return self.finder.by_row

    @property
    def crowding(self) -> Floats:
        return self.linker.crowding

    def graph(self) -> Matrix:
        """Symmetric. Copies have no links."""
        is_original = self.originals == np.arange(len(self))
        return symmetric(np.where(is_original[:, None], self.neighbours, -1), self.similarities)

    def embed(self, bags: Sequence[Bag]) -> Vectors:
        """Each result depends on its bag and this Space alone."""
        weighted = self.weights.weigh(bags)
        return self.place(weighted, self.finder.nearest(weighted.matrix(), candidates(self.recipe)))

    def place(self, weighted: Weighted, found: Table) -> Vectors:
        """Embed documents whose nearest by cosine are known."""
        links = self.linker.links(found, self.recipe)
        surroundings = edges(*links, len(self)) @ self.dense
        dense = _drawn(self.projection.project(weighted.matrix()), surroundings, self.recipe)
        terms, order = stably_sorted(weighted.terms)
        crowding = self.linker.crowding_of(found)
        return Vectors(dense, *links, crowding, terms, weighted.owners[order], weighted.weights[order])

    def take(self, rows: Ints) -> Vectors:
        """Its own documents in the form of embedded ones."""
        sparse = Sparse.of(self.sparse.matrix[rows])
        terms, order = stably_sorted(self.terms[sparse.columns])
        links = self.neighbours[rows], self.similarities[rows], self.crowding[rows]
        return Vectors(self.dense[rows], *links, terms, owners_of(sparse.bounds)[order], sparse.values[order])

    def postings(self, terms: Hashes) -> Matrix:
        """The weights of these terms (rows) in the documents (columns). A copy's column is empty."""
        columns = rows_in(self.terms, terms)
        known = Sparse.of(self.finder.by_term.matrix[columns[columns >= 0]])
        return replace(known, bounds=known.bounds[np.append(0, np.cumsum(columns >= 0))]).matrix

    def firmness(self, crowding: Floats) -> Floats:
        """From 0 to 1: how far a dense vector can be believed. That of a document with nothing near is an accident."""
        return np.asarray(np.minimum(crowding / (_FIRM_CROWDING * (self.linker.typical or 1)), 1), np.float32)


def build_space(bags: Sequence[Bag], groups: Ints, languages: Sequence[str], recipe: Recipe = RECIPE) -> Space:
    """Rows are in the order given. Those with the same number in `groups` are duplicates."""
    _, earliest, group_of = np.unique(groups, return_index=True, return_inverse=True)
    originals, firsts = earliest[group_of].astype(np.int32), np.sort(earliest).astype(np.int32)
    spoken = np.unique(np.array(languages, str)[firsts], return_inverse=True)[1].astype(np.int32)
    weights = fit_weights([bags[row] for row in firsts], spoken)
    matrix = weights.weigh(bags).matrix()
    distinct, among_firsts = matrix[firsts], np.searchsorted(firsts, originals)

    finder = Finder.of(matrix, firsts, recipe.exact_work)
    rows, cosines = finder.nearest(distinct, candidates(recipe) + 1)
    found = best_of(rows, cosines * (rows != firsts[:, None]), candidates(recipe))
    linker = Linker.of(found, spoken, among_firsts, recipe)
    neighbours, similarities = linker.links(found, recipe)

    projection = fit_projection(distinct, spoken, recipe.dimensions)
    graph = symmetric(np.append(among_firsts, -1).astype(np.int32)[neighbours], similarities)
    dense = smoothed(projection.project(distinct), graph, recipe)
    results = dense[among_firsts], neighbours[among_firsts], similarities[among_firsts]
    return Space(recipe, originals, weights, finder, projection, linker, *results)


def symmetric(neighbours: Ints, similarities: Floats) -> Matrix:
    """A table of neighbours as a graph, in which a link counts twice where each is the other's neighbour."""
    directed = edges(neighbours, similarities, len(neighbours))
    return (directed + directed.T).tocsr()


def smoothed(projected: Floats, graph: Matrix, recipe: Recipe = RECIPE) -> Floats:
    """Each vector drawn toward its neighbours', in rounds that never forget where it began."""
    dense = projected
    for _ in range(recipe.smoothing_rounds):
        dense = _drawn(projected, graph @ dense, recipe)
    return dense


def _drawn(projected: Floats, surroundings: Floats, recipe: Recipe) -> Floats:
    return unit_rows((1 - recipe.smoothing) * projected + recipe.smoothing * unit_rows(surroundings))
