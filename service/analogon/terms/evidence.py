"""The statistics of a batch that key phrase methods score by. Each is computed once, when first needed."""

from functools import cached_property

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.languages.corpus import Corpus, Gap, Tag
from analogon.terms import graph
from analogon.terms.candidates import Candidates
from analogon.terms.nodes import Nodes, Scores
from analogon.terms.rules import FilteredCorpus
from analogon.terms.semantic_strings import document_entropies
from analogon.terms.spans import Phrases, mark_outranked
from analogon.terms.vocabulary import Vocabulary

_RANKING_ROUNDS = 4


class Evidence:
    """Arrays have one item for each row of `phrases`, unless they say otherwise."""

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.corpus = corpus
        self.vocabulary = vocabulary
        self.filtered = FilteredCorpus.of(corpus, vocabulary.exclusions)
        self.candidates = Candidates.of(self.filtered)
        self.phrases = Phrases.of(self.candidates.spans, self.filtered.owners)

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes.of(self.filtered)

    @cached_property
    def ranks(self) -> graph.Ranks:
        """Graph ranks after a few rounds. Convergence takes dozens, and does not improve `auto` or the summaries."""
        return graph.rank_jointly(self.nodes, rounds=_RANKING_ROUNDS)

    @cached_property
    def counts(self) -> Floats:
        return self.phrases.counts.astype(np.float32)

    @cached_property
    def whole_counts(self) -> Floats:
        """How often each phrase occurs outside any longer candidate."""
        return self.phrases.count(self.candidates.whole[self.phrases.order])

    @cached_property
    def stands_alone(self) -> Mask:
        """Whether each phrase stands alone: it occurs unnested, or recurs but not always in one longer phrase."""
        return (self.whole_counts > 0) | ((self.counts > 1) & ~mark_outranked(self.phrases, self.counts))

    @cached_property
    def names(self) -> Mask:
        """Whether each phrase begins and ends with a proper noun."""
        spans, proper = self.phrases.firsts, self.corpus.tags == Tag.PROPER_NOUN.value
        names: Mask = proper[spans.starts] & proper[spans.ends - 1]
        return names

    @cached_property
    def sizes(self) -> Floats:
        return self.phrases.firsts.sizes.astype(np.float32)

    @cached_property
    def word_counts(self) -> Floats:
        """Unlike `sizes`, these count a hyphenated compound once."""
        spans, hyphens = self.phrases.firsts, np.cumsum(self.corpus.gaps == Gap.HYPHEN.value, dtype=np.int32)
        return self.sizes - (hyphens[spans.ends - 1] - hyphens[spans.starts]).astype(np.float32)

    @cached_property
    def idf(self) -> Floats:
        """Inverse document frequencies, always above 0. An unknown term has a document frequency of 1."""
        frequencies = np.maximum(self.look_up(self.vocabulary.document_frequencies), 1)
        return np.log((max(self.vocabulary.documents, 1) + 1) / frequencies)

    @cached_property
    def entropies(self) -> Floats:
        """The adjacency entropy of semantic strings, else 0. Without a collection, each document is taken alone."""
        if not self.vocabulary.documents:
            entropies = document_entropies(self.corpus, self.candidates.links, self.phrases.firsts)
        else:
            entropies = self.look_up(self.vocabulary.entropies)
        return entropies * (self.word_counts > 1)

    def share(self, chosen: Mask) -> Floats:
        """The share of each phrase's occurrences that are chosen."""
        return self.phrases.count(chosen) / self.counts

    def look_up(self, column: Ints | Floats) -> Floats:
        """Look up each phrase in a column of the vocabulary. Unknown phrases get 0."""
        return take_or_zero(column, self._vocabulary_rows)

    def sum_over_words(self, node_values: Scores | Floats) -> Floats:
        """Sum a value of the word nodes over each phrase's words."""
        padded = np.append(node_values.astype(np.float32), np.float32(0))
        sums = np.zeros(len(self.phrases), np.float32)
        for rows, nodes in self._nodes_by_position:
            sums[rows] += padded[nodes]
        return sums

    @cached_property
    def _nodes_by_position(self) -> list[tuple[Longs, Ints]]:
        """For each word position, the phrases that are long enough to have it, and their word nodes there."""
        firsts = self.phrases.firsts
        longer = (np.flatnonzero(firsts.sizes > offset) for offset in range(int(firsts.sizes.max(initial=0))))
        return [(rows, self.nodes.of_tokens[firsts.starts[rows] + offset]) for offset, rows in enumerate(longer)]

    @cached_property
    def _vocabulary_rows(self) -> Longs:
        return self.vocabulary.rows(self.phrases.firsts.terms)


def take_or_zero(column: Ints | Floats, rows: Ints | Longs) -> Floats:
    """The values at the rows, and 0 for the row -1."""
    if not len(column):
        return np.zeros(len(rows), np.float32)
    return column[rows].astype(np.float32) * (rows >= 0)
