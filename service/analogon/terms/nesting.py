"""Phrases inside other phrases, which would say the same thing twice in a list."""

import numpy as np

from analogon.arrays import Floats, Mask
from analogon.languages.corpus import Tag
from analogon.terms.evidence import Evidence


def standing(evidence: Evidence) -> Mask:
    """Whether each phrase is more than a piece of others: it occurs whole, or recurs apart from any one of them."""
    return (evidence.whole_counts > 0) | ((evidence.counts > 1) & ~outranked(evidence, evidence.counts))


def outranked(evidence: Evidence, scores: Floats) -> Mask:
    """Whether each phrase, wherever it occurs, stands inside one with as high a score."""
    phrases, spans = evidence.phrases, evidence.phrases.occurrences
    own = np.repeat(scores, phrases.counts)
    nested = np.zeros(len(spans), bool)
    # For each start, the best score of the spans of the size at hand and of all that lie around them.
    best = np.full(len(evidence.corpus.words), -np.inf, np.float32)
    for size in range(int(spans.sizes.max(initial=0)), 0, -1):
        best[1:] = np.maximum(best[1:], best[:-1])
        rows = np.flatnonzero(spans.sizes == size)
        around = best[spans.starts[rows]]
        nested[rows] = own[rows] <= around
        best[spans.starts[rows]] = np.maximum(around, own[rows])
    everywhere: Mask = phrases.count(nested) == evidence.counts
    return everywhere


def names(evidence: Evidence) -> Mask:
    """Whether each phrase begins and ends with a proper noun."""
    spans, proper = evidence.phrases.firsts, evidence.corpus.tags == Tag.PROPER_NOUN.value
    both: Mask = proper[spans.starts] & proper[spans.ends - 1]
    return both


def second_names(evidence: Evidence, scores: Floats) -> Mask:
    """Of names that end alike, such as "Marie Curie" and "Curie", all but the one with the highest score."""
    rows = np.flatnonzero(names(evidence))
    nodes = evidence.nodes.of_tokens[evidence.phrases.firsts.ends[rows] - 1]
    rows, nodes = rows[nodes >= 0], nodes[nodes >= 0]
    best = np.full(len(evidence.nodes.rows), -np.inf, np.float32)
    np.maximum.at(best, nodes, scores[rows])
    seconds = np.zeros(len(scores), bool)
    seconds[rows] = scores[rows] < best[nodes]
    return seconds
