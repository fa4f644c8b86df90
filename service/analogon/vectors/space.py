"""The vectors of a collection, and of documents that come after it was built."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Longs, Mask
from analogon.vectors.bag import Bag
from analogon.vectors.joint_neighbours import Candidates
from analogon.vectors.links import Linker, candidates
from analogon.vectors.meanings import Frame, Meanings, fit_frame
from analogon.vectors.neighbours import Finder, Table, best_of
from analogon.vectors.postings import ByTerm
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
    by_term: ByTerm
    meanings: Meanings | None

    def __len__(self) -> int:
        return len(self.dense)

    @classmethod
    def joined(cls, parts: Sequence["Vectors"]) -> "Vectors":
        meanings = [part.meanings for part in parts if part.meanings]
        return cls(
            np.concatenate([part.dense for part in parts]),
            np.concatenate([part.neighbours for part in parts]),
            np.concatenate([part.similarities for part in parts]),
            np.concatenate([part.crowding for part in parts]),
            ByTerm.joined([part.by_term for part in parts]),
            Meanings.joined(meanings) if meanings else None,
        )

    def take(self, rows: Ints | Longs) -> "Vectors":
        """Each row may be named once."""
        links = self.neighbours[rows], self.similarities[rows], self.crowding[rows]
        return Vectors(self.dense[rows], *links, self.by_term.take(rows), self.meanings and self.meanings.take(rows))

    def postings(self, terms: Hashes) -> Matrix:
        return self.by_term.postings(terms)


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
    frame: Frame | None
    meanings: Meanings | None
    """Both are None unless some of its documents had a sentence model's vector."""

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

    @property
    def is_original(self) -> Mask:
        return np.asarray(self.originals == np.arange(len(self)), np.bool_)

    def graph(self) -> Matrix:
        """Symmetric. Copies have no links."""
        return symmetric(np.where(self.is_original[:, None], self.neighbours, -1), self.similarities)

    def embed(self, bags: Sequence[Bag]) -> Vectors:
        """Each result depends on its bag and this Space alone."""
        weighted = self.weights.weigh(bags)
        matrix, count = weighted.matrix(), candidates(self.recipe)
        found, meanings = self.finder.nearest(matrix, count), None
        if self.frame and self.meanings:
            meanings = self.frame.read(bags, self.recipe)
            near = Candidates.of(matrix, meanings, found[0], self.finder, self.meanings, self.is_original)
            found = near.best(self.frame, count)
        return self.place(weighted, meanings, found)

    def place(self, weighted: Weighted, meanings: Meanings | None, found: Table) -> Vectors:
        """Embed documents whose nearest are known."""
        links = self.linker.links(found, self.recipe)
        surroundings = edges(*links, len(self)) @ self.dense
        projected = self.projection.project(weighted.matrix())
        dense = _drawn(meanings.beside(projected, self.recipe) if meanings else projected, surroundings, self.recipe)
        by_term = ByTerm.of(weighted.terms, weighted.owners, weighted.weights, weighted.size)
        return Vectors(dense, *links, self.linker.crowding_of(found), by_term, meanings)

    def take(self, rows: Ints | Longs) -> Vectors:
        """Its own documents in the form of embedded ones."""
        sparse = Sparse.of(self.sparse.matrix[rows])
        by_term = ByTerm.of(self.terms[sparse.columns], owners_of(sparse.bounds), sparse.values, len(rows))
        links = self.neighbours[rows], self.similarities[rows], self.crowding[rows]
        return Vectors(self.dense[rows], *links, by_term, self.meanings and self.meanings.take(rows))

    def postings(self, terms: Hashes) -> Matrix:
        """The weights of these terms (rows) in the documents (columns). A copy's column is empty."""
        return ByTerm(self.terms, self.finder.by_term).postings(terms)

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
    projection = fit_projection(distinct, spoken, recipe.dimensions)
    projected = projection.project(distinct)

    frame, meanings = fit_frame([bags[row] for row in firsts], recipe), None
    if frame:
        meanings = frame.read(bags, recipe)
        own = meanings.take(firsts)
        near = Candidates.of(distinct, own, rows, finder, meanings, originals == np.arange(len(bags))).without(firsts)
        frame = near.taught(frame)
        found, projected = near.best(frame, candidates(recipe)), own.beside(projected, recipe)

    linker = Linker.of(found, spoken, among_firsts, recipe)
    neighbours, similarities = linker.links(found, recipe)
    graph = symmetric(np.append(among_firsts, -1).astype(np.int32)[neighbours], similarities)
    dense = smoothed(projected, graph, recipe)
    results = dense[among_firsts], neighbours[among_firsts], similarities[among_firsts]
    return Space(recipe, originals, weights, finder, projection, linker, *results, frame, meanings)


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
