"""Analysed documents as bags of terms."""

from itertools import pairwise

import numpy as np

from analogon.languages.corpus import Corpus
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.bag import Bag

TITLE_WEIGHT = 2


def bags(corpus: Corpus, vocabulary: Vocabulary) -> list[Bag]:
    """The lemmas of each document's content words, those of its title counted more."""
    terms, term_of_word = np.unique(corpus.lexicon.terms, return_inverse=True)
    tokens = np.flatnonzero(vocabulary.content(corpus))
    owners = corpus.owners[tokens].astype(np.int64)
    cells = owners * len(terms) + term_of_word[corpus.words[tokens]]
    in_title = tokens < (corpus.bounds[:-1] + corpus.title_sizes)[owners]
    cells, counts = np.unique(np.concatenate([cells, *[cells[in_title]] * (TITLE_WEIGHT - 1)]), return_counts=True)
    bounds = np.searchsorted(cells, np.arange(len(corpus) + 1) * len(terms)).tolist()
    cell_terms, cell_counts = terms[cells % max(len(terms), 1)], counts.astype(np.float32)
    return [Bag(cell_terms[start:end], cell_counts[start:end]) for start, end in pairwise(bounds)]
