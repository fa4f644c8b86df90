"""A document's summary: its best-ranked sentences."""

import numpy as np

from analogon.terms.evidence import Evidence
from analogon.terms.grouping import by_owner, heads, mixed, stably_sorted, top_rows

SENTENCES = 3
_WORDS = (3, 80)
"""A sentence with fewer words that count is a fragment, and one with more is a table or a list."""


def summaries(evidence: Evidence) -> list[tuple[tuple[int, int], ...]]:
    """For each document, spans of its `full_text` in reading order. The title is left out, and so are repeats."""
    corpus, nodes, reading = evidence.corpus, evidence.nodes, evidence.reading
    wordings = np.add.reduceat(mixed(reading.terms[nodes.tokens]), nodes.sentence_offsets[:-1])
    wordings, rows = stably_sorted(wordings)
    rows = np.sort(rows[heads(wordings, nodes.sentence_owners[rows])])
    rows = rows[~reading.title[nodes.sentence_starts[rows]]]

    sizes = np.diff(nodes.sentence_offsets)[rows]
    scores = evidence.ranks.sentences[rows] - ((sizes < _WORDS[0]) | (sizes > _WORDS[1]))
    rows = np.sort(rows[top_rows(nodes.sentence_owners[rows], scores.astype(np.float32), SENTENCES)])
    starts, ends = corpus.starts[nodes.sentence_starts[rows]], corpus.ends[nodes.sentence_ends[rows] - 1]
    return by_owner(list(zip(starts.tolist(), ends.tolist(), strict=True)), nodes.sentence_owners[rows], len(corpus))
