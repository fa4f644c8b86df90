"""What a person typed, as a `Query`. No input is a syntax error.

A query is too short to tell its language, so each word stands both for its lemmas and for its plain spelling, under
which documents in languages with no analyser hold it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, product

import numpy as np

from analogon.errors import InvalidInputError
from analogon.languages import chinese, english, plain, russian, uyghur
from analogon.languages.characters import Kind
from analogon.languages.corpus import Gap, Tag, term_of
from analogon.languages.detection import UNDETERMINED
from analogon.languages.gaps import gaps_of
from analogon.languages.tokens import tokenise
from analogon.languages.words import Word
from analogon.searching.indexing import BREAK, character_terms
from analogon.searching.query import Clause, Phrase, Query

MAX_CHARACTERS = 4000
MAX_PHRASES = 250
"""In a whole query, alternatives included. Elasticsearch takes 1,024 clauses, and a phrase is tried in each field."""
MAX_PHRASE_TERMS = 100
_MAX_ALTERNATIVES = 16

_NOTHING = Query(wanted=(((term_of(" "),),),))
_QUOTES = '"“”„‟«»「」『』＂《》'
# A minus excludes nothing in "-20 °C", in the option "-k", or where it makes a Uyghur ordinal ("8 -ئاي").
_MINUS = rf"(?<!\S)-(?!\d+\b|[a-zA-Z](?!\S)|(?<=\d\s-)[\u0600-\u06ff])(?=[^\W_]|[{_QUOTES}])"
_PIECE = re.compile(
    rf'(?P<minus>{_MINUS})?(?:["“”„‟«「『＂《](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]|(?P<bare>[^\s{_QUOTES}]+))'
)
_ANALYSERS: dict[int, tuple[Callable[[str], Word], Callable[[str], list[str]]]] = {
    Kind.LATIN: (english.read, english.variants),
    Kind.CYRILLIC: (russian.read, russian.variants),
    Kind.ARABIC: (uyghur.read, uyghur.variants),
}


@dataclass(frozen=True, slots=True)
class _Token:
    spelling: str
    script: int
    gap: int

    @property
    def unspaced(self) -> bool:
        return self.script >= Kind.HAN


def parse_query(text: str) -> Query:
    """An empty query matches everything; one that has no word in it matches nothing."""
    if not text.strip():
        return Query()
    wanted: list[list[_Token]] = []
    optional: list[list[_Token]] = []
    excluded: list[list[_Token]] = []
    for piece, tokens in _pieces(text[:MAX_CHARACTERS]):
        if piece["minus"]:
            excluded.append(tokens)
        elif piece["quoted"]:
            wanted.append(tokens)
        else:
            for compound in _compounds(tokens):
                (optional if all(map(_is_stop, compound)) else wanted).append(compound)
    if not (wanted or optional or excluded):
        return _NOTHING
    exclusions = _within(MAX_PHRASES // 2, excluded)
    return Query(_within(MAX_PHRASES - sum(map(len, exclusions)), wanted or optional), exclusions)


def parse_strictly(text: str) -> Query:
    """For a deletion, which must never match more than was typed: no word is left out, however common.

    Words with no space between them must stand together, except for Chinese words that carry meaning alone.
    """
    sides: tuple[list[list[_Token]], list[list[_Token]]] = [], []
    for piece, tokens in _pieces(text[:MAX_CHARACTERS]):
        sides[bool(piece["minus"])].extend([tokens] if piece["minus"] or piece["quoted"] else _runs(tokens))
    wanted, excluded = (tuple(dict.fromkeys(map(_clause, groups))) for groups in sides)
    sizes = [len(phrase) for clause in (*wanted, *excluded) for phrase in clause]
    if len(text) > MAX_CHARACTERS or len(sizes) > MAX_PHRASES or MAX_PHRASE_TERMS in sizes:
        raise InvalidInputError("The query is too long for all of its words to count. Shorten it.")
    return Query(wanted, excluded) if sizes or not text.strip() else _NOTHING


def plain_words(text: str) -> str:
    """The query without what it excludes; nothing if it has a quotation."""
    wanted = [piece for piece, _ in _pieces(text[:MAX_CHARACTERS]) if not piece["minus"]]
    return "" if any(piece["quoted"] for piece in wanted) else " ".join(piece[0] for piece in wanted)


def _pieces(text: str) -> Iterator[tuple[re.Match[str], list[_Token]]]:
    """Each quotation or run of characters up to a space, with its words."""
    cut = tokenise([text])
    spellings = [cut.spellings[word] for word in cut.words.tolist()]
    tokens = list(map(_Token, spellings, cut.scripts.tolist(), gaps_of(cut).tolist()))
    for piece in _PIECE.finditer(text):
        first, last = np.searchsorted(cut.starts - cut.text_starts[0], piece.span())
        if first < last:
            yield piece, tokens[first:last]


def _compounds(tokens: list[_Token]) -> list[list[_Token]]:
    """Group the parts of "foo-bar" and of "3.14", which are searched as phrases."""
    groups = [[tokens[0]]]
    for token in tokens[1:]:
        previous = groups[-1][-1]
        touching = token.gap == Gap.NONE and token.script == previous.script and not token.unspaced
        if token.gap == Gap.HYPHEN or touching or token.script == previous.script == Kind.DIGIT:
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def _runs(tokens: list[_Token]) -> list[list[_Token]]:
    """Cut after each unspaced word that can stand alone. A stop word or a single character, such as 不, cannot."""
    runs = [[tokens[0]]]
    for previous, token in pairwise(tokens):
        if previous.unspaced and len(previous.spelling) > 1 and not _is_stop(previous):
            runs.append([])
        runs[-1].append(token)
    return runs


def _is_stop(token: _Token) -> bool:
    if token.script == Kind.HAN:
        return chinese.read(token.spelling).stop
    if token.script not in _ANALYSERS:
        return False
    word = _ANALYSERS[token.script][0](token.spelling)
    # A lone letter tells nothing of a subject, but matters in "vitamin C".
    return word.stop and (len(token.spelling) > 1 or word.tag in (Tag.FUNCTION, Tag.PREPOSITION))


def _within(budget: int, groups: list[list[_Token]]) -> tuple[Clause, ...]:
    """The first distinct clauses that have no more than `budget` phrases between them."""
    clauses: list[Clause] = []
    for clause in map(_clause, groups):
        if clause not in clauses:
            budget -= len(clause)
            if budget < 0:
                break
            clauses.append(clause)
    return tuple(clauses)


def _clause(tokens: list[_Token]) -> Clause:
    choices = [_alternatives(token, alone=len(tokens) == 1) for token in tokens]
    ways = list(islice(_likeliest_first(choices), _MAX_ALTERNATIVES))
    for script in dict.fromkeys(token.script for token in tokens if token.script in _ANALYSERS):
        pairs = zip(tokens, ways[0], strict=True)
        ways.append(tuple(_plain(token) if token.script == script else terms for token, terms in pairs))
    phrases = [_phrase(tokens, way, breaks) for way in ways for breaks in (True, False)]
    return tuple(dict.fromkeys(phrases))


def _likeliest_first(choices: list[list[Phrase]]) -> Iterator[tuple[Phrase, ...]]:
    """Every way to take one choice for each word, by how many words depart from their first."""
    ambiguous = [place for place, options in enumerate(choices) if len(options) > 1]
    for departures in range(len(ambiguous) + 1):
        for places in combinations(ambiguous, departures):
            yield from product(*(own[1:] if place in places else own[:1] for place, own in enumerate(choices)))


def _alternatives(token: _Token, alone: bool) -> list[Phrase]:
    if token.unspaced:
        terms, visible = character_terms(token.spelling)
        return [tuple(terms[visible].tolist())]
    if token.script not in _ANALYSERS:
        return [_plain(token)]
    read, variants = _ANALYSERS[token.script]
    # A single word also matches a text's further readings. A phrase cannot, so it has to try what the text may hold.
    word = read(token.spelling)
    return [(term_of(lemma),) for lemma in ([word.lemma, *word.readings] if alone else variants(token.spelling))]


def _plain(token: _Token) -> Phrase:
    return (term_of(plain.read(token.spelling, UNDETERMINED).lemma),)


def _phrase(tokens: list[_Token], way: tuple[Phrase, ...], breaks: bool) -> Phrase:
    terms = list(way[0])
    for previous, token, own in zip(tokens, tokens[1:], way[1:], strict=False):
        if breaks and previous.unspaced and token.unspaced and token.gap != Gap.NONE:
            terms.append(BREAK)
        terms += own
    return tuple(terms[:MAX_PHRASE_TERMS])
