"""A document as a bag of words."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from analogon.arrays import Floats, Hashes, Ints
from analogon.languages.corpus import Corpus, Tag
from analogon.terms.grouping import numbered
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.recipe import RECIPE, Recipe

_OPENING_TOKENS = 100


@dataclass(frozen=True, slots=True)
class DocumentEmbedding:
    """The encoder's vector for a whole document."""

    language: str
    vector: Floats


@dataclass(frozen=True, slots=True)
class Bag:
    """Distinct terms in rising order. The counts hold no collection statistics, so any model can weight them."""

    terms: Hashes
    counts: Floats
    meaning: DocumentEmbedding | None = None


def bags(corpus: Corpus, vocabulary: Vocabulary, recipe: Recipe = RECIPE) -> list[Bag]:
    """Count the lemmas of each document's content words. Names, the title and the opening words count for more."""
    tokens = np.flatnonzero(vocabulary.content(corpus))
    owners = corpus.owners[tokens]
    places = (tokens - (corpus.bounds[:-1] + corpus.title_sizes)[owners]).astype(np.float32)
    fading = np.maximum(1 - places / _OPENING_TOKENS, 0)
    counts = np.where(places < 0, recipe.title_weight, 1 + (recipe.opening_weight - 1) * fading)
    counts[corpus.tags[tokens] == Tag.PROPER_NOUN] *= recipe.name_weight
    return counted(len(corpus), owners, corpus.lexicon.terms[corpus.words[tokens]], counts)


def counted(documents: int, owners: Ints, terms: Hashes, counts: Floats) -> list[Bag]:
    """Build one bag per document from three parallel arrays, which have an item for each occurrence of a term."""
    distinct, columns = numbered(terms)
    width = max(len(distinct), 1)
    cells, places = np.unique(owners.astype(np.int64) * width + columns, return_inverse=True)
    bounds = np.searchsorted(cells, np.arange(documents + 1) * width).tolist()
    cell_terms, sums = distinct[cells % width], np.bincount(places, counts).astype(np.float32)
    return [Bag(cell_terms[start:end], sums[start:end]) for start, end in pairwise(bounds)]
