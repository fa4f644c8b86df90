"""The words and sentences of a batch as graph nodes, and power iteration over their graphs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Ints, Longs
from analogon.grouping import mark_run_starts, run_sizes
from analogon.languages.corpus import Gap
from analogon.terms.rules import FilteredCorpus
from analogon.terms.spans import Phrases, Spans

Scores = NDArray[np.float64]

TOLERANCE = 1e-4
MAX_ROUNDS = 100


@dataclass(frozen=True, slots=True)
class Nodes:
    """Each document's distinct content words and the sentences that have any, numbered in text order."""

    words: Phrases
    rows: Longs
    """Each word node's row in `words`."""
    of_tokens: Ints
    """Each token's word node, or -1."""
    tokens: Longs
    """The indices of the content tokens."""
    sentence_offsets: Longs
    """Where each sentence begins in `tokens`, and where the last one ends."""
    sentence_starts: Longs
    """Each sentence's first token, whether or not it is a content token."""
    sentence_ends: Longs
    word_owners: Ints
    sentence_owners: Ints

    @classmethod
    def of(cls, filtered: FilteredCorpus) -> Self:
        tokens = np.flatnonzero(filtered.content)
        words = Phrases.of(Spans.of_size(tokens, 1, filtered.terms), filtered.owners)
        row_of_tokens = np.full(len(filtered.terms), -1, np.int32)
        row_of_tokens[words.firsts.starts] = np.arange(len(words))
        rows = row_of_tokens[row_of_tokens >= 0].astype(np.int64)
        node_of_rows = np.empty(len(words), np.int32)
        node_of_rows[rows] = np.arange(len(words))
        of_tokens = np.full(len(filtered.terms), -1, np.int32)
        of_tokens[words.occurrences.starts] = np.repeat(node_of_rows, words.counts)

        opens = filtered.corpus.gaps >= Gap.SENTENCE.value
        bounds = np.append(np.flatnonzero(opens), len(opens))
        sentences = np.cumsum(opens, dtype=np.int32)[tokens] - 1
        offsets = np.flatnonzero(mark_run_starts(sentences))
        starts, ends = bounds[sentences[offsets]], bounds[sentences[offsets] + 1]
        offsets = np.append(offsets, len(tokens))
        return cls(words, rows, of_tokens, tokens, offsets, starts, ends, words.owners[rows], filtered.owners[starts])


@dataclass(frozen=True, slots=True)
class Blocks:
    """Each document's range of nodes, which is one block of a block-diagonal matrix. Empty documents have none."""

    starts: Longs
    sizes: Longs

    @classmethod
    def of(cls, owners: Ints) -> Self:
        first = mark_run_starts(owners)
        return cls(np.flatnonzero(first), run_sizes(first))

    def spread(self, values: Scores | Longs) -> Scores:
        """Repeat each block's value for all its nodes."""
        return np.repeat(values.astype(np.float64, copy=False), self.sizes)


def iterate_scores(
    step: Callable[..., list[Scores]], node_sets: list[Blocks], tolerance: float, rounds: int
) -> list[Scores]:
    """Run power iteration on all documents at once, with one vector for each set of nodes, from uniform scores.

    A document's scores are frozen once none changes by `tolerance`, so they do not depend on the rest of the batch.
    """
    scores = [blocks.spread(1 / blocks.sizes) for blocks in node_sets]
    active = np.ones(len(node_sets[0].sizes), bool)
    for _ in range(rounds):
        if not active.any():
            break
        moved = np.zeros_like(active)
        for blocks, old, new in zip(node_sets, scores, step(*scores), strict=True):
            new = new * blocks.spread(1 / np.add.reduceat(new, blocks.starts))
            moved |= np.maximum.reduceat(np.abs(new - old), blocks.starts) >= tolerance
            np.copyto(old, new, where=np.repeat(active, blocks.sizes))
        active &= moved
    return scores


def reciprocal(degrees: Scores) -> Scores:
    """`1 / degrees`, but 0 for a node with no edges, whose degree may be a rounding error away from 0."""
    return np.divide(1, degrees, out=np.zeros_like(degrees), where=degrees > 1e-9)
