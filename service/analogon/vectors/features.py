"""The terms that documents are compared by: the default bag of words, the other kinds, and mixtures of those."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Mask
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.grouping import factorise, lookup_rows
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, Tag, term_of
from analogon.terms.composite_terms import TermCounts, count_terms, keep_frequent_words
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.bag import Bag
from analogon.vectors.lz78 import substring_bag
from analogon.vectors.recipe import RECIPE, Recipe

_OPENING_TOKENS = 100
WORDS, COMPOSITE_TERMS, SEMANTIC_STRINGS = "words", "composite-terms", "semantic-strings"
METADATA = "metadata."
MOST_KINDS = 10
LZ78_CHARACTERS = 10_000
"""Only the start of a longer text is used, because LZ78 makes a new term of every few characters."""

_PLAIN_COUNTS = Recipe(title_weight=1, opening_weight=1, name_weight=1)
_WEIGHT = re.compile(r"[=:] ?(-?[0-9]{0,9}\.?[0-9]{1,9})$")


def count_words(corpus: Corpus, vocabulary: Vocabulary, recipe: Recipe = RECIPE) -> list[Bag]:
    """Count the lemmas of each document's content words. Names, the title and the opening words count for more."""
    tokens = np.flatnonzero(vocabulary.content(corpus))
    owners = corpus.owners[tokens]
    places = (tokens - (corpus.bounds[:-1] + corpus.title_sizes)[owners]).astype(np.float32)
    fading = np.maximum(1 - places / _OPENING_TOKENS, 0)
    counts = np.where(places < 0, recipe.title_weight, 1 + (recipe.opening_weight - 1) * fading)
    counts[corpus.tags[tokens] == Tag.PROPER_NOUN] *= recipe.name_weight
    return count_occurrences(len(corpus), owners, corpus.lexicon.terms[corpus.words[tokens]], counts)


def count_occurrences(documents: int, owners: Ints, terms: Hashes, counts: Floats) -> list[Bag]:
    """Build one bag per document from three parallel arrays, which have an item for each occurrence of a term."""
    distinct, columns = factorise(terms)
    width = max(len(distinct), 1)
    cells, places = np.unique(owners.astype(np.int64) * width + columns, return_inverse=True)
    bounds = np.searchsorted(cells, np.arange(documents + 1) * width).tolist()
    cell_terms, sums = distinct[cells % width], np.bincount(places, counts).astype(np.float32)
    return [Bag(cell_terms[start:end], sums[start:end]) for start, end in pairwise(bounds)]


class Batch:
    """Documents that are analysed on demand, as not every kind of terms needs that."""

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary) -> None:
        self.documents, self.vocabulary = documents, vocabulary

    @cached_property
    def corpus(self) -> Corpus:
        return analyse(self.documents)

    @cached_property
    def phrases(self) -> list[TermCounts]:
        return count_terms(self.corpus, self.vocabulary)


def words(batch: Batch) -> list[TermCounts]:
    pairs = zip(count_words(batch.corpus, batch.vocabulary, _PLAIN_COUNTS), batch.phrases, strict=True)
    return [_as_single_words(bag, lookup_rows(nouns.terms[nouns.frequent], bag.terms) >= 0) for bag, nouns in pairs]


def composite_terms(batch: Batch) -> list[TermCounts]:
    return [_keep_terms(terms, terms.words > 1) for terms in batch.phrases]


def semantic_strings(batch: Batch) -> list[TermCounts]:
    return [_keep_terms(terms, terms.entropies > 0) for terms in batch.phrases]


def lz78(batch: Batch) -> list[TermCounts]:
    spectra = (substring_bag(document.full_text[:LZ78_CHARACTERS]) for document in batch.documents)
    return [
        _as_single_words(bag, keep_frequent_words(np.zeros(len(bag.terms), np.int32), bag.counts)) for bag in spectra
    ]


KINDS: dict[str, Callable[[Batch], list[TermCounts]]] = {
    WORDS: words,
    COMPOSITE_TERMS: composite_terms,
    SEMANTIC_STRINGS: semantic_strings,
    "lz78": lz78,
}


def count_values(values: Iterable[str]) -> TermCounts:
    """Make terms of one metadata field's values. They are split at `;`, which is how a table's cell holds several."""
    folded = {" ".join(item.casefold().split()) for value in values for item in value.split(";")} - {""}
    terms: Hashes = np.unique(np.fromiter(map(term_of, folded), np.uint64))
    return _as_single_words(Bag(terms, np.ones(len(terms), np.float32)), np.ones(len(terms), np.bool_))


def parse_mixture(text: str) -> dict[str, float]:
    """Parse into shares, ordered by name, a text like `words, composite-terms=0.5, metadata.authors=0.2`."""
    weights: dict[str, float] = {}
    for name, weight in map(_parse_weight, re.split("[,+]", text)):
        if name not in KINDS and not (name.startswith(METADATA) and name != METADATA):
            raise InvalidInputError(
                "There are no features %(name)s. Choose from %(choices)s and metadata.NAME, or mix them, as in "
                "words,composite-terms=0.5.",
                name=repr(name),
                choices=", ".join(KINDS),
            )
        if name in weights or weight <= 0 or len(weights) == MOST_KINDS:
            raise InvalidInputError(
                "Name up to %(limit)s kinds of features, each once and with a weight above 0.", limit=MOST_KINDS
            )
        weights[name] = weight
    total = sum(sorted(weights.values()))
    return {name: weights[name] / total for name in sorted(weights)}


def _parse_weight(item: str) -> tuple[str, float]:
    name, *weight = _WEIGHT.split(item.strip())
    return name.strip(), float(weight[0]) if weight else 1


def _as_single_words(bag: Bag, frequent: Mask) -> TermCounts:
    return TermCounts(bag.terms, bag.counts, np.ones_like(bag.counts), np.zeros_like(bag.counts), frequent)


def _keep_terms(terms: TermCounts, kept: Mask) -> TermCounts:
    return TermCounts(*(getattr(terms, column)[kept] for column in TermCounts.__slots__))
