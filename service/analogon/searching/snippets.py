"""Where a query matches in a document, and the passage that shows it best."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.documents import Document, Span
from analogon.searching.query import Phrase, Postings, Query

WIDTH = 240
"""About how many characters a snippet has."""
_LEAD = 60
_SLACK = 20
_SENTENCE_END = re.compile(r"[.!?…؟]\s+|[。！？\n]\s*")
_SPACES = re.compile(r"[\s\x00-\x1f]+")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Snippet:
    html: str
    """Escaped, with matches in <mark>."""
    start: int
    """The offset in the document's `text` of the passage's first match, or 0."""
    page: int | None
    """The page of that match, from 1, in a document that has pages."""


def snippet(document: Document, postings: Postings, query: Query, otherwise: int = 0) -> Snippet:
    """The first passage of the text that matches most of the query; if none does, the one at the offset given."""
    text = document.text
    starts, ends, clauses = _matches(postings, query)
    in_text = starts >= document.text_start
    starts, ends = starts[in_text] - document.text_start, ends[in_text] - document.text_start
    anchor = int(starts[_best_window(starts, clauses[in_text])]) if len(starts) else otherwise
    begin, end = _passage(text, anchor)
    shown = slice(*np.searchsorted(starts, (begin, end)))
    spans = _merge_spans(starts[shown] - begin, ends[shown] - begin)
    end = max(end, begin + spans[-1][1]) if spans else end
    body = _SURROGATE.sub("\ufffd", _SPACES.sub(" ", marked(text[begin:end], spans))).strip()
    return Snippet(
        html=f"{'… ' if begin else ''}{body}{' …' if end < len(text) else ''}",
        start=anchor,
        page=max(bisect_right(document.pages, anchor), 1) if document.pages else None,
    )


def highlights(postings: Postings, query: Query) -> list[Span]:
    """Every match as a span of the document's `full_text`, in order and never overlapping."""
    starts, ends, _ = _matches(postings, query)
    return _merge_spans(starts, ends)


def marked(text: str, spans: Iterable[Span]) -> str:
    """The text as escaped HTML, with each of the ordered spans in <mark>."""
    pieces, done = [], 0
    for start, end in spans:
        pieces.append(f"{html.escape(text[done:start])}<mark>{html.escape(text[start:end])}</mark>")
        done = end
    return "".join(pieces) + html.escape(text[done:])


def _matches(postings: Postings, query: Query) -> tuple[Ints, Ints, Longs]:
    """The start, the end and the clause of each match, by rising start."""
    firsts, sizes, clauses = [np.zeros(0, np.int64)], [0], [0]
    # Most of a query's stems are in no document. Their low bits rule them out without a scan for each.
    present = np.zeros(1 << 16, np.bool_)
    present[postings.terms.astype(np.uint16)] = True
    for number, clause in enumerate(query.wanted):
        for phrase in clause:
            if present[phrase[0] & 0xFFFF]:
                firsts.append(_places(postings, phrase))
                sizes.append(len(phrase))
                clauses.append(number)
    counts = list(map(len, firsts))
    at = np.concatenate(firsts)
    starts, ends = postings.starts[at], postings.ends[at + np.repeat(sizes, counts) - 1]
    order = np.argsort(starts, kind="stable")
    return starts[order], ends[order], np.repeat(clauses, counts)[order]


def _places(postings: Postings, phrase: Phrase) -> Longs:
    at: Longs = (postings.terms == phrase[0]).nonzero()[0]
    if len(phrase) > 1:
        limits = np.where(at < postings.title_size, postings.title_size, postings.title_size + postings.text_size)
        at = at[at + len(phrase) <= limits]
        for step, term in enumerate(phrase[1:], 1):
            at = at[postings.terms[at + step] == term]
    return at


def _best_window(starts: Ints, clauses: Longs) -> int:
    """The match that opens the window with most of the query's clauses, rarer ones counting for more."""
    limits = starts + (WIDTH - _LEAD - _SLACK)
    scores = np.zeros(len(starts))
    for clause in np.flatnonzero(np.bincount(clauses)):
        own = starts[clauses == clause]
        scores += (own.searchsorted(limits) > own.searchsorted(starts)) * (1 + 1 / (1 + len(own)))
    return int(scores.argmax())


def _passage(text: str, anchor: int) -> Span:
    """About `WIDTH` characters around a place: from its sentence's start if that is near, and between words."""
    begin = max(anchor - _LEAD, 0)
    sentences = [found.end() for found in _SENTENCE_END.finditer(text, begin, anchor)]
    if sentences and begin:
        begin = sentences[-1]
    elif begin:
        begin = text.find(" ", begin, anchor) + 1 or begin
    end = begin + WIDTH
    if end >= len(text):
        return begin, len(text)
    space = text.rfind(" ", end - _SLACK, end)
    return begin, space if space >= 0 else end


def _merge_spans(starts: Ints, ends: Ints) -> list[Span]:
    if not len(starts):
        return []
    reach = np.maximum.accumulate(ends)
    apart = np.flatnonzero(starts[1:] > reach[:-1])
    return list(zip(starts[np.append(0, apart + 1)].tolist(), reach[np.append(apart, -1)].tolist(), strict=True))
