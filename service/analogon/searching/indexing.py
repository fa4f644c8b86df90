"""From analysed documents to what search can match in them.

Scripts that put no spaces between words are indexed a character at a time, and a query's word is a phrase of its
characters. So a match never depends on how either side was segmented.
"""

from itertools import pairwise

import numpy as np

from analogon.arrays import Hashes, Ints, Longs, Mask, ranges
from analogon.languages.characters import CharacterTable, Kind, code_points, fold, kinds_of, simplified
from analogon.languages.corpus import Corpus, Gap, Grammar, Lexicon, term_of
from analogon.searching.query import Postings

BREAK = term_of("\n")
"""Stands between two characters that punctuation, a space or a line separates, so that no word is found across them."""
_INVISIBLE = term_of("")

_folded_terms = CharacterTable(lambda character: term_of(fold(character)), np.uint64)


def character_terms(text: str) -> tuple[Hashes, Mask]:
    """The term of each character of an unspaced script, and whether it is more than an invisible mark."""
    terms = _folded_terms(simplified(code_points(text)))
    return terms, terms != _INVISIBLE


def postings_of(corpus: Corpus) -> list[Postings]:
    main, main_tokens = _main_terms(corpus)
    further, further_tokens = _alternative_terms(corpus)
    text_starts = np.searchsorted(main_tokens, corpus.bounds[:-1] + corpus.title_sizes).tolist()
    main_bounds = pairwise(np.searchsorted(main_tokens, corpus.bounds).tolist())
    further_bounds = pairwise(np.searchsorted(further_tokens, corpus.bounds).tolist())
    return [
        Postings(
            terms=np.concatenate((main[0][start:end], further[0][first:last])),
            starts=np.concatenate((main[1][start:end], further[1][first:last])),
            ends=np.concatenate((main[2][start:end], further[2][first:last])),
            title_size=text_start - start,
            text_size=end - text_start,
        )
        for text_start, (start, end), (first, last) in zip(text_starts, main_bounds, further_bounds, strict=True)
    ]


def _main_terms(corpus: Corpus) -> tuple[tuple[Hashes, Ints, Ints], Longs]:
    """Terms, starts and ends in the order of the text, and the token that each comes from."""
    spellings = corpus.lexicon.spellings
    unspaced_words = kinds_of(code_points("".join([spelling[0] for spelling in spellings]))) >= Kind.HAN.value
    word_terms = _word_terms(corpus.lexicon)
    if not unspaced_words.any():
        return (word_terms[corpus.words], corpus.starts, corpus.ends), np.arange(len(corpus.words))
    unspaced = unspaced_words[corpus.words]
    broken = unspaced & np.roll(unspaced, 1) & (corpus.gaps != Gap.NONE.value)
    text_starts = corpus.bounds[:-1] + corpus.title_sizes
    broken[np.intersect1d(np.append(corpus.bounds, text_starts), np.flatnonzero(broken))] = False

    tokens, places = _expand(np.where(unspaced, corpus.ends - corpus.starts, 1) + broken)
    places -= broken[tokens]
    is_break, is_character = places < 0, unspaced[tokens] & (places >= 0)
    words = corpus.words[tokens]
    characters, visible = character_terms("".join(spellings))
    sizes = np.fromiter(map(len, spellings), np.int64, len(spellings))
    at = (np.cumsum(sizes) - sizes)[words] + np.maximum(places, 0)

    terms = np.where(is_character, characters[at], word_terms[words])
    terms[is_break] = BREAK
    starts = (corpus.starts[tokens] + np.maximum(places, 0)).astype(np.int32)
    ends = np.where(unspaced[tokens], starts + is_character, corpus.ends[tokens])
    kept = visible[at] | ~is_character
    return (terms[kept], starts[kept], ends[kept]), tokens[kept]


def _word_terms(lexicon: Lexicon) -> Hashes:
    """A plain language's word is indexed as spelt, with its stem as an alternative: a query may leave stems out."""
    stemmed = np.flatnonzero((lexicon.grammars == Grammar.PLAIN.value) & (lexicon.reading_counts > 0))
    terms = lexicon.terms.copy()
    terms[stemmed] = np.array([term_of(fold(lexicon.spellings[row])) for row in stemmed.tolist()], np.uint64)
    return terms


def _alternative_terms(corpus: Corpus) -> tuple[tuple[Hashes, Ints, Ints], Longs]:
    counts = corpus.lexicon.reading_counts.astype(np.int64)
    ambiguous = np.flatnonzero((counts > 0)[corpus.words])
    rows, places = _expand(counts[corpus.words[ambiguous]])
    tokens = ambiguous[rows]
    terms = corpus.lexicon.readings[(np.cumsum(counts) - counts)[corpus.words[tokens]] + places]
    return (terms, corpus.starts[tokens], corpus.ends[tokens]), tokens


def _expand(counts: Ints | Longs) -> tuple[Longs, Longs]:
    """Row `i` repeated `counts[i]` times, and beside it 0, 1, 2... within each row."""
    return np.repeat(np.arange(len(counts)), counts), ranges(np.zeros_like(counts), counts)
