"""Help with typing a query: phrases that complete it, and "did you mean"."""

import re
from dataclasses import dataclass

from analogon.collection.caches import Latest
from analogon.collection.library import Collection
from analogon.errors import InvalidInputError
from analogon.searching.parsing import parse_query
from analogon.store.protocol import Selection
from analogon.terms.suggesting import Completer, Corrector, completes

MAX_TYPED = 200
MAX_SUGGESTIONS = 50
MOST_CORRECTED_WORDS = 8
_WORD = re.compile(r"(?<![-\w])(?:(?<!\S)[,.;'\[\]`])?[^\W\d_]+(?:[,.;'\[\]`][a-z]+)*(?!\w)")
"""It skips excluded words. It takes in the punctuation keys that are letters on the Russian keyboard layout."""

_completers: Latest[Completer] = Latest()
_correctors: Latest[Corrector] = Latest()


@dataclass(frozen=True, slots=True)
class Suggestions:
    phrases: list[str]
    """The commonest first."""


def suggest(collection: Collection, typed: str, limit: int = 8) -> Suggestions:
    """Key phrases with the typed words, the last of them perhaps unfinished. New ones come with the next model."""
    if not 0 <= limit <= MAX_SUGGESTIONS:
        raise InvalidInputError("The limit must be from 0 to %(limit)s.", limit=MAX_SUGGESTIONS)
    state = collection.state()
    if state.model is None or len(typed) > MAX_TYPED:
        return Suggestions([])
    vocabulary, rows = collection.vocabulary(), collection.view().rows
    phrases = rows.model.phrases
    completer = _completers.get(
        collection, (state.vocabulary, state.model), lambda: Completer.of(vocabulary, phrases.terms, phrases.counts())
    )
    terms = completer.candidates(typed)
    texts = vocabulary.spell_all(terms[rows.phrase_counts(terms) > 0])
    return Suggestions(list(dict.fromkeys(text for text in texts if text and completes(text, typed)))[:limit])


def did_you_mean(collection: Collection, query: str) -> str | None:
    """Replace each word that no document has by a close one that some have. Return None if nothing changes."""
    if len(query) > MAX_TYPED or len(_WORD.findall(query)) > MOST_CORRECTED_WORDS:
        return None

    def is_found(word: str) -> bool:
        return collection.index.count(Selection(parse_query(word))) > 0

    def correct_word(found: re.Match[str]) -> str:
        if is_found(found[0]):
            return found[0]
        version = collection.state().vocabulary
        corrector = _correctors.get(collection, version, lambda: Corrector.of(collection.vocabulary()))
        return next(filter(is_found, corrector.candidates(found[0])), found[0])

    corrected = _WORD.sub(correct_word, query)
    return corrected if corrected != query else None
