"""Composite terms and single words, ranked by frequency and cut by Zipf's law.

V. B. Barakhnin, D. A. Tkachev. Кластеризация текстовых документов на основе составных ключевых термов (Clustering of
text documents based on composite key terms). 2010.

Departures:

- The paper's patterns are Russian pairs. `languages.patterns` chains them, and gives the other languages their own.
  As in its table, a Russian name with no common noun, such as "Анна Павловна", is not listed as a term.
- A term is shown in an agreed form, "русская армия", where the paper shows its lemmas.
- Both cuts are rebuilt from the paper's prose and its Table 1, and are not the authors' formulas. They keep everything
  in a short text and can keep a single term in a repetitive one, so there is a floor here, and callers set a cap.
- The cuts choose the terms to cluster on. A list of key phrases is as long as was asked for.
"""

import numpy as np

from analogon.arrays import Floats, Ints, Mask
from analogon.terms.grouping import top_rows

WORD_NUM = 15
"""The paper's `word_num`: about how many single words a text is to keep."""
FLOOR = 10


def kept_phrases(owners: Ints, counts: Floats) -> Mask:
    return _with_floor(owners, counts, _highest(owners, counts) < counts * WORD_NUM / 3)


def kept_words(owners: Ints, counts: Floats) -> Mask:
    return _with_floor(owners, counts, _highest(owners, counts) <= counts * WORD_NUM)


def _highest(owners: Ints, counts: Floats) -> Floats:
    highest = np.zeros(owners.max(initial=0) + 1, np.float32)
    np.maximum.at(highest, owners, counts)
    return highest[owners]


def _with_floor(owners: Ints, counts: Floats, kept: Mask) -> Mask:
    """All that is as frequent as the tenth most frequent stays."""
    best = top_rows(owners, counts, FLOOR)
    least = np.full(owners.max(initial=0) + 1, np.inf, np.float32)
    np.minimum.at(least, owners[best], counts[best])
    return kept | (counts >= least[owners])
