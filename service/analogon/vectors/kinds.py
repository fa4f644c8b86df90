"""The kinds of terms that documents can be compared by, and weighted mixtures of them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from analogon.arrays import Hashes, Mask
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, term_of
from analogon.terms.composite_terms import kept_words
from analogon.terms.counting import TermCounts, count_terms
from analogon.terms.grouping import rows_in
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.bag import Bag, bags
from analogon.vectors.lz78 import substring_bag
from analogon.vectors.recipe import Recipe

WORDS, COMPOSITE_TERMS, SEMANTIC_STRINGS = "words", "composite-terms", "semantic-strings"
METADATA = "metadata."
MOST_KINDS = 10
LZ78_CHARACTERS = 10_000
"""Only the start of a longer text is used, because LZ78 makes a new term of every few characters."""

_PLAIN_COUNTS = Recipe(title_weight=1, opening_weight=1, name_weight=1)
_WEIGHT = re.compile(r"[=:] ?(-?[0-9]{0,9}\.?[0-9]{1,9})$")


class Batch:
    """Documents that are analysed on demand, as not every kind of terms needs that."""

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary, corpus: Corpus | None = None) -> None:
        self.documents, self.vocabulary, self._corpus = documents, vocabulary, corpus

    @cached_property
    def corpus(self) -> Corpus:
        return self._corpus or analyse(self.documents)

    @cached_property
    def phrases(self) -> list[TermCounts]:
        return count_terms(self.corpus, self.vocabulary)


def words(batch: Batch) -> list[TermCounts]:
    pairs = zip(bags(batch.corpus, batch.vocabulary, _PLAIN_COUNTS), batch.phrases, strict=True)
    return [_as_single_words(bag, rows_in(nouns.terms[nouns.frequent], bag.terms) >= 0) for bag, nouns in pairs]


def composite_terms(batch: Batch) -> list[TermCounts]:
    return [_keep_terms(counted, counted.words > 1) for counted in batch.phrases]


def semantic_strings(batch: Batch) -> list[TermCounts]:
    return [_keep_terms(counted, counted.entropies > 0) for counted in batch.phrases]


def lz78(batch: Batch) -> list[TermCounts]:
    spectra = (substring_bag(document.full_text[:LZ78_CHARACTERS]) for document in batch.documents)
    return [_as_single_words(bag, kept_words(np.zeros(len(bag.terms), np.int32), bag.counts)) for bag in spectra]


KINDS: dict[str, Callable[[Batch], list[TermCounts]]] = {
    WORDS: words,
    COMPOSITE_TERMS: composite_terms,
    SEMANTIC_STRINGS: semantic_strings,
    "lz78": lz78,
}


def of_values(values: Iterable[str]) -> TermCounts:
    """Make terms of one metadata field's values. They are split at `;`, which is how a table's cell holds several."""
    folded = {" ".join(item.casefold().split()) for value in values for item in value.split(";")} - {""}
    terms: Hashes = np.unique(np.fromiter(map(term_of, folded), np.uint64))
    return _as_single_words(Bag(terms, np.ones(len(terms), np.float32)), np.ones(len(terms), np.bool_))


def mixture_of(text: str) -> dict[str, float]:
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


def _keep_terms(counted: TermCounts, kept: Mask) -> TermCounts:
    return TermCounts(*(getattr(counted, column)[kept] for column in TermCounts.__slots__))
