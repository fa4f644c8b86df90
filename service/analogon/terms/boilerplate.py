"""Footers, signatures and disclaimers: passages that recur in otherwise different documents.

A passage is a whole sentence or any run of twelve words, with all numbers treated as equal. Runs catch a footer that is
glued to the text or has a name filled in, and are too long to be a topical term. Titles are never boilerplate.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Hashes, Longs, Mask, ranges
from analogon.grouping import factorise, find_members, mark_run_starts, mix_bits
from analogon.languages.corpus import Corpus, Gap, Tag, joined
from analogon.terms.spans import title_tokens

_RUN_WORDS = 12
_MIN_SENTENCE = 3
_MIN_CONTENT_WORDS = 2
_MIN_FREQUENCY_RATIO = 3
"""A document counts toward a passage only if it also has a sentence this many times rarer, that is, text of its own."""


@dataclass(frozen=True, slots=True)
class _Passages:
    sentence_starts: Longs
    sentence_sizes: Longs
    sentences: Hashes
    runs: Hashes
    """The hash of the run that starts at each token, or 0 if the document ends too soon."""

    def locate(self, wanted: Hashes, title: Mask) -> tuple[Longs, Longs, Longs]:
        """The start and size of each wanted passage outside titles, and its row in `wanted`."""
        sentences, sentence_rows = find_members(wanted, self.sentences)
        runs, run_rows = find_members(wanted, self.runs)
        starts = np.concatenate([self.sentence_starts[sentences], runs])
        sizes = np.concatenate([self.sentence_sizes[sentences], np.full(len(runs), _RUN_WORDS)])
        kept = (sizes >= _MIN_SENTENCE) & ~title[starts]
        return starts[kept], sizes[kept], np.concatenate([sentence_rows, run_rows])[kept]


def learn_boilerplate(corpora: Sequence[Corpus], counted: Sequence[Mask]) -> Hashes:
    """Return the sorted hashes of the boilerplate. `counted` marks one document of each group of duplicates."""
    documents = sum(int(mask.sum()) for mask in counted)
    needed = int(min(max(4, documents / 10), max(10, documents**0.5 / 5)))
    if documents < needed:
        return np.empty(0, np.uint64)
    passages = [_hash_passages(corpus) for corpus in corpora]
    frequent = _frequent_hashes([hashes for batch in passages for hashes in (batch.sentences, batch.runs)], needed)
    sightings, own_sentences, sentence_owners = [], [], []
    offset = 0
    for corpus, mask, batch in zip(corpora, counted, passages, strict=True):
        owners = corpus.owners
        starts, _, rows = batch.locate(frequent, title_tokens(corpus))
        sightings.append((rows << 32 | (owners[starts] + offset))[mask[owners[starts]]])
        is_content = ~corpus.lexicon.stop[corpus.words] & (corpus.tags != Tag.NUMBER.value)
        has_content = np.add.reduceat(is_content, batch.sentence_starts, dtype=np.int32) >= _MIN_CONTENT_WORDS
        has_content &= mask[owners[batch.sentence_starts]]
        own_sentences.append(batch.sentences[has_content])
        sentence_owners.append(owners[batch.sentence_starts[has_content]] + offset)
        offset += len(corpus)

    pairs = np.sort(np.concatenate(sightings))
    pairs = pairs[mark_run_starts(pairs)]
    rows, pair_owners = pairs >> 32, pairs & 0xFFFFFFFF
    _, inverse = factorise(np.concatenate(own_sentences))
    rarest = np.full(offset, documents)
    np.minimum.at(rarest, np.concatenate(sentence_owners), np.bincount(inverse)[inverse])
    is_evidence = np.bincount(rows)[rows] >= _MIN_FREQUENCY_RATIO * rarest[pair_owners]
    return frequent[np.bincount(rows[is_evidence], minlength=len(frequent)) >= needed]


def boilerplate_tokens(corpus: Corpus, passages: Hashes) -> Longs:
    """The indices of the tokens inside any of the passages. An index may repeat."""
    if not len(passages):
        return np.empty(0, np.int64)
    starts, sizes, _ = _hash_passages(corpus).locate(passages, title_tokens(corpus))
    return ranges(starts, sizes)


def _hash_passages(corpus: Corpus) -> _Passages:
    terms = corpus.terms
    terms[corpus.tags == Tag.NUMBER.value] = 1
    opens = corpus.gaps >= Gap.SENTENCE.value
    starts = np.flatnonzero(opens)
    sentences = np.add.reduceat(mix_bits(joined(np.where(opens, 0, np.roll(terms, 1)), terms)), starts)

    twos = joined(terms[:-1], terms[1:])
    fours = joined(twos[:-2], twos[2:])
    runs = joined(joined(fours[:-8], fours[4:-4]), fours[8:])
    cut_short = (corpus.bounds[1:, None] - np.arange(1, _RUN_WORDS)).ravel()
    runs[cut_short[(cut_short >= 0) & (cut_short < len(runs))]] = 0
    return _Passages(starts, np.diff(starts, append=len(terms)), sentences, runs)


def _frequent_hashes(hash_arrays: Sequence[Hashes], times: int) -> Hashes:
    hashes = np.concatenate(hash_arrays)
    hashes.sort()
    hashes = hashes[times - 1 :][hashes[times - 1 :] == hashes[: max(len(hashes) - times + 1, 0)]]
    repeated: Hashes = hashes[mark_run_starts(hashes) & (hashes != 0)]
    return repeated
