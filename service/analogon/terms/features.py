"""What `auto` knows of each candidate, as numbers that mean the same in any language and size of collection."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Mask
from analogon.languages.corpus import Gap, Grammar, Tag
from analogon.terms.evidence import Evidence, looked_up

Features = Iterator[tuple[str, NDArray[np.floating[Any]] | Mask]]

_REFERENCE_DOCUMENTS = 500
"""Counts over a collection are scaled to one of this size."""
_DOUBT = 100
"""Documents added to every collection, so that the counts of a small one say little."""
_LETTERS_PER_HAN = 3


def features(evidence: Evidence) -> Features:
    """Each name with its value for every row of `evidence.phrases`. Those from the collection are 0 without one."""
    yield from _of_use(evidence)
    yield from _of_shape(evidence)
    yield from _of_neighbours(evidence)
    yield from _of_collection(evidence)
    yield from _of_words(evidence)


def _of_use(evidence: Evidence) -> Features:
    phrases, candidates = evidence.phrases, evidence.candidates
    starts = phrases.firsts.starts
    yield "count", np.log(evidence.counts)
    yield "inverse count", 1 / evidence.counts
    yield "whole", evidence.whole_counts > 0
    yield "whole count", np.log1p(evidence.whole_counts)
    yield "early", np.exp((evidence.corpus.bounds[phrases.owners] - starts).astype(np.float32) / 100)
    yield "in title", evidence.reading.title[starts]
    yield "whole in title", evidence.reading.title[starts] & candidates.whole[phrases.order[phrases.offsets]]
    yield "opening word of a phrase", (evidence.sizes == 1) * evidence.share(candidates.cut_right[phrases.order])
    yield "closing part of a phrase", evidence.share(candidates.cut_left[phrases.order])
    yield "semantic string", evidence.entropies > 0
    yield "entropy", np.minimum(evidence.entropies, 2)


def _of_shape(evidence: Evidence) -> Features:
    corpus, spans = evidence.corpus, evidence.phrases.firsts
    firsts, lasts, single = spans.starts, spans.ends - 1, spans.sizes == 1
    yield "words", np.log(evidence.word_counts)

    characters = (corpus.ends[lasts] - corpus.starts[firsts]).astype(np.float32)
    last_words = corpus.words[lasts]
    han = corpus.lexicon.grammars[last_words] == Grammar.CHINESE.value
    letters = np.log(np.where(han, characters * _LETTERS_PER_HAN, characters))
    yield "letters to 24", np.minimum(letters, np.float32(np.log(24)))
    yield "letters past 15", np.maximum(letters - np.float32(np.log(15)), 0)
    yield "Han", han
    yield "two characters", characters <= 2
    yield "acronym", single & np.fromiter(map(str.isupper, corpus.lexicon.spellings), bool)[last_words]

    opening, name = np.where(single, 0, corpus.tags[firsts]), corpus.tags[lasts] == Tag.PROPER_NOUN.value
    yield "name", name & single
    yield "ends in a name", name
    yield "verb at an end", (opening == Tag.VERB.value) | (corpus.tags[lasts] == Tag.VERB.value)
    yield "opens with a name", opening == Tag.PROPER_NOUN.value
    yield "opens with an adjective", opening == Tag.ADJECTIVE.value
    yield "opens with a verbal noun", opening == Tag.VERBAL_NOUN.value


def _of_neighbours(evidence: Evidence) -> Features:
    """Shares of its occurrences."""
    corpus, spans = evidence.corpus, evidence.phrases.occurrences
    gaps, tags = np.append(corpus.gaps, np.uint8(Gap.PARAGRAPH)), np.append(corpus.tags, np.uint8(0))
    ends = spans.ends
    gap_before, gap_after = gaps[spans.starts], gaps[ends]
    before = tags[spans.starts - 1] * (gap_before < Gap.PUNCTUATION.value)
    after = tags[ends] * (gap_after < Gap.PUNCTUATION.value)
    yield "after a noun", evidence.share((before == Tag.NOUN.value) | (before == Tag.PROPER_NOUN.value))
    yield "before a noun", evidence.share((after == Tag.NOUN.value) | (after == Tag.PROPER_NOUN.value))
    yield "after a function word", evidence.share((before == Tag.PREPOSITION.value) | (before == Tag.FUNCTION.value))
    yield "set off", evidence.share((gap_before == Gap.PUNCTUATION.value) & (gap_after >= Gap.PUNCTUATION.value))


def _of_collection(evidence: Evidence) -> Features:
    """How the other documents use it."""
    vocabulary, phrases = evidence.vocabulary, evidence.phrases
    others = np.maximum(evidence.in_collection(vocabulary.holders) - 1, 0)
    counts = np.maximum(evidence.in_collection(vocabulary.counts) - evidence.counts, others)
    own_titles = phrases.count(evidence.reading.title[phrases.occurrences.starts])
    titles = np.maximum(evidence.in_collection(vocabulary.title_counts) - own_titles, 0)
    whole = np.maximum(evidence.in_collection(vocabulary.whole_counts) - evidence.whole_counts, 0)
    common = _scaled(evidence, others)
    yield "common", common
    yield "common squared", common**2 / 5
    yield "common but used once", common / evidence.counts
    yield "very common", np.maximum(common - 4, 0)
    yield "repeated elsewhere", _repetition(counts, others)
    yield "in other titles", _scaled(evidence, titles)
    yield "whole elsewhere", np.log((2 * whole + 2) / (counts + 2))


def _of_words(evidence: Evidence) -> Features:
    """Means over its words. All but the graph rank are 0 for a single word, of which they would say nothing new."""
    vocabulary, nodes = evidence.vocabulary, evidence.nodes
    sizes = np.bincount(nodes.word_owners)[nodes.word_owners]
    yield "graph rank", evidence.summed(np.log(evidence.ranks.words * sizes + 0.05)) / evidence.sizes

    rows = vocabulary.rows(nodes.words.firsts.terms)[nodes.rows]
    own_counts = nodes.words.counts[nodes.rows].astype(np.float32)
    own_titles = nodes.words.count(evidence.reading.title[nodes.words.occurrences.starts])[nodes.rows]
    others = np.maximum(looked_up(vocabulary.holders, rows) - 1, 0)
    counts = np.maximum(looked_up(vocabulary.counts, rows) - own_counts, others)
    titles = np.maximum(looked_up(vocabulary.title_counts, rows) - own_titles, 0)
    per_word = (evidence.sizes > 1) / evidence.sizes
    common = _scaled(evidence, others)
    yield "words in title", evidence.summed(np.minimum(own_titles, 1)) * per_word
    yield "words common", evidence.summed(common) * per_word
    yield "words repeated elsewhere", evidence.summed(_repetition(counts, others)) * per_word
    whole = (3 * looked_up(vocabulary.whole_counts, rows) + 3) / (looked_up(vocabulary.counts, rows) + 3)
    yield "words whole elsewhere", evidence.summed(np.log(whole)) * per_word
    yield "words in other titles", evidence.summed(np.log((10 * titles + 5) / (others + 5))) * per_word

    firsts = evidence.phrases.firsts.starts
    first_tags = evidence.corpus.tags[firsts]
    modified = (evidence.sizes > 1) & (first_tags != Tag.NOUN.value) & (first_tags != Tag.PROPER_NOUN.value)
    first_nodes = nodes.of_tokens[firsts]
    yield "modifier common", modified * looked_up(common, first_nodes)
    yield "modifier count", modified * looked_up(np.log(own_counts), first_nodes)


def _scaled(evidence: Evidence, counts: Floats) -> Floats:
    scaled: Floats = np.log1p(counts * (_REFERENCE_DOCUMENTS / (evidence.vocabulary.documents + _DOUBT)))
    return scaled


def _repetition(counts: Floats, holders: Floats) -> Floats:
    """A term that a document repeats, once it has it at all, tends to be what that document is about."""
    repetition: Floats = np.log(np.minimum((counts + 3) / (holders + 3), 5))
    return repetition
