"""A document's text in parts of a readable size, with terms and a query's matches marked."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from analogon.documents import Document, Span
from analogon.errors import NotFoundError
from analogon.languages.analysis import analyse
from analogon.languages.tokens import cut_before
from analogon.searching.parsing import parse_query
from analogon.searching.snippets import highlights, snippet
from analogon.store.protocol import Entry
from analogon.terms.spelling import occurrences

PART_CHARACTERS = 20_000
_BREAK_REACH = 2000


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    phrase: str | None
    """The term that this text is a form of, or a part of one."""
    matched: bool


@dataclass(frozen=True, slots=True)
class Passage:
    pieces: list[Piece]
    """Joined, they are the part's text."""
    part: int
    parts: int
    page: int | None
    """The page on which the part begins, if the document has pages."""


def passage(entry: Entry, terms: Mapping[int, str], *, part: int | None = None, query: str = "") -> Passage:
    """Parts count from 1, and the default is the one with the query's best match. Only that part is analysed."""
    document, parsed = entry.document, parse_query(query)
    bounds = _find_bounds(document.text)
    if part is None:
        part = bisect_right(bounds, snippet(document, entry.postings, parsed).start, hi=len(bounds) - 1)
    if not 0 < part < len(bounds):
        raise NotFoundError("The document has no part %(part)s; its last is %(last)s.", part=part, last=len(bounds) - 1)
    start, end = bounds[part - 1], bounds[part]
    text, shift = document.text[start:end], document.text_start + start
    matches = [
        (max(first - shift, 0), min(last - shift, len(text)))
        for first, last in highlights(entry.postings, parsed)
        if last > shift and first < shift + len(text)
    ]
    pieces = _cut_pieces(text, _locate_terms(Document("", text, language=entry.profile.language), terms), matches)
    page = max(bisect_right(document.pages, start), 1) if document.pages else None
    return Passage(pieces, part, len(bounds) - 1, page)


def _find_bounds(text: str) -> list[int]:
    """Find where each part begins and the last one ends. Parts break between paragraphs where possible."""
    bounds = [0]
    while (limit := bounds[-1] + PART_CHARACTERS) < len(text) - _BREAK_REACH:
        bounds.append(cut_before(text, limit, _BREAK_REACH))
    return [*bounds, len(text)]


def _locate_terms(document: Document, terms: Mapping[int, str]) -> dict[Span, str]:
    """The spans are in order and never overlap. Of two that start together, the longer is taken."""
    marks, reached = {}, 0
    for term, start, end in occurrences(analyse([document]), list(terms)):
        if start >= reached:
            marks[start - document.text_start, end - document.text_start] = terms[term]
            reached = end
    return marks


def _cut_pieces(text: str, marks: dict[Span, str], matches: Sequence[Span]) -> list[Piece]:
    marked = list(marks)
    cuts = sorted({0, len(text), *(edge for span in (*marked, *matches) for edge in span)})
    pieces = []
    for start, end in pairwise(cuts):
        mark = _span_at(marked, start)
        pieces.append(Piece(text[start:end], marks[mark] if mark else None, _span_at(matches, start) is not None))
    return pieces


def _span_at(spans: Sequence[Span], place: int) -> Span | None:
    before = bisect_right(spans, place, key=lambda span: span[0])
    return spans[before - 1] if before and place < spans[before - 1][1] else None
