"""Find-similar: ranking documents against seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Longs, Mask
from analogon.grouping import factorise, lookup_rows, mark_run_starts, split_by_owner, top_rows
from analogon.vectors.alignment import Embeddings
from analogon.vectors.bag import Bag
from analogon.vectors.neighbours import count_candidates
from analogon.vectors.space import Blocks, Space, embedding_cosines, gather_rows

_UNLIKE_WEIGHT = 0.5
_CHANCE_DEVIATIONS = 1.5
_NOVELTY_GAIN = 2
SHORTLIST = 5000
SHORTLIST_PER_HIT = 50


@dataclass(frozen=True, slots=True)
class Hit:
    row: int
    score: float
    """Above 0, and at most 1."""


Seed = Bag | int
"""Any document, or one of the Space's own rows, which need not be loaded or placed again."""


@dataclass(frozen=True, slots=True)
class _Query:
    cosines: Floats
    """The seed's similarity to every row, by terms and any embedding."""
    dense: Floats
    reliability: Floats


def rank_similar(
    blocks: Blocks,
    seeds: Sequence[Seed],
    unlike: Sequence[Seed],
    allowed: Mask,
    groups: Ints,
    limit: int,
    first_later: int | None = None,
) -> list[Hit]:
    """Find the best allowed row of each group, among those with a positive cosine to a seed. Ties go to the lower row.

    The seeds' rankings are interleaved, so that each seed's subject is among the first hits. A row that is closer to an
    unlike seed than to the seed is dropped, and any other is penalised. Later documents begin at row `first_later`.
    """
    if not seeds or not len(allowed):
        return []
    liked, unliked = ([_make_query(blocks, seed) for seed in side] for side in (seeds, unlike))
    size = max(SHORTLIST, SHORTLIST_PER_HIT * limit)
    shortlists = (_select_shortlist(seed.cosines * allowed, groups, size) for seed in liked)
    rows = np.flatnonzero(reduce(np.logical_or, shortlists))
    dense = gather_rows(blocks, lambda block: block.dense, rows)
    recipe = blocks[0].recipe

    def score(seed: _Query) -> Floats:
        cosines, subject = seed.cosines[rows], np.einsum("ij,j->i", dense, seed.dense) * seed.reliability
        if first_later is not None:
            novelty, least = _estimate_novelty(seed.cosines * allowed, allowed, first_later, recipe.neighbours)
            subject = (1 - novelty) * subject + novelty * np.minimum(cosines / least, 1) * (rows >= first_later)
        blend = recipe.sparse_share * cosines + (1 - recipe.sparse_share) * np.maximum(subject, cosines)
        return np.asarray(np.minimum(blend, 1) * (cosines > 0), np.float32)

    scores = _pool_scores(liked, list(map(score, liked)))
    if unliked:
        against = np.max(list(map(score, unliked)), axis=0)
        scores = np.where(scores >= against, scores - _UNLIKE_WEIGHT * against, 0)
    return _interleave_hits(scores, rows, groups, limit)


def shared_terms(space: Space, seeds: Sequence[Bag], bags: Sequence[Bag], limit: int = 8) -> list[tuple[int, ...]]:
    """For each bag, the terms that add most to its cosine with the seeds, heaviest first. Ties go to the lower term."""
    theirs = space.weights.weigh(seeds)
    terms, places = factorise(theirs.terms)
    ours = space.weights.weigh(bags, among=terms)
    shares = np.bincount(places, theirs.weights)[lookup_rows(terms, ours.terms)] * ours.weights
    best = top_rows(ours.owners, shares.astype(np.float32), limit)
    return split_by_owner(ours.terms[best].tolist(), ours.owners[best], len(bags))


def top_indices(scores: Floats, count: int) -> Longs:
    """The indices of the highest positive scores, best first. Ties go to the lower index."""
    places = np.flatnonzero(_top_mask(scores, count))
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def _top_mask(scores: Floats, count: int) -> Mask:
    """Mark the `count` highest positive scores, and any that tie with them."""
    floor = np.partition(scores, -count)[-count] if 0 < count < len(scores) else 0
    return scores >= floor if floor > 0 else scores > 0


def _select_shortlist(cosines: Floats, groups: Ints, size: int) -> Mask:
    """Choose the rows to rescore: the nearest by cosine, or all that match if the nearest are mostly duplicates."""
    leading = _top_mask(cosines, size)
    return leading if 2 * np.count_nonzero(mark_run_starts(np.sort(groups[leading]))) >= size else cosines > 0


def _make_query(blocks: Blocks, seed: Seed) -> _Query:
    space = blocks[0]
    if isinstance(seed, int):
        row, entries = slice(seed, seed + 1), slice(*space.sparse.bounds[seed : seed + 2])
        terms, weights = space.terms[space.sparse.columns[entries]], space.sparse.values[entries]
        cosines = _compare_with_rows(blocks, terms, weights, space.embeddings and space.embeddings.take(row))
        return _Query(cosines, space.dense[seed], space.reliability(space.local_scale[row]))

    weighted = space.weights.weigh([seed])
    embeddings = space.alignment.transform([seed], space.recipe) if space.alignment else None
    cosines = _compare_with_rows(blocks, weighted.terms, weighted.weights, embeddings)
    nearest = top_indices(cosines[: len(space)] * space.is_original, count_candidates(space.recipe))
    padding = 0, count_candidates(space.recipe) - len(nearest)
    found = np.pad(nearest.astype(np.int32), padding, constant_values=-1)[None], np.pad(cosines[nearest], padding)[None]
    placed = space.place(weighted, embeddings, found)
    return _Query(cosines, placed.dense[0], space.reliability(placed.local_scale))


def _compare_with_rows(blocks: Blocks, terms: Hashes, weights: Floats, embeddings: Embeddings | None) -> Floats:
    """Compare one document with every row."""
    space = blocks[0]
    own, *others = (weights @ block.postings(terms) for block in blocks)
    cosines: Floats = np.concatenate([own.take(space.originals), *others])
    if space.alignment and embeddings:
        products, languages = embedding_cosines(blocks, embeddings.vectors[0])
        return space.alignment.combine_for_ranking(embeddings, cosines, products, languages, space.recipe)
    return cosines


def _estimate_novelty(cosines: Floats, allowed: Mask, first: int, count: int) -> tuple[float, float]:
    """Return how new a seed's subject is, from 0 to 1, and the least cosine among its nearest neighbours.

    Dense vectors misplace the documents of a subject that the Space was not fitted on. The sign of such a subject is
    that more of the seed's neighbours are later documents, from row `first` on, than chance explains.
    """
    nearest = top_indices(cosines, count)
    expected = int(np.count_nonzero(allowed[first:])) / max(int(np.count_nonzero(allowed)), 1)
    if not len(nearest) or expected == 1:
        return 0, 1
    chance = expected + _CHANCE_DEVIATIONS * np.sqrt(expected * (1 - expected) / len(nearest))
    excess = np.average(nearest >= first, weights=cosines[nearest]) - chance
    return float(min(1, _NOVELTY_GAIN * excess / (1 - chance)) if excess > 0 else 0), float(cosines[nearest[-1]])


def _pool_scores(seeds: Sequence[_Query], scores: Sequence[Floats]) -> Floats:
    """Average each seed's scores with those of the other seeds on the same subject."""
    dense = np.stack([seed.dense for seed in seeds])
    affinity = np.clip(np.einsum("ij,kj->ik", dense, dense), 0, 1) ** 4
    np.fill_diagonal(affinity, 1)
    shares = affinity / affinity.sum(axis=1, keepdims=True)
    return np.asarray(np.einsum("ij,jk->ik", shares, np.stack(scores)), np.float32)


def _interleave_hits(scores: Floats, rows: Longs, groups: Ints, limit: int) -> list[Hit]:
    queues = [_rank_hits(line, rows, limit) for line in scores]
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


def _rank_hits(scores: Floats, rows: Longs, expected: int) -> Iterator[Hit]:
    """Yield every positive score, best first. It sorts in growing steps, as the caller seldom needs many."""
    done, count = 0, 2 * expected
    while len(places := top_indices(scores, count)[done:]):
        yield from (Hit(int(rows[place]), min(float(scores[place]), 1.0)) for place in places.tolist())
        done, count = done + len(places), 8 * count
