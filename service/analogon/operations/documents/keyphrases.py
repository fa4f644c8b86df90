"""The key phrases and the summary of a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.terms.describing import describe
from analogon.terms.description import Description
from analogon.terms.vocabulary import Vocabulary, build_vocabulary

FEWEST_DOCUMENTS = 20
"""A smaller collection says too little about which words are common."""
_OPENING_MARKS = "\"'«“‘„([（《「¿¡$#"
_CLOSING = re.compile(r"[^\w\s«“（《「]{0,5}")


@dataclass(frozen=True, slots=True)
class ScoredPhrase:
    text: str
    score: float
    count: int


@dataclass(frozen=True, slots=True)
class KeyPhrases:
    language: str
    keyphrases: list[ScoredPhrase]
    summary: str


def keyphrases(
    documents: Sequence[Document], vocabulary: Vocabulary | None = None, method: str = "auto", limit: int = 15
) -> KeyPhrases:
    """Treat the documents as one text. A collection's vocabulary, if given, tells rare terms from common ones."""
    if not documents:
        raise InvalidInputError("There is no text to find key phrases in.")
    whole = documents[0] if len(documents) == 1 else Document("", "\n\n".join(one.full_text for one in documents))
    corpus = analyse([whole])
    if vocabulary is None or vocabulary.documents < FEWEST_DOCUMENTS:
        vocabulary = build_vocabulary([])
    (description,) = describe(corpus, vocabulary, method, limit)
    phrases = [ScoredPhrase(phrase.text, phrase.score, phrase.count) for phrase in description.keyphrases]
    return KeyPhrases(corpus.languages[0], phrases, build_summary(whole, description))


def build_summary(document: Document, description: Description) -> str:
    full_text = document.full_text
    return " ".join(word for start, end in description.summary for word in _cut_sentence(full_text, start, end).split())


def _cut_sentence(text: str, start: int, end: int) -> str:
    """A span runs from its first word to its last, so add the punctuation at both ends."""
    before, closing = text[max(start - 2, 0) : start], _CLOSING.match(text, end)
    return before[len(before.rstrip(_OPENING_MARKS)) :] + text[start : closing.end() if closing else end]
