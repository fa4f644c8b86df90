"""Find-similar: documents ranked against seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Ints, Mask
from analogon.vectors.bag import Bag
from analogon.vectors.space import Space, Vectors
from analogon.vectors.weighting import places_of


@dataclass(frozen=True, slots=True)
class Hit:
    row: int
    score: float


def most_similar(
    space: Space, later: Vectors, seeds: Sequence[Bag], unlike: Sequence[Bag], allowed: Mask, groups: Ints, limit: int
) -> list[Hit]:
    scores = np.zeros(len(allowed), np.float32)
    for seed in seeds:
        scores = np.maximum(scores, _scores(space, later, seed))
    for seed in unlike:
        scores = scores - 0.5 * _scores(space, later, seed)
    rows = np.flatnonzero(allowed & (scores > 0))
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    rows = rows[np.sort(np.unique(groups[rows], return_index=True)[1])][:limit]
    return [Hit(int(row), min(float(scores[row]), 1)) for row in rows]


def shared_terms(space: Space, seeds: Sequence[Bag], bag: Bag, limit: int = 8) -> list[int]:
    own, theirs = space.weights.weigh([bag]), space.weights.weigh(seeds)
    places = places_of(theirs.terms, own.terms)
    shares = np.bincount(places[places >= 0], theirs.weights[places >= 0], len(own.terms)) * own.weights
    best = np.argsort(-shares, kind="stable")[:limit]
    return [int(term) for term in own.terms[best[shares[best] > 0]]]


def _scores(space: Space, later: Vectors, seed: Bag) -> Floats:
    query = space.embed([seed])
    matrix = space.weights.weigh([seed]).matrix(len(space.terms))
    own = (matrix @ space.by_term.matrix).toarray()[0][space.originals]
    places = places_of(later.terms, query.terms)
    found = places >= 0
    theirs = np.bincount(later.owners[found], later.weights[found] * query.weights[places[found]], len(later))
    cosines = np.concatenate([own, theirs])
    dense = np.concatenate([space.dense @ query.dense[0], later.dense @ query.dense[0]])
    return np.where(cosines > 0, (cosines + np.maximum(dense, 0)) / 2, 0).astype(np.float32)
