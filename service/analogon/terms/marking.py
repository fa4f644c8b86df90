"""Where given terms stand in a document."""

from collections.abc import Sequence

import numpy as np

from analogon.languages.corpus import Corpus
from analogon.terms.spans import find


def occurrences(corpus: Corpus, terms: Sequence[int]) -> list[tuple[int, int, int]]:
    """The term, start and end in `full_text` of every occurrence in a corpus of one document.

    They come in reading order, the longest first of those that start together, and may overlap.
    """
    spans = find(corpus, np.sort(np.array(terms, np.uint64)))
    starts, ends = corpus.starts[spans.starts], corpus.ends[spans.ends - 1]
    order = np.lexsort((-ends, starts))
    return list(zip(spans.terms[order].tolist(), starts[order].tolist(), ends[order].tolist(), strict=True))
