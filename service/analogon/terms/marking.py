"""Where given terms stand in a document, and how they are written there."""

from collections.abc import Sequence

import numpy as np

from analogon.languages.corpus import Corpus
from analogon.terms.grouping import heads, run_sizes
from analogon.terms.spans import Spans, find, punctuated, title_tokens
from analogon.terms.spelling import written_as_found


def occurrences(corpus: Corpus, terms: Sequence[int]) -> list[tuple[int, int, int]]:
    """The term, start and end in `full_text` of every occurrence in a corpus of one document.

    They come in reading order, the longest first of those that start together, and may overlap.
    """
    spans = _found(corpus, terms)
    starts, ends = corpus.starts[spans.starts], corpus.ends[spans.ends - 1]
    order = np.lexsort((-ends, starts))
    return list(zip(spans.terms[order].tolist(), starts[order].tolist(), ends[order].tolist(), strict=True))


def spellings_in(corpus: Corpus, terms: Sequence[int]) -> dict[int, str]:
    """How those of the terms that the corpus holds are written in it, for terms that a vocabulary cannot spell."""
    spans = _found(corpus, terms)
    spans = spans[np.argsort(spans.terms, kind="stable")]
    first = heads(spans.terms)
    texts = written_as_found(corpus, title_tokens(corpus), spans, run_sizes(first))
    return dict(zip(spans.terms[first].tolist(), texts, strict=True))


def _found(corpus: Corpus, terms: Sequence[int]) -> Spans:
    """Words with punctuation between them count only for a term, such as a protected one, that occurs no other way."""
    spans = find(corpus, np.sort(np.array(terms, np.uint64)))
    parted = punctuated(corpus, spans)
    return spans[~parted | ~np.isin(spans.terms, spans.terms[~parted])]
