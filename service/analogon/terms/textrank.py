"""TextRank, the baseline of the graph method: PageRank over words that stand side by side.

Rada Mihalcea, Paul Tarau. TextRank: bringing order into texts. EMNLP 2004.

Departures: all words that count are nodes, not only nouns and adjectives; an edge weighs the number of times that its
words meet; and phrases are scored as in `graph`, where the paper joins neighbouring top words into phrases.
"""

import numpy as np

from analogon.terms.iteration import MAX_ROUNDS, TOLERANCE, Blocks, Scores, reciprocal, settled
from analogon.terms.nodes import Nodes

DAMPING = 0.85


def textrank(nodes: Nodes, tolerance: float = TOLERANCE) -> Scores:
    """The rank of each word node. Words are neighbours when only stop words part them within a sentence."""
    words = Blocks.of(nodes.word_owners)
    sequence = nodes.of_tokens[nodes.tokens]
    linked = sequence[:-1] != sequence[1:]
    linked[nodes.sentence_offsets[1:-1] - 1] = False
    sources = np.concatenate([sequence[:-1][linked], sequence[1:][linked]])
    targets = np.concatenate([sequence[1:][linked], sequence[:-1][linked]])
    per_edge = reciprocal(np.bincount(sources, minlength=len(nodes.rows)).astype(np.float64))

    def step(scores: Scores) -> list[Scores]:
        passed = DAMPING * np.bincount(targets, (scores * per_edge)[sources], minlength=len(scores))
        return [passed + words.spread((1 - np.add.reduceat(passed, words.starts)) / words.sizes)]

    return settled(step, [words], tolerance, MAX_ROUNDS)[0]
