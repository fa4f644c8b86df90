"""A document's highest-ranked sentences as one text."""

import re

from analogon.documents import Document
from analogon.terms.description import Description

_OPENING_MARKS = "\"'«“‘„([（《「¿¡$#"
_CLOSING = re.compile(r"[^\w\s«“（《「]{0,5}")


def summary_of(document: Document, description: Description) -> str:
    full_text = document.full_text
    return " ".join(word for start, end in description.summary for word in _sentence(full_text, start, end).split())


def _sentence(text: str, start: int, end: int) -> str:
    """The span, which runs from its first word to its last, with the punctuation at both ends."""
    before, closing = text[max(start - 2, 0) : start], _CLOSING.match(text, end)
    return before[len(before.rstrip(_OPENING_MARKS)) :] + text[start : closing.end() if closing else end]
