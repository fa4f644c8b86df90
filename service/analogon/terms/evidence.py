"""All that the key phrase methods know of a batch. Each part is worked out once, when a method first asks for it."""

from functools import cached_property

import numpy as np

from analogon.arrays import Floats, Ints, Longs, Mask
from analogon.languages.corpus import Corpus, Gap, Tag
from analogon.terms import graph
from analogon.terms.candidates import Candidates
from analogon.terms.iteration import Scores
from analogon.terms.nodes import Nodes
from analogon.terms.phrases import Phrases, outranked
from analogon.terms.reading import Reading
from analogon.terms.semantic_strings import own_entropies
from analogon.terms.vocabulary import Vocabulary

_ROUNDS = 4


class Evidence:
    """Arrays have one item for each row of `phrases`, unless they say otherwise."""

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary) -> None:
        self.corpus = corpus
        self.vocabulary = vocabulary
        self.reading = Reading.of(corpus, vocabulary.exclusions)
        self.candidates = Candidates.of(self.reading)
        self.phrases = Phrases.of(self.candidates.spans, self.reading.owners)

    @cached_property
    def nodes(self) -> Nodes:
        return Nodes.of(self.reading)

    @cached_property
    def ranks(self) -> graph.Ranks:
        """After a few rounds, which serve `auto` and summaries as well as the dozens that settling takes."""
        return graph.rank(self.nodes, rounds=_ROUNDS)

    @cached_property
    def counts(self) -> Floats:
        return self.phrases.counts.astype(np.float32)

    @cached_property
    def whole_counts(self) -> Floats:
        """How often each is not part of a longer phrase."""
        return self.phrases.count(self.candidates.whole[self.phrases.order])

    @cached_property
    def standing(self) -> Mask:
        """Whether each is more than a piece of others: it occurs whole, or recurs apart from any one of them."""
        return (self.whole_counts > 0) | ((self.counts > 1) & ~outranked(self.phrases, self.counts))

    @cached_property
    def names(self) -> Mask:
        """Whether each begins and ends with a proper noun."""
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
    def rarities(self) -> Floats:
        """Inverse document frequencies, above 0. An unknown term counts as one document's."""
        holders = np.maximum(self.in_collection(self.vocabulary.holders), 1)
        rarities: Floats = np.log((max(self.vocabulary.documents, 1) + 1) / holders)
        return rarities

    @cached_property
    def entropies(self) -> Floats:
        """Of semantic strings, else 0. With no collection, each document grows its own strings."""
        if not self.vocabulary.documents:
            entropies = own_entropies(self.corpus, self.candidates.links, self.phrases.firsts)
        else:
            entropies = self.in_collection(self.vocabulary.entropies)
        return entropies * (self.word_counts > 1)

    def share(self, chosen: Mask) -> Floats:
        """The share of each phrase's occurrences that are chosen."""
        return self.phrases.count(chosen) / self.counts

    def in_collection(self, column: Ints | Floats) -> Floats:
        """A column of the vocabulary, with 0 for the phrases that it lacks."""
        return looked_up(column, self._vocabulary_rows)

    def summed(self, of_nodes: Scores | Floats) -> Floats:
        """Each phrase's sum of a figure that is given for each word node."""
        padded = np.append(of_nodes.astype(np.float32), np.float32(0))
        sums = np.zeros(len(self.phrases), np.float32)
        for rows, nodes in self._parts:
            sums[rows] += padded[nodes]
        return sums

    @cached_property
    def _parts(self) -> list[tuple[Longs, Ints]]:
        """For each position in a phrase, the rows that are so long and their word nodes there."""
        firsts = self.phrases.firsts
        longer = (np.flatnonzero(firsts.sizes > offset) for offset in range(int(firsts.sizes.max(initial=0))))
        return [(rows, self.nodes.of_tokens[firsts.starts[rows] + offset]) for offset, rows in enumerate(longer)]

    @cached_property
    def _vocabulary_rows(self) -> Longs:
        return self.vocabulary.rows(self.phrases.firsts.terms)


def looked_up(column: Ints | Floats, rows: Ints | Longs) -> Floats:
    """The values at the rows, and 0 for the row -1."""
    if not len(column):
        return np.zeros(len(rows), np.float32)
    values: Floats = column[rows].astype(np.float32) * (rows >= 0)
    return values
