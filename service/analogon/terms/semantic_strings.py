"""Semantic strings: frequent word sequences whose neighbours vary, which shows that they are complete units.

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
from analogon.grouping import factorise, mark_run_starts, mix_bits, run_sizes, sort_stably
from analogon.languages.corpus import Corpus, Gap, joined
from analogon.terms.spans import Spans

MIN_COUNT = 2
MIN_CONFIDENCE = 0.01
MIN_ENTROPY = 0.6
"""In nats: two neighbours that are about equally frequent."""
LONGEST = 5


@dataclass(frozen=True, slots=True)
class FrequentStrings:
    """The frequent strings of one size."""

    size: int
    starts: Longs
    strings: Longs
    """The string that begins at each of `starts`."""
    entropies: Floats
    """The adjacency entropy of each string, or 0 if it is below `MIN_ENTROPY`."""


def find_collection_strings(
    corpora: Sequence[Corpus], counted: Sequence[Mask], links: Sequence[Mask]
) -> tuple[Hashes, Floats]:
    """The sorted hashes of the semantic strings in the `counted` documents, and their entropies."""
    if not corpora:
        return np.empty(0, np.uint64), np.empty(0, np.float32)
    terms, numbers = factorise(np.concatenate([corpus.lexicon.terms for corpus in corpora]))
    lexicons = np.split(numbers.astype(np.int32), np.cumsum([len(corpus.lexicon.terms) for corpus in corpora])[:-1])
    kept = np.repeat(np.concatenate(counted), np.concatenate([np.diff(corpus.bounds) for corpus in corpora]))
    words = np.concatenate([lexicon[corpus.words] for lexicon, corpus in zip(lexicons, corpora, strict=True)])[kept]
    after_break = np.concatenate([corpus.gaps >= Gap.PUNCTUATION.value for corpus in corpora])[kept]
    strings, entropies = [], []
    for frequent in grow_strings(words, np.concatenate(links)[kept], after_break):
        examples = np.empty(len(frequent.entropies), np.int64)
        examples[frequent.strings] = frequent.starts
        whole = np.flatnonzero(frequent.entropies)
        strings.append(reduce(joined, (terms[words[examples[whole] + offset]] for offset in range(frequent.size))))
        entropies.append(frequent.entropies[whole])
    ordered, order = sort_stably(np.concatenate(strings))
    return ordered, np.concatenate(entropies)[order]


def document_entropies(corpus: Corpus, links: Mask, spans: Spans) -> Floats:
    """Each span's entropy when strings are sought in its own document alone; 0 if it is not a semantic string."""
    _, words = factorise(corpus.terms + mix_bits(corpus.owners))
    entropies = np.zeros(len(spans), np.float32)
    for frequent in grow_strings(words.astype(np.int32), links, corpus.gaps >= Gap.PUNCTUATION.value):
        by_start = np.zeros(len(words), np.float32)
        by_start[frequent.starts] = frequent.entropies[frequent.strings]
        entropies[spans.sizes == frequent.size] = by_start[spans.starts[spans.sizes == frequent.size]]
    return entropies


def grow_strings(words: Ints, links: Mask, after_break: Mask) -> Iterator[FrequentStrings]:
    """Yield the frequent strings of two words, then of three, and so on.

    `words` numbers each token's lemma from 0. `links` marks the tokens that may extend a string that ends just before
    them. `after_break` marks those that follow punctuation or start a text.
    """
    word_counts = np.bincount(words)
    links, after_break = np.append(links, False), np.append(after_break, True)
    starts = np.flatnonzero(links[1:])
    strings, counts = words[starts].astype(np.int64), word_counts
    for size in range(2, LONGEST + 1):
        added = words[starts + (size - 1)]
        larger = np.maximum(counts[strings], word_counts[added])
        may_pass = np.minimum(counts[strings], word_counts[added]) >= np.maximum(MIN_CONFIDENCE * larger, MIN_COUNT)
        starts, larger = starts[may_pass], larger[may_pass]
        _, strings = factorise(mix_bits(strings[may_pass] << 32 | added[may_pass]))
        counts = np.bincount(strings)
        passes = (counts[strings] >= MIN_COUNT) & (counts[strings] > MIN_CONFIDENCE * larger)
        starts, strings = starts[passes], strings[passes]

        before, after = ~after_break[starts], ~after_break[starts + size]
        entropies = np.minimum(
            _adjacency_entropies(counts, strings[before], words[starts[before] - 1]),
            _adjacency_entropies(counts, strings[after], words[starts[after] + size]),
        )
        entropies *= (entropies > MIN_ENTROPY) & (np.bincount(strings, minlength=len(counts)) > 0)
        yield FrequentStrings(size, starts, strings, entropies)
        extensible = links[starts + size]
        starts, strings = starts[extensible], strings[extensible]


def fusion_weights(entropies: Floats, tfidf: Floats, sizes: Floats) -> Floats:
    weights: Floats = entropies * tfidf * np.sqrt(sizes)
    return weights


def _adjacency_entropies(counts: Longs, strings: Longs, neighbours: Ints) -> Floats:
    """The entropy of each string's neighbours. An occurrence that is not listed counts as having a unique neighbour."""
    pairs = np.sort(strings << 32 | neighbours)
    first = mark_run_starts(pairs)
    repeats = run_sizes(first)
    n_log_n = np.bincount(pairs[first] >> 32, repeats * np.log(repeats), minlength=len(counts))
    return (np.log(counts) - n_log_n / counts).astype(np.float32)
