"""Semantic strings: frequent strings of words that stand whole.

Turdi Tohti, Winira Musajan, Askar Hamdulla. 基于语义串特征提取及融合评价的维吾尔文文本聚类 (Uyghur text clustering
based on semantic string feature extraction and fusion evaluation). 2017.

Departures:

- The paper gives no confidence threshold, and joins its two confidences now by "or", now by "and". Both must pass here.
- Taking the lower of the two adjacency entropies, and the weight `entropy * TF-IDF * sqrt(words)`, are rebuilt from the
  prose: the formulas are ours, not the authors'.
- Any punctuation, not only the end of a sentence, counts as a different neighbour each time.
- A string is counted only where it is also a well-formed phrase (see `candidates`), so that it can be shown.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Longs, Mask
from analogon.languages.corpus import Corpus, Gap, joined
from analogon.terms.grouping import heads, mixed, numbered, run_sizes, stably_sorted
from analogon.terms.spans import Spans

MIN_COUNT = 2
MIN_CONFIDENCE = 0.01
MIN_ENTROPY = 0.6
"""In nats: two neighbours that are about equally frequent."""
LONGEST = 5


@dataclass(frozen=True, slots=True)
class Grown:
    """The frequent strings of one size."""

    size: int
    starts: Longs
    strings: Longs
    """The string that begins at each of `starts`."""
    entropies: Floats
    """One for each string; 0 unless it stands whole."""


def collection_strings(
    corpora: Sequence[Corpus], counted: Sequence[Mask], links: Sequence[Mask]
) -> tuple[Hashes, Floats]:
    """The strings of the `counted` documents in rising order, and their entropies."""
    if not corpora:
        return np.empty(0, np.uint64), np.empty(0, np.float32)
    terms, numbers = numbered(np.concatenate([corpus.lexicon.terms for corpus in corpora]))
    lexicons = np.split(numbers.astype(np.int32), np.cumsum([len(corpus.lexicon.terms) for corpus in corpora])[:-1])
    kept = np.repeat(np.concatenate(counted), np.concatenate([np.diff(corpus.bounds) for corpus in corpora]))
    words = np.concatenate([lexicon[corpus.words] for lexicon, corpus in zip(lexicons, corpora, strict=True)])[kept]
    parted = np.concatenate([corpus.gaps >= Gap.PUNCTUATION.value for corpus in corpora])[kept]
    strings, entropies = [], []
    for grown in grow(words, np.concatenate(links)[kept], parted):
        examples = np.empty(len(grown.entropies), np.int64)
        examples[grown.strings] = grown.starts
        whole = np.flatnonzero(grown.entropies)
        strings.append(reduce(joined, (terms[words[examples[whole] + offset]] for offset in range(grown.size))))
        entropies.append(grown.entropies[whole])
    ordered, order = stably_sorted(np.concatenate(strings))
    return ordered, np.concatenate(entropies)[order]


def own_entropies(corpus: Corpus, links: Mask, spans: Spans) -> Floats:
    """The entropy of each span among the strings that its document grows by itself, or 0."""
    _, words = numbered(corpus.terms + mixed(corpus.owners))
    entropies = np.zeros(len(spans), np.float32)
    for grown in grow(words.astype(np.int32), links, corpus.gaps >= Gap.PUNCTUATION.value):
        by_start = np.zeros(len(words), np.float32)
        by_start[grown.starts] = grown.entropies[grown.strings]
        entropies[spans.sizes == grown.size] = by_start[spans.starts[spans.sizes == grown.size]]
    return entropies


def grow(words: Ints, links: Mask, parted: Mask) -> Iterator[Grown]:
    """Strings of two words, then three, and so on.

    `words` numbers each token's lemma from 0. A token with `links` may extend a string that ends just before it; one
    that is `parted` has punctuation or the start of a text before it.
    """
    word_counts = np.bincount(words)
    links, parted = np.append(links, False), np.append(parted, True)
    starts = np.flatnonzero(links[1:])
    strings, counts = words[starts].astype(np.int64), word_counts
    for size in range(2, LONGEST + 1):
        added = words[starts + (size - 1)]
        larger = np.maximum(counts[strings], word_counts[added])
        hopeful = np.minimum(counts[strings], word_counts[added]) >= np.maximum(MIN_CONFIDENCE * larger, MIN_COUNT)
        starts, larger = starts[hopeful], larger[hopeful]
        _, strings = numbered(mixed(strings[hopeful] << 32 | added[hopeful]))
        counts = np.bincount(strings)
        trusted = (counts[strings] >= MIN_COUNT) & (counts[strings] > MIN_CONFIDENCE * larger)
        starts, strings = starts[trusted], strings[trusted]

        before, after = ~parted[starts], ~parted[starts + size]
        entropies = np.minimum(
            _entropies(counts, strings[before], words[starts[before] - 1]),
            _entropies(counts, strings[after], words[starts[after] + size]),
        )
        entropies *= (entropies > MIN_ENTROPY) & (np.bincount(strings, minlength=len(counts)) > 0)
        yield Grown(size, starts, strings, entropies)
        extensible = links[starts + size]
        starts, strings = starts[extensible], strings[extensible]


def fusion_weights(entropies: Floats, tfidf: Floats, sizes: Floats) -> Floats:
    weights: Floats = entropies * tfidf * np.sqrt(sizes)
    return weights


def _entropies(counts: Longs, strings: Longs, neighbours: Ints) -> Floats:
    """Each string's entropy over its neighbours; occurrences that are not listed each have a neighbour of their own."""
    pairs = np.sort(strings << 32 | neighbours)
    first = heads(pairs)
    repeats = run_sizes(first)
    certainty = np.bincount(pairs[first] >> 32, repeats * np.log(repeats), minlength=len(counts))
    entropies: Floats = (np.log(counts) - certainty / counts).astype(np.float32)
    return entropies
