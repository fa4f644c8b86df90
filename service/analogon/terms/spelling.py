"""Which of a phrase's forms stands for it, and how it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import xxhash

from analogon.arrays import Codes, Hashes, Ints, Longs, Mask, ranges
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag, joined
from analogon.languages.display import display
from analogon.terms.grouping import heads, mixed, numbered
from analogon.terms.spans import Spans

_PLAIN_VOTES = 4
_VOTES_BY_ENDING = (81, 27, 9, 3, 1)


@dataclass(frozen=True, slots=True)
class Spellings:
    """One form for each term, as it stood in a text. Flat arrays, so that unpacking builds no strings."""

    offsets: Ints
    """Term `t` has the `words` and `gaps` from `offsets[t]` to `offsets[t + 1]`."""
    words: Ints
    gaps: Codes
    letter_offsets: Ints
    letters: Codes
    """The distinct words in UTF-8, end to end."""

    @classmethod
    def of(cls, corpora: Sequence[Corpus], starts: Longs, sizes: Codes) -> Self:
        """The forms at the given tokens, counted through all the corpora. A size of 0 keeps no form."""
        tokens = ranges(starts, sizes)
        lexicon_starts = np.cumsum([0, *(len(corpus.lexicon.spellings) for corpus in corpora)], dtype=np.int32)
        all_words = [corpus.words + start for corpus, start in zip(corpora, lexicon_starts, strict=False)]
        rows = np.concatenate([np.empty(0, np.int32), *all_words])[tokens]
        gaps = np.concatenate([np.empty(0, np.uint8), *(corpus.gaps for corpus in corpora)])[tokens]
        offsets = np.append(0, np.cumsum(sizes)).astype(np.int32)
        firsts = offsets[:-1][sizes > 0]
        gaps[firsts] = _opening(gaps[firsts])

        spellings = [spelling for corpus in corpora for spelling in corpus.lexicon.spellings]
        used = np.flatnonzero(np.bincount(rows, minlength=len(spellings)))
        distinct, kinds = numbered(spelling_hashes([spellings[row] for row in used.tolist()]))
        examples, renumbered = np.empty(len(distinct), np.int64), np.empty(len(spellings), np.int32)
        examples[kinds], renumbered[used] = used, kinds
        encoded = [spellings[row].encode() for row in examples.tolist()]
        letter_offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return cls(offsets, renumbered[rows], gaps, letter_offsets, np.frombuffer(b"".join(encoded), np.uint8))

    def without(self, lost: Mask) -> Self:
        """With no form for these terms, and none of the words that only they had."""
        sizes = np.diff(self.offsets) * ~lost
        places = ranges(self.offsets[:-1], sizes)
        used, words = np.unique(self.words[places], return_inverse=True)
        lengths = np.diff(self.letter_offsets)[used]
        offsets, letter_offsets = (np.append(0, np.cumsum(each)).astype(np.int32) for each in (sizes, lengths))
        letters = self.letters[ranges(self.letter_offsets[used], lengths)]
        return type(self)(offsets, words.astype(np.int32), self.gaps[places], letter_offsets, letters)

    def has(self, rows: Longs) -> Mask:
        has: Mask = self.offsets[rows + 1] > self.offsets[rows]
        return has

    def written(self, rows: Longs) -> list[str]:
        sizes = self.offsets[rows + 1] - self.offsets[rows]
        places = ranges(self.offsets[rows], sizes)
        letters, offsets = self.letters.data, self.letter_offsets.data
        distinct, words = np.unique(self.words[places], return_inverse=True)
        spellings = [str(letters[offsets[word] : offsets[word + 1]], "utf-8") for word in distinct.tolist()]
        return _written(spellings, words, self.gaps[places], sizes)


def spelling_hashes(spellings: Sequence[str]) -> Hashes:
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, spellings)), np.uint64, len(spellings))


def forms_of(corpus: Corpus, words: Hashes, spans: Spans) -> Hashes:
    """A hash of each span's exact words and gaps, given the lexicon's `spelling_hashes`."""
    forms = words[corpus.words[spans.starts]] ^ mixed(_opening(corpus.gaps[spans.starts]))
    longer = np.arange(len(spans))
    for offset in range(1, int(spans.sizes.max(initial=0))):
        longer = longer[spans.sizes[longer] > offset]
        tokens = spans.starts[longer] + offset
        forms[longer] = joined(forms[longer] + corpus.gaps[tokens], words[corpus.words[tokens]])
    return forms


def votes_of(corpus: Corpus, title: Mask, spans: Spans) -> Ints:
    """How much each occurrence counts toward the spelling of its term.

    A title or the start of a sentence says little of its capitals. And the endings of a Russian name or an Uyghur word
    cannot be undone for sure, so each letter of an ending costs two thirds of the votes.
    """
    lexicon = corpus.lexicon
    grammars = lexicon.grammars[corpus.words]
    names = (grammars == Grammar.RUSSIAN.value) & (corpus.tags == Tag.PROPER_NOUN.value)
    unsure = np.flatnonzero(names | (grammars == Grammar.UYGHUR.value))
    votes = np.full(len(grammars), _VOTES_BY_ENDING[0], np.int32)
    if len(unsure):
        words = np.flatnonzero(np.bincount(corpus.words[unsure]))
        endings = np.zeros(len(lexicon.lemmas), np.int32)
        endings[words] = [_ending_size(lexicon.spellings[word], lexicon.lemmas[word]) for word in words.tolist()]
        votes[unsure] = np.take(_VOTES_BY_ENDING, endings[corpus.words[unsure]], mode="clip")
    plain = np.where(title | (corpus.gaps >= Gap.SENTENCE.value), np.int32(1), np.int32(_PLAIN_VOTES))
    return votes[spans.ends - 1] * plain[spans.starts]


def winners(groups: Longs, forms: Hashes, votes: Ints) -> Longs:
    """For each group, numbered from 0 in rising order, a row of its form with the most votes; of ties, the highest."""
    starts = np.flatnonzero(heads(groups))
    _, kinds = numbered(joined(forms, groups.astype(np.uint64)))
    totals = np.bincount(kinds, votes).astype(np.uint64)[kinds]
    standing = totals << np.uint64(32) | forms >> np.uint64(32)
    leading = np.flatnonzero(standing == np.maximum.reduceat(standing, starts)[groups])
    return leading[heads(groups[leading])]


def written_as_found(corpus: Corpus, title: Mask, occurrences: Spans, sizes: Longs) -> list[str]:
    """Each run of `sizes` occurrences as its commonest form."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    forms = forms_of(corpus, spelling_hashes(corpus.lexicon.spellings), occurrences)
    chosen = occurrences[winners(groups, forms, votes_of(corpus, title, occurrences))]
    tokens = chosen.tokens
    gaps = corpus.gaps[tokens]
    gaps[np.cumsum(chosen.sizes, dtype=np.int64) - chosen.sizes] = _opening(corpus.gaps[chosen.starts])
    return _written(corpus.lexicon.spellings, corpus.words[tokens], gaps, chosen.sizes)


def _ending_size(spelling: str, lemma: str) -> int:
    """In letters; one more for a Russian ending that a nominative seldom has."""
    size = len(spelling) - len(lemma)
    return size + (size > 0 and spelling.endswith(("е", "у", "ю", "ы", "и")))


def _opening(gaps: Codes) -> Codes:
    """Before a phrase, all that matters of a gap is whether it opens a sentence."""
    return np.where(gaps >= Gap.SENTENCE.value, np.uint8(Gap.SENTENCE), np.uint8(Gap.SPACE))


def _written(spellings: list[str], words: Ints | Longs, gaps: Codes, sizes: Ints | Codes) -> list[str]:
    all_words, all_gaps = tuple(map(spellings.__getitem__, words.tolist())), tuple(gaps.tolist())
    bounds = pairwise([0, *np.cumsum(sizes).tolist()])
    return [display(all_words[start:end], all_gaps[start:end]) for start, end in bounds]
