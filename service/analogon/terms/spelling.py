"""Surface forms of terms: where they occur in a text, and which one is chosen for display."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import xxhash

from analogon.arrays import Codes, Hashes, Ints, Longs, Mask, ranges
from analogon.grouping import factorise, mark_run_starts, mix_bits, run_sizes
from analogon.languages.corpus import Corpus, Gap, Grammar, Tag, joined
from analogon.languages.phrases import display
from analogon.terms.spans import Spans, find, mark_punctuated, title_tokens

_PLAIN_VOTES = 4
_VOTES_BY_ENDING = (81, 27, 9, 3, 1)


@dataclass(frozen=True, slots=True)
class Spellings:
    """One surface form for each term. The arrays are flat so that unpacking builds no strings."""

    offsets: Ints
    """Term `t` has the `words` and `gaps` from `offsets[t]` to `offsets[t + 1]`."""
    words: Ints
    gaps: Codes
    letter_offsets: Ints
    letters: Codes
    """The distinct words in UTF-8, end to end."""

    @classmethod
    def of(cls, corpora: Sequence[Corpus], starts: Longs, sizes: Codes) -> Self:
        """Store the forms at these spans. Tokens are numbered across all the corpora. A size of 0 stores no form."""
        tokens = ranges(starts, sizes)
        lexicon_starts = np.cumsum([0, *(len(corpus.lexicon.spellings) for corpus in corpora)], dtype=np.int32)
        all_words = [corpus.words + start for corpus, start in zip(corpora, lexicon_starts, strict=False)]
        rows = np.concatenate([np.empty(0, np.int32), *all_words])[tokens]
        gaps = np.concatenate([np.empty(0, np.uint8), *(corpus.gaps for corpus in corpora)])[tokens]
        offsets = np.append(0, np.cumsum(sizes)).astype(np.int32)
        firsts = offsets[:-1][sizes > 0]
        gaps[firsts] = _simplify_first_gaps(gaps[firsts])

        spellings = [spelling for corpus in corpora for spelling in corpus.lexicon.spellings]
        used = np.flatnonzero(np.bincount(rows, minlength=len(spellings)))
        distinct, inverse = factorise(spelling_hashes([spellings[row] for row in used.tolist()]))
        examples, renumbered = np.empty(len(distinct), np.int64), np.empty(len(spellings), np.int32)
        examples[inverse], renumbered[used] = used, inverse
        encoded = [spellings[row].encode() for row in examples.tolist()]
        letter_offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        return cls(offsets, renumbered[rows], gaps, letter_offsets, np.frombuffer(b"".join(encoded), np.uint8))

    def without(self, dropped: Mask) -> Self:
        """A copy without the forms of these terms, and without the words that only they used."""
        sizes = np.diff(self.offsets) * ~dropped
        places = ranges(self.offsets[:-1], sizes)
        used, words = np.unique(self.words[places], return_inverse=True)
        lengths = np.diff(self.letter_offsets)[used]
        offsets, letter_offsets = (np.append(0, np.cumsum(each)).astype(np.int32) for each in (sizes, lengths))
        letters = self.letters[ranges(self.letter_offsets[used], lengths)]
        return type(self)(offsets, words.astype(np.int32), self.gaps[places], letter_offsets, letters)

    def has(self, rows: Longs) -> Mask:
        return self.offsets[rows + 1] > self.offsets[rows]

    def spell(self, rows: Longs) -> list[str]:
        sizes = self.offsets[rows + 1] - self.offsets[rows]
        places = ranges(self.offsets[rows], sizes)
        letters, offsets = self.letters.data, self.letter_offsets.data
        distinct, words = np.unique(self.words[places], return_inverse=True)
        spellings = [str(letters[offsets[word] : offsets[word + 1]], "utf-8") for word in distinct.tolist()]
        return _display_forms(spellings, words, self.gaps[places], sizes)


def spelling_hashes(spellings: Sequence[str]) -> Hashes:
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, spellings)), np.uint64, len(spellings))


def hash_forms(corpus: Corpus, words: Hashes, spans: Spans) -> Hashes:
    """A hash of each span's exact words and gaps, given the lexicon's `spelling_hashes`."""
    forms = words[corpus.words[spans.starts]] ^ mix_bits(_simplify_first_gaps(corpus.gaps[spans.starts]))
    longer = np.arange(len(spans))
    for offset in range(1, int(spans.sizes.max(initial=0))):
        longer = longer[spans.sizes[longer] > offset]
        tokens = spans.starts[longer] + offset
        forms[longer] = joined(forms[longer] + corpus.gaps[tokens], words[corpus.words[tokens]])
    return forms


def weigh_votes(corpus: Corpus, title: Mask, spans: Spans) -> Ints:
    """The weight of each occurrence in the vote on its term's spelling.

    Capitals in a title or at the start of a sentence are unreliable, so those count less. The endings of a Russian name
    or an Uyghur word cannot be removed safely, so each letter of an ending costs two thirds of the votes.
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


def elect_forms(groups: Longs, forms: Hashes, votes: Ints) -> Longs:
    """For each group, a row of the form with the most votes; ties go to the higher hash. Groups are sorted, from 0."""
    starts = np.flatnonzero(mark_run_starts(groups))
    _, inverse = factorise(joined(forms, groups.astype(np.uint64)))
    totals = np.bincount(inverse, votes).astype(np.uint64)[inverse]
    sort_keys = totals << np.uint64(32) | forms >> np.uint64(32)
    leading = np.flatnonzero(sort_keys == np.maximum.reduceat(sort_keys, starts)[groups])
    return leading[mark_run_starts(groups[leading])]


def spell_as_found(corpus: Corpus, title: Mask, occurrences: Spans, sizes: Longs) -> list[str]:
    """Spell each term by its commonest form. `occurrences` are grouped by term, and `sizes` counts each group."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    forms = hash_forms(corpus, spelling_hashes(corpus.lexicon.spellings), occurrences)
    chosen = occurrences[elect_forms(groups, forms, weigh_votes(corpus, title, occurrences))]
    tokens = chosen.tokens
    gaps = corpus.gaps[tokens]
    gaps[np.cumsum(chosen.sizes, dtype=np.int64) - chosen.sizes] = _simplify_first_gaps(corpus.gaps[chosen.starts])
    return _display_forms(corpus.lexicon.spellings, corpus.words[tokens], gaps, chosen.sizes)


def _ending_size(spelling: str, lemma: str) -> int:
    """The ending's length in letters, plus one for a Russian ending that is rare in the nominative."""
    size = len(spelling) - len(lemma)
    return size + (size > 0 and spelling.endswith(("е", "у", "ю", "ы", "и")))


def _simplify_first_gaps(gaps: Codes) -> Codes:
    """Of the gap before a phrase, keep only whether it opens a sentence."""
    return np.where(gaps >= Gap.SENTENCE.value, np.uint8(Gap.SENTENCE), np.uint8(Gap.SPACE))


def _display_forms(spellings: list[str], words: Ints | Longs, gaps: Codes, sizes: Ints | Codes) -> list[str]:
    all_words, all_gaps = tuple(map(spellings.__getitem__, words.tolist())), tuple(gaps.tolist())
    bounds = pairwise([0, *np.cumsum(sizes).tolist()])
    return [display(all_words[start:end], all_gaps[start:end]) for start, end in bounds]


def occurrences(corpus: Corpus, terms: Sequence[int]) -> list[tuple[int, int, int]]:
    """The term, start and end in `full_text` of every occurrence in a corpus of one document.

    They may overlap. They come in text order, and of those that start together the longest is first.
    """
    spans = _find_terms(corpus, terms)
    starts, ends = corpus.starts[spans.starts], corpus.ends[spans.ends - 1]
    order = np.lexsort((-ends, starts))
    return list(zip(spans.terms[order].tolist(), starts[order].tolist(), ends[order].tolist(), strict=True))


def find_spellings(corpus: Corpus, terms: Sequence[int]) -> dict[int, str]:
    """How the corpus spells those of the terms that it contains. This serves terms that the vocabulary cannot spell."""
    spans = _find_terms(corpus, terms)
    spans = spans[np.argsort(spans.terms, kind="stable")]
    first = mark_run_starts(spans.terms)
    texts = spell_as_found(corpus, title_tokens(corpus), spans, run_sizes(first))
    return dict(zip(spans.terms[first].tolist(), texts, strict=True))


def _find_terms(corpus: Corpus, terms: Sequence[int]) -> Spans:
    """Accept a match with punctuation inside only if the term has no other, as a protected phrase may not."""
    spans = find(corpus, np.sort(np.array(terms, np.uint64)))
    is_split = mark_punctuated(corpus, spans)
    return spans[~is_split | ~np.isin(spans.terms, spans.terms[~is_split])]
