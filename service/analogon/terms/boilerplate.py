"""Footers, signatures and disclaimers: passages that recur across documents which are otherwise their own.

A passage is a whole sentence or any run of twelve words, with all numbers alike. The run finds a footer that is glued
to the text or has a name filled in, and is too long to be a term of the subject. Titles are never boilerplate.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Hashes, Longs, Mask, ranges
from analogon.languages.corpus import Corpus, Gap, Tag, joined
from analogon.terms.grouping import heads, mixed, numbered, positions_of
from analogon.terms.spans import title_tokens

_RUN = 12
_MIN_SENTENCE = 3
_MIN_OWN_WORDS = 2
_RARER = 3
"""A document witnesses a passage only if it also has a sentence that so many times fewer documents hold."""


@dataclass(frozen=True, slots=True)
class _Passages:
    sentence_starts: Longs
    sentence_sizes: Longs
    sentences: Hashes
    runs: Hashes
    """The run that starts at each token, or 0 where its document ends too soon."""

    def tokens_in(self, wanted: Hashes, title: Mask) -> tuple[Longs, Longs, Longs]:
        """The start and size of each wanted passage outside titles, and its row in `wanted`."""
        sentences, sentence_rows = positions_of(wanted, self.sentences)
        runs, run_rows = positions_of(wanted, self.runs)
        starts = np.concatenate([self.sentence_starts[sentences], runs])
        sizes = np.concatenate([self.sentence_sizes[sentences], np.full(len(runs), _RUN)])
        kept = (sizes >= _MIN_SENTENCE) & ~title[starts]
        return starts[kept], sizes[kept], np.concatenate([sentence_rows, run_rows])[kept]


def learn_boilerplate(corpora: Sequence[Corpus], counted: Sequence[Mask]) -> Hashes:
    """The sorted hashes of the passages; `counted` marks each corpus's documents that are not copies of others."""
    documents = sum(int(mask.sum()) for mask in counted)
    needed = int(min(max(4, documents / 10), max(10, documents**0.5 / 5)))
    if documents < needed:
        return np.empty(0, np.uint64)
    passages = [_passages(corpus) for corpus in corpora]
    frequent = _repeated([hashes for part in passages for hashes in (part.sentences, part.runs)], needed)
    sightings, own_sentences, own_holders = [], [], []
    offset = 0
    for corpus, mask, part in zip(corpora, counted, passages, strict=True):
        owners = corpus.owners
        starts, _, rows = part.tokens_in(frequent, title_tokens(corpus))
        sightings.append((rows << 32 | (owners[starts] + offset))[mask[owners[starts]]])
        worded = np.add.reduceat(_plain_words(corpus), part.sentence_starts, dtype=np.int32) >= _MIN_OWN_WORDS
        worded &= mask[owners[part.sentence_starts]]
        own_sentences.append(part.sentences[worded])
        own_holders.append(owners[part.sentence_starts[worded]] + offset)
        offset += len(corpus)

    pairs = np.sort(np.concatenate(sightings))
    pairs = pairs[heads(pairs)]
    rows, holders = pairs >> 32, pairs & 0xFFFFFFFF
    _, kinds = numbered(np.concatenate(own_sentences))
    rarest = np.full(offset, documents)
    np.minimum.at(rarest, np.concatenate(own_holders), np.bincount(kinds)[kinds])
    witnesses = np.bincount(rows)[rows] >= _RARER * rarest[holders]
    learnt: Hashes = frequent[np.bincount(rows[witnesses], minlength=len(frequent)) >= needed]
    return learnt


def boilerplate_tokens(corpus: Corpus, passages: Hashes) -> Longs:
    """The tokens that stand in any of the passages, with repeats."""
    if not len(passages):
        return np.empty(0, np.int64)
    starts, sizes, _ = _passages(corpus).tokens_in(passages, title_tokens(corpus))
    return ranges(starts, sizes)


def _plain_words(corpus: Corpus) -> Mask:
    plain: Mask = ~corpus.lexicon.stop[corpus.words] & (corpus.tags != Tag.NUMBER.value)
    return plain


def _passages(corpus: Corpus) -> _Passages:
    terms = corpus.terms
    terms[corpus.tags == Tag.NUMBER.value] = 1
    opens = corpus.gaps >= Gap.SENTENCE.value
    starts = np.flatnonzero(opens)
    sentences = np.add.reduceat(mixed(joined(np.where(opens, 0, np.roll(terms, 1)), terms)), starts)

    twos = joined(terms[:-1], terms[1:])
    fours = joined(twos[:-2], twos[2:])
    runs = joined(joined(fours[:-8], fours[4:-4]), fours[8:])
    cut_short = (corpus.bounds[1:, None] - np.arange(1, _RUN)).ravel()
    runs[cut_short[(cut_short >= 0) & (cut_short < len(runs))]] = 0
    return _Passages(starts, np.diff(starts, append=len(terms)), sentences, runs)


def _repeated(parts: Sequence[Hashes], times: int) -> Hashes:
    hashes = np.concatenate(parts)
    hashes.sort()
    hashes = hashes[times - 1 :][hashes[times - 1 :] == hashes[: max(len(hashes) - times + 1, 0)]]
    repeated: Hashes = hashes[heads(hashes) & (hashes != 0)]
    return repeated
