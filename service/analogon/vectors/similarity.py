"""Find-similar: the rows of a Stack ranked against seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.terms.grouping import by_owner, numbered, rows_in, top_rows
from analogon.vectors.bag import Bag
from analogon.vectors.links import candidates
from analogon.vectors.space import Space
from analogon.vectors.stack import Stack

_UNLIKE_WEIGHT = 0.5
_CHANCE_DEVIATIONS = 1.5
_NOVELTY_GAIN = 2


@dataclass(frozen=True, slots=True)
class Hit:
    row: int
    score: float
    """Above 0, and at most 1."""


def most_similar(
    stack: Stack, seeds: Sequence[Bag], unlike: Sequence[Bag], allowed: Mask, groups: Ints, limit: int
) -> list[Hit]:
    """The best allowed row of each group, among those that share a term or some meaning with a seed. Ties by row.

    Seeds take turns to choose, so that each one's subject is among the first hits. A row that is closer to an unlike
    seed than to the seed is dropped, and any other is held back by its closeness.
    """
    if not seeds or not len(allowed):
        return []
    scores = _pooled([_compared(stack, seed, allowed) for seed in seeds])
    if unlike:
        against = np.max([_compared(stack, seed, allowed)[1] for seed in unlike], axis=0)
        scores = np.where(scores >= against, scores - _UNLIKE_WEIGHT * against, 0)
    return _in_turns(scores * allowed, groups, limit)


def shared_terms(space: Space, seeds: Sequence[Bag], bags: Sequence[Bag], limit: int = 8) -> list[tuple[int, ...]]:
    """For each document, the terms that add most to its cosine with the seeds, heaviest first. Ties by term."""
    ours, theirs = space.weights.weigh(bags), space.weights.weigh(seeds)
    terms, places = numbered(theirs.terms)
    pooled = np.append(np.bincount(places, theirs.weights), 0)
    shares = (pooled[rows_in(terms, ours.terms)] * ours.weights).astype(np.float32)
    shared = np.flatnonzero(shares > 0)
    best = shared[top_rows(ours.owners[shared], shares[shared], limit)]
    return by_owner(ours.terms[best].tolist(), ours.owners[best], len(bags))


def highest(scores: Floats, count: int) -> Longs:
    """The places of the highest positive scores, best first. Ties by place."""
    floor = np.partition(scores, -count)[-count] if 0 < count < len(scores) else 0
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def _compared(stack: Stack, seed: Bag, allowed: Mask) -> tuple[Floats, Floats]:
    """A seed's dense vector, and every row's score against it."""
    space = stack.space
    weighted = space.weights.weigh([seed])
    own, *others = (weighted.weights @ block.postings(weighted.terms) for block in stack.blocks)
    cosines, meanings = np.concatenate([own[space.originals], *others]), None
    if space.frame:
        meanings = space.frame.read([seed], space.recipe)
        cosines = space.frame.to_seed(meanings, cosines, *stack.by_meaning(meanings.vectors[0]), space.recipe)
        own = cosines[: len(space)] * space.is_original

    nearest = highest(own, candidates(space.recipe))
    padding = 0, candidates(space.recipe) - len(nearest)
    found = np.pad(nearest.astype(np.int32), padding, constant_values=-1)[None], np.pad(own[nearest], padding)[None]
    placed = space.place(weighted, meanings, found)
    dense = placed.dense[0]
    subject = np.concatenate([np.einsum("ij,j->i", block.dense, dense) for block in stack.blocks])
    subject *= space.firmness(placed.crowding)
    if stack.later:
        _allow_for_novelty(subject, cosines * allowed, allowed, stack)
    share = space.recipe.sparse_share
    return dense, np.minimum(share * cosines + (1 - share) * np.maximum(subject, cosines), 1) * (cosines > 0)


def _allow_for_novelty(subject: Floats, cosines: Floats, allowed: Mask, stack: Stack) -> None:
    """Dense vectors cannot show a subject that came after the Space, and put its documents among the wrong ones.

    Its sign is that more of the seed's nearest are later documents than chance explains. By so much, being a later
    document that is near takes the dense cosine's place.
    """
    nearest, first = highest(cosines, stack.space.recipe.neighbours), stack.first_later
    expected = int(np.count_nonzero(allowed[first:])) / max(int(np.count_nonzero(allowed)), 1)
    if not len(nearest) or expected == 1:
        return
    chance = expected + _CHANCE_DEVIATIONS * np.sqrt(expected * (1 - expected) / len(nearest))
    novelty = np.average(nearest >= first, weights=cosines[nearest]) - chance
    if novelty > 0:
        novelty = min(1, _NOVELTY_GAIN * novelty / (1 - chance))
        subject *= 1 - novelty
        subject[first:] += novelty * np.minimum(cosines[first:] / cosines[nearest[-1]], 1)


def _pooled(compared: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Each seed's scores, averaged with those of the seeds on its own subject."""
    dense, scores = np.stack([vector for vector, _ in compared]), np.stack([line for _, line in compared])
    kinship = np.clip(np.einsum("ij,kj->ik", dense, dense), 0, 1) ** 4
    np.fill_diagonal(kinship, 1)
    return np.asarray(np.einsum("ij,jk->ik", kinship / kinship.sum(axis=1, keepdims=True), scores), np.float32)


def _in_turns(scores: Floats, groups: Ints, limit: int) -> list[Hit]:
    queues = [_ranked(line, limit) for line in scores]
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


def _ranked(scores: Floats, expected: int) -> Iterator[Hit]:
    """Every positive score, best first, sorting little more than is read."""
    done, count = 0, 2 * expected
    while len(rows := highest(scores, count)[done:]):
        yield from (Hit(row, min(float(scores[row]), 1.0)) for row in rows.tolist())
        done, count = done + len(rows), 8 * count
