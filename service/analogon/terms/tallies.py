"""How often each term occurs in a collection: counted batch by batch, then added up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from analogon.arrays import Codes, Hashes, Ints, Longs, Mask
from analogon.languages.corpus import joined
from analogon.terms.candidates import Candidates
from analogon.terms.grouping import heads, rows_in, run_numbers, stably_sorted
from analogon.terms.reading import Reading
from analogon.terms.spans import Spans
from analogon.terms.spelling import forms_of, votes_of, winners

DOCUMENTS, OCCURRENCES, IN_TITLES, WHOLE, _VOTES = range(5)
"""The columns of `Tally.sums`."""

_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True, slots=True)
class Tally:
    """One row for each form of a term, by rising term."""

    terms: Hashes
    forms: Hashes
    starts: Longs
    """An occurrence of the form, counted through all the batches."""
    sizes: Codes
    sums: Ints

    @classmethod
    def of(cls, reading: Reading, candidates: Candidates, spellings: Hashes, counted: Mask, first_token: int) -> Self:
        """Every word that counts and every candidate, in the `counted` documents."""
        included, single = counted[reading.owners], candidates.spans.sizes == 1
        words, phrases = np.flatnonzero(reading.content & included), ~single & included[candidates.spans.starts]
        spans = Spans.concatenated([Spans.of_words(words, reading.terms), candidates.spans[phrases]])
        whole_words = np.zeros(len(reading.terms), bool)
        whole_words[candidates.spans.starts[single & candidates.whole]] = True
        whole = np.concatenate([whole_words[words], candidates.whole[phrases]])

        terms, order = stably_sorted(spans.terms)
        spans = Spans(spans.starts[order], spans.sizes[order], terms)
        owners, forms = reading.owners[spans.starts], forms_of(reading.corpus, spellings, spans)
        ones = np.ones(len(terms), bool)
        votes = votes_of(reading.corpus, reading.title, spans)
        columns = [heads(terms, owners), ones, reading.title[spans.starts], whole[order], votes]
        # The high bits keep the rows by rising term, and the low ones gather each term's forms.
        keys = run_numbers(heads(terms)).astype(np.uint64) << np.uint64(32) | joined(forms, terms) >> np.uint64(32)
        order = np.argsort(keys, kind="stable")
        offsets = np.flatnonzero(heads(keys[order]))
        sums = np.stack([np.add.reduceat(column[order], offsets, dtype=np.int32) for column in columns], 1)
        rows = order[offsets]
        return cls(terms[rows], forms[rows], spans.starts[rows] + first_token, spans.sizes[rows], sums)

    @classmethod
    def concatenated(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([np.empty(0, np.uint64), *(part.terms for part in parts)]),
            np.concatenate([np.empty(0, np.uint64), *(part.forms for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.starts for part in parts)]),
            np.concatenate([np.empty(0, np.uint8), *(part.sizes for part in parts)]),
            np.concatenate([np.empty((0, _VOTES + 1), np.int32), *(part.sums for part in parts)]),
        )

    def __getitem__(self, rows: Longs | Mask | slice) -> Self:
        return type(self)(self.terms[rows], self.forms[rows], self.starts[rows], self.sizes[rows], self.sums[rows])


def added_up(tallies: Sequence[Tally], wanted: Hashes) -> Tally:
    """One row, with the commonest form, for every term of several documents and every `wanted` one."""
    pieces = 1 + sum(len(tally.terms) for tally in tallies) // _ROWS_AT_ONCE
    edges = np.array([(piece << 64) // pieces for piece in range(pieces)], np.uint64)
    cuts = [list(pairwise([*np.searchsorted(tally.terms, edges).tolist(), None])) for tally in tallies]
    totals = []
    for piece in range(pieces):
        part = Tally.concatenated([tally[slice(*cut[piece])] for tally, cut in zip(tallies, cuts, strict=True)])
        totals.append(_settled(part, wanted))
    return Tally.concatenated(totals)


def _settled(tally: Tally, wanted: Hashes) -> Tally:
    terms, order = stably_sorted(tally.terms)
    first = heads(terms)
    offsets, groups = np.flatnonzero(first), run_numbers(first)
    documents = np.add.reduceat(tally.sums[order, DOCUMENTS], offsets)
    kept = (documents > 1) | (rows_in(wanted, terms[offsets]) >= 0)
    tally, first = tally[order[kept[groups]]], first[kept[groups]]
    best = tally[winners(run_numbers(first), tally.forms, tally.sums[:, _VOTES])]
    sums = np.add.reduceat(tally.sums, np.flatnonzero(first), dtype=np.int32)
    return Tally(best.terms, best.forms, best.starts, best.sizes, sums)
