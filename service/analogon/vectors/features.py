"""Analysed documents as bags of terms."""

from itertools import pairwise

import numpy as np

from analogon.arrays import Floats, Hashes, Ints
from analogon.languages.corpus import Corpus, Tag
from analogon.terms.grouping import numbered
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.bag import Bag
from analogon.vectors.recipe import RECIPE, Recipe

_OPENING_TOKENS = 100


def bags(corpus: Corpus, vocabulary: Vocabulary, recipe: Recipe = RECIPE) -> list[Bag]:
    """The lemmas of each document's content words. Names, its title and its opening count for more."""
    tokens = np.flatnonzero(vocabulary.content(corpus))
    owners = corpus.owners[tokens]
    places = (tokens - (corpus.bounds[:-1] + corpus.title_sizes)[owners]).astype(np.float32)
    fading = np.maximum(1 - places / _OPENING_TOKENS, 0)
    counts = np.where(places < 0, recipe.title_weight, 1 + (recipe.opening_weight - 1) * fading)
    counts[corpus.tags[tokens] == Tag.PROPER_NOUN] *= recipe.name_weight
    return counted(len(corpus), owners, corpus.lexicon.terms[corpus.words[tokens]], counts)


def counted(documents: int, owners: Ints, terms: Hashes, counts: Floats) -> list[Bag]:
    """Each document's bag, given the document, the term and the count of each occurrence."""
    distinct, columns = numbered(terms)
    width = max(len(distinct), 1)
    cells, places = np.unique(owners.astype(np.int64) * width + columns, return_inverse=True)
    bounds = np.searchsorted(cells, np.arange(documents + 1) * width).tolist()
    cell_terms, sums = distinct[cells % width], np.bincount(places, counts).astype(np.float32)
    return [Bag(cell_terms[start:end], sums[start:end]) for start, end in pairwise(bounds)]
