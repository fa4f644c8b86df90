"""Choosing the passages of a document to embed."""

from math import ceil, isqrt

import numpy as np

from analogon.documents import Span
from analogon.languages.tokens import cut_before

ALL_UP_TO = 4
MOST_PASSAGES = 64


def passages_of(text: str, width: int) -> list[Span]:
    """Return spans of about `width` characters or fewer, from the start of the text to its end.

    Encoding is about a thousand times slower than the rest of an import. So of a long text's `n` passages, only about
    `sqrt(n)` are taken, evenly spread.
    """
    if not text.strip():
        return []
    count = ceil(len(text) / width)
    step = len(text) / count

    def bound(number: int) -> int:
        return cut_before(text, round(number * step), int(step / 3)) if 0 < number < count else round(number * step)

    taken = min(count, max(ALL_UP_TO, isqrt(count)), MOST_PASSAGES)
    spans = ((bound(number), bound(number + 1)) for number in np.linspace(0, count - 1, taken).round().astype(int))
    return [(start, end) for start, end in spans if text[start:end].strip()]
