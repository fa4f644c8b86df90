"""A document's highest-ranked sentences as one text."""

from analogon.documents import Document
from analogon.terms.description import Description


def summary_of(document: Document, description: Description) -> str:
    full_text = document.full_text
    return " ".join(word for start, end in description.summary for word in full_text[start:end].split())
