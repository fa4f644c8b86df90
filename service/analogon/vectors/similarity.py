"""Find-similar: the rows of a Stack ranked against seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Longs, Mask
from analogon.terms.grouping import by_owner, heads, numbered, rows_in, top_rows
from analogon.vectors.bag import Bag
from analogon.vectors.links import candidates
from analogon.vectors.meanings import Meanings
from analogon.vectors.space import Space
from analogon.vectors.stack import Stack

_UNLIKE_WEIGHT = 0.5
_CHANCE_DEVIATIONS = 1.5
_NOVELTY_GAIN = 2
SHORTLIST = 5000
_SHORTLIST_PER_HIT = 50


@dataclass(frozen=True, slots=True)
class Hit:
    row: int
    score: float
    """Above 0, and at most 1."""


Seed = Bag | int
"""Any document, or one of the Space's own rows, which need not be read or placed again."""


@dataclass(frozen=True, slots=True)
class _Located:
    cosines: Floats
    """With every row."""
    dense: Floats
    firmness: Floats


def most_similar(
    stack: Stack, seeds: Sequence[Seed], unlike: Sequence[Seed], allowed: Mask, groups: Ints, limit: int
) -> list[Hit]:
    """The best allowed row of each group, among those that share a term or some meaning with a seed. Ties by row.

    Seeds take turns to choose, so that each one's subject is among the first hits. A row that is closer to an unlike
    seed than to the seed is dropped, and any other is held back by its closeness.
    """
    if not seeds or not len(allowed):
        return []
    liked, unliked = ([_located(stack, seed) for seed in side] for side in (seeds, unlike))
    size = max(SHORTLIST, _SHORTLIST_PER_HIT * limit)
    rows = np.flatnonzero(reduce(np.logical_or, (_shortlist(seed.cosines * allowed, groups, size) for seed in liked)))
    dense = stack.gathered(lambda block: block.dense, rows)
    scores = _pooled(liked, [_scores(stack, seed, rows, dense, allowed) for seed in liked])
    if unliked:
        against = np.max([_scores(stack, seed, rows, dense, allowed) for seed in unliked], axis=0)
        scores = np.where(scores >= against, scores - _UNLIKE_WEIGHT * against, 0)
    return _in_turns(scores, rows, groups, limit)


def shared_terms(space: Space, seeds: Sequence[Bag], bags: Sequence[Bag], limit: int = 8) -> list[tuple[int, ...]]:
    """For each document, the terms that add most to its cosine with the seeds, heaviest first. Ties by term."""
    theirs = space.weights.weigh(seeds)
    terms, places = numbered(theirs.terms)
    ours = space.weights.weigh(bags, among=terms)
    shares = np.bincount(places, theirs.weights)[rows_in(terms, ours.terms)] * ours.weights
    best = top_rows(ours.owners, shares.astype(np.float32), limit)
    return by_owner(ours.terms[best].tolist(), ours.owners[best], len(bags))


def highest(scores: Floats, count: int) -> Longs:
    """The places of the highest positive scores, best first. Ties by place."""
    places = np.flatnonzero(_leading(scores, count))
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def _leading(scores: Floats, count: int) -> Mask:
    """So many of the highest positive scores, and any that tie with them."""
    floor = np.partition(scores, -count)[-count] if 0 < count < len(scores) else 0
    return scores >= floor if floor > 0 else scores > 0


def _shortlist(cosines: Floats, groups: Ints, size: int) -> Mask:
    """Dense vectors reorder only the nearest by cosine, unless those are mostly copies of a few."""
    leading = _leading(cosines, size)
    return leading if 2 * np.count_nonzero(heads(np.sort(groups[leading]))) >= size else cosines > 0


def _located(stack: Stack, seed: Seed) -> _Located:
    space = stack.space
    if isinstance(seed, int):
        row, entries = slice(seed, seed + 1), slice(*space.sparse.bounds[seed : seed + 2])
        terms, weights = space.terms[space.sparse.columns[entries]], space.sparse.values[entries]
        cosines = _cosines(stack, terms, weights, space.meanings and space.meanings.take(row))
        return _Located(cosines, space.dense[seed], space.firmness(space.crowding[row]))

    weighted, meanings = space.weights.weigh([seed]), space.frame.read([seed], space.recipe) if space.frame else None
    cosines = _cosines(stack, weighted.terms, weighted.weights, meanings)
    nearest = highest(cosines[: len(space)] * space.is_original, candidates(space.recipe))
    padding = 0, candidates(space.recipe) - len(nearest)
    found = np.pad(nearest.astype(np.int32), padding, constant_values=-1)[None], np.pad(cosines[nearest], padding)[None]
    placed = space.place(weighted, meanings, found)
    return _Located(cosines, placed.dense[0], space.firmness(placed.crowding))


def _cosines(stack: Stack, terms: Hashes, weights: Floats, meanings: Meanings | None) -> Floats:
    """Of one document with every row."""
    space = stack.space
    own, *others = (weights @ block.postings(terms) for block in stack.blocks)
    cosines: Floats = np.concatenate([own.take(space.originals), *others])
    if space.frame and meanings:
        return space.frame.to_seed(meanings, cosines, *stack.by_meaning(meanings.vectors[0]), space.recipe)
    return cosines


def _scores(stack: Stack, seed: _Located, rows: Longs, dense: Floats, allowed: Mask) -> Floats:
    """Of these rows, whose dense vectors are given."""
    cosines, subject = seed.cosines[rows], np.einsum("ij,j->i", dense, seed.dense) * seed.firmness
    if stack.later:
        novelty, least = _novelty(seed.cosines * allowed, allowed, stack)
        subject = (1 - novelty) * subject + novelty * np.minimum(cosines / least, 1) * (rows >= stack.first_later)
    share = stack.space.recipe.sparse_share
    scores = np.minimum(share * cosines + (1 - share) * np.maximum(subject, cosines), 1) * (cosines > 0)
    return np.asarray(scores, np.float32)


def _novelty(cosines: Floats, allowed: Mask, stack: Stack) -> tuple[float, float]:
    """How new a seed's subject is, from 0 to 1, and the least cosine of its nearest.

    Dense vectors cannot show a subject that came after the Space, and put its documents among the wrong ones. Its sign
    is that more of the seed's nearest are later documents than chance explains. By so much, being a later document that
    is near takes the dense cosine's place.
    """
    nearest, first = highest(cosines, stack.space.recipe.neighbours), stack.first_later
    expected = int(np.count_nonzero(allowed[first:])) / max(int(np.count_nonzero(allowed)), 1)
    if not len(nearest) or expected == 1:
        return 0, 1
    chance = expected + _CHANCE_DEVIATIONS * np.sqrt(expected * (1 - expected) / len(nearest))
    excess = np.average(nearest >= first, weights=cosines[nearest]) - chance
    return float(min(1, _NOVELTY_GAIN * excess / (1 - chance)) if excess > 0 else 0), float(cosines[nearest[-1]])


def _pooled(seeds: Sequence[_Located], scores: Sequence[Floats]) -> Floats:
    """Each seed's scores, averaged with those of the seeds on its own subject."""
    dense = np.stack([seed.dense for seed in seeds])
    kinship = np.clip(np.einsum("ij,kj->ik", dense, dense), 0, 1) ** 4
    np.fill_diagonal(kinship, 1)
    shares = kinship / kinship.sum(axis=1, keepdims=True)
    return np.asarray(np.einsum("ij,jk->ik", shares, np.stack(scores)), np.float32)


def _in_turns(scores: Floats, rows: Longs, groups: Ints, limit: int) -> list[Hit]:
    queues = [_ranked(line, rows, limit) for line in scores]
    hits: list[Hit] = []
    taken: set[int] = set()
    while queues and len(hits) < limit:
        turn = []
        for queue in list(queues):
            if hit := next((hit for hit in queue if groups[hit.row] not in taken), None):
                taken.add(int(groups[hit.row]))
                turn.append(hit)
            else:
                queues.remove(queue)
        hits += sorted(turn, key=lambda hit: (-hit.score, hit.row))
    return hits[:limit]


def _ranked(scores: Floats, rows: Longs, expected: int) -> Iterator[Hit]:
    """Every positive score, best first, sorting little more than is read."""
    done, count = 0, 2 * expected
    while len(places := highest(scores, count)[done:]):
        yield from (Hit(int(rows[place]), min(float(scores[place]), 1.0)) for place in places.tolist())
        done, count = done + len(places), 8 * count
