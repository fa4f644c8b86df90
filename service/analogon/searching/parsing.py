"""What a person typed, as a `Query`. No input is a syntax error.

A query is often too short to tell its language. So each word stands for its lemmas in its script's main language, for
its plain spelling, under which documents in other languages hold it, and for its stems in those languages.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, product

import numpy as np

from analogon.errors import InvalidInputError
from analogon.languages.characters import Kind
from analogon.languages.corpus import Gap, Tag, term_of
from analogon.languages.detection import detect
from analogon.languages.plain import STEMMED, analyse_word, query_stems
from analogon.languages.table import BY_SCRIPT
from analogon.languages.tokens import gaps_of, tokenise
from analogon.searching.indexing import BREAK, character_terms
from analogon.searching.query import Clause, Phrase, Query

MAX_CHARACTERS = 4000
MAX_PHRASES = 250
"""In a whole query, alternatives included. Elasticsearch takes 1,024 clauses, for these and the filters."""
MAX_PHRASE_TERMS = 100
_MAX_ALTERNATIVES = 16
_FEW_WORDS = 4
"""So many words are stemmed in every language of their script, which is slower; more, in the detected one."""

_NOTHING = Query(wanted=(((term_of(" "),),),))
_QUOTES = '"“”„‟«»「」『』＂《》'
# A minus excludes nothing in "-20 °C", in the option "-k", or where it makes a Uyghur ordinal ("8 -ئاي").
_MINUS = rf"(?<!\S)-(?!\d+\b|[a-zA-Z](?!\S)|(?<=\d\s-)[\u0600-\u06ff])(?=[^\W_]|[{_QUOTES}])"
_PIECE = re.compile(
    rf'(?P<minus>{_MINUS})?(?:["“”„‟«「『＂《](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]|(?P<bare>[^\s{_QUOTES}]+))'
)


@dataclass(frozen=True, slots=True)
class _Token:
    spelling: str
    script: int
    gap: int

    @property
    def unspaced(self) -> bool:
        return self.script >= Kind.HAN


_Clauses = dict[Clause, list[_Token]]
"""Distinct clauses, each with the words that it stands for."""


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
    exclusions = _clauses_within(MAX_PHRASES // 2, excluded)
    clauses = _clauses_within(MAX_PHRASES - sum(map(len, exclusions)), wanted or optional)
    stemmed = Query(_add_stems(clauses, text), _add_stems(exclusions, text))
    fits = sum(map(len, stemmed.wanted + stemmed.excluded)) <= MAX_PHRASES
    return stemmed if fits else Query(tuple(clauses), tuple(exclusions))


def parse_strictly(text: str) -> Query:
    """For a deletion, which must never match more than was typed: no word is left out, however common.

    Words with no space between them must stand together, except for Chinese words that carry meaning alone.
    Stems do not count towards the limit: leaving them out would delete documents that the query excludes.
    """
    sides: tuple[list[list[_Token]], list[list[_Token]]] = [], []
    for piece, tokens in _pieces(text[:MAX_CHARACTERS]):
        sides[bool(piece["minus"])].extend([tokens] if piece["minus"] or piece["quoted"] else _runs(tokens))
    wanted, excluded = ({_clause(group): group for group in groups} for groups in sides)
    sizes = [len(phrase) for clause in (*wanted, *excluded) for phrase in clause]
    if len(text) > MAX_CHARACTERS or len(sizes) > MAX_PHRASES or MAX_PHRASE_TERMS in sizes:
        raise InvalidInputError("The query is too long for all of its words to count. Shorten it.")
    return Query(_add_stems(wanted, text), _add_stems(excluded, text)) if sizes or not text.strip() else _NOTHING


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
    """Group the tokens of "foo-bar" and of "3.14", which are searched as phrases."""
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
    if token.script not in BY_SCRIPT:
        return False
    word = BY_SCRIPT[token.script].analyse_word(token.spelling)
    # A lone letter tells nothing of a subject, but matters in "vitamin C".
    return word.stop and (token.unspaced or len(token.spelling) > 1 or word.tag in (Tag.FUNCTION, Tag.PREPOSITION))


def _clauses_within(budget: int, groups: list[list[_Token]]) -> _Clauses:
    """The first distinct clauses that have no more than `budget` phrases between them."""
    clauses: _Clauses = {}
    for group in groups:
        if (clause := _clause(group)) not in clauses:
            budget -= len(clause)
            if budget < 0:
                break
            clauses[clause] = group
    return clauses


def _add_stems(clauses: _Clauses, text: str) -> tuple[Clause, ...]:
    """Let single words match their stems too. Words have the first claim on the budget, so this comes last."""
    words = {clause: group[0] for clause, group in clauses.items() if len(group) == 1 and group[0].script in STEMMED}
    detected = None
    if len(words) > _FEW_WORDS:
        tokens = tokenise([text[:MAX_CHARACTERS]])
        (detected,), _ = detect(tokens, np.array([0, len(tokens.starts)], np.int32))
    return tuple(clause + _stems(words[clause], detected) if clause in words else clause for clause in clauses)


def _stems(token: _Token, language: str | None) -> Clause:
    codes = [code for code in STEMMED[token.script].split() if language in (None, code)]
    return tuple((term_of(stem),) for stem in query_stems(token.spelling, codes))


def _clause(tokens: list[_Token]) -> Clause:
    choices = [_alternatives(token, alone=len(tokens) == 1) for token in tokens]
    ways = list(islice(_likeliest_first(choices), _MAX_ALTERNATIVES))
    for script in dict.fromkeys(token.script for token in tokens if token.script in BY_SCRIPT and not token.unspaced):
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
    if not (language := BY_SCRIPT.get(token.script)):
        return [_plain(token)]
    # A single word also matches a text's alternative lemmas. A phrase cannot, so it has to try what the text may hold.
    word = language.analyse_word(token.spelling)
    lemmas = language.variants(token.spelling) if language.variants and not alone else [word.lemma, *word.alternatives]
    return [(term_of(lemma),) for lemma in lemmas]


def _plain(token: _Token) -> Phrase:
    return (term_of(analyse_word(token.spelling).lemma),)


def _phrase(tokens: list[_Token], way: tuple[Phrase, ...], breaks: bool) -> Phrase:
    terms = list(way[0])
    for previous, token, own in zip(tokens, tokens[1:], way[1:], strict=False):
        if breaks and previous.unspaced and token.unspaced and token.gap != Gap.NONE:
            terms.append(BREAK)
        terms += own
    return tuple(terms[:MAX_PHRASE_TERMS])
