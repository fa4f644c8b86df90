"""Each document's distinct words and its sentences, numbered in reading order to be the nodes of graphs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.languages.corpus import Gap
from analogon.terms.grouping import heads
from analogon.terms.phrases import Phrases
from analogon.terms.reading import Reading
from analogon.terms.spans import Spans


@dataclass(frozen=True, slots=True)
class Nodes:
    """Only tokens that count make nodes, and only sentences that have some."""

    words: Phrases
    rows: Longs
    """Each word node's row in `words`."""
    of_tokens: Ints
    """Each token's word node, or -1."""
    tokens: Longs
    """The tokens that count."""
    sentence_offsets: Longs
    """Where each sentence begins in `tokens`, and where the last one ends."""
    sentence_starts: Longs
    """Each sentence's first token, whether it counts or not."""
    sentence_ends: Longs
    word_owners: Ints
    sentence_owners: Ints

    @classmethod
    def of(cls, reading: Reading) -> Self:
        tokens = np.flatnonzero(reading.content)
        words = Phrases.of(Spans.of_words(tokens, reading.terms), reading.owners)
        row_of_tokens = np.full(len(reading.terms), -1, np.int32)
        row_of_tokens[words.firsts.starts] = np.arange(len(words))
        rows = row_of_tokens[row_of_tokens >= 0].astype(np.int64)
        node_of_rows = np.empty(len(words), np.int32)
        node_of_rows[rows] = np.arange(len(words))
        of_tokens = np.full(len(reading.terms), -1, np.int32)
        of_tokens[words.occurrences.starts] = np.repeat(node_of_rows, words.counts)

        opens = reading.corpus.gaps >= Gap.SENTENCE.value
        bounds = np.append(np.flatnonzero(opens), len(opens))
        sentences = np.cumsum(opens, dtype=np.int32)[tokens] - 1
        offsets = np.flatnonzero(heads(sentences))
        starts, ends = bounds[sentences[offsets]], bounds[sentences[offsets] + 1]
        offsets = np.append(offsets, len(tokens))
        return cls(words, rows, of_tokens, tokens, offsets, starts, ends, words.owners[rows], reading.owners[starts])
