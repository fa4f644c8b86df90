"""A collection's term statistics, spellings and exclusions, counted batch by batch and then summed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from analogon.arrays import Codes, Floats, Hashes, Ints, Longs, Mask
from analogon.grouping import lookup_rows, mark_run_starts, run_numbers, sort_stably
from analogon.languages.corpus import Corpus, joined
from analogon.terms.boilerplate import learn_boilerplate
from analogon.terms.candidates import Candidates
from analogon.terms.rules import Exclusions, FilteredCorpus, PhraseList, WordRules
from analogon.terms.semantic_strings import find_collection_strings
from analogon.terms.signatures import duplicate_groups, signatures
from analogon.terms.spans import Spans
from analogon.terms.spelling import Spellings, elect_forms, hash_forms, spelling_hashes, weigh_votes

_NO_RULES = WordRules()
_DOCUMENTS, _OCCURRENCES, _IN_TITLES, _WHOLE, _VOTES = range(5)
"""The columns of `Tally.sums`."""

ROWS_AT_ONCE = 200_000


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The semantic strings, and the words and phrases that occur in several documents.

    Only terms of several documents have a spelling. A group of near-duplicates counts as one document throughout.
    """

    documents: int
    rules: WordRules
    exclusions: Exclusions
    terms: Hashes
    """Sorted. Each array below has one item per term."""
    document_frequencies: Ints
    """The number of documents that contain the term."""
    counts: Ints
    title_counts: Ints
    whole_counts: Ints
    """How often the term occurs outside any longer candidate."""
    entropies: Floats
    """The adjacency entropy of a semantic string; 0 for any other term."""
    spellings: Spellings

    def content(self, corpus: Corpus) -> Mask:
        """Mark the tokens that are neither boilerplate nor stop words of the language or the user."""
        return FilteredCorpus.of(corpus, self.exclusions).content

    def rows(self, terms: Hashes) -> Longs:
        """Each term's row, or -1."""
        return lookup_rows(self.terms, terms)

    def spell_all(self, terms: Hashes) -> list[str | None]:
        """Each term as a person would write it, or None unless several documents contain it."""
        rows = self.rows(terms)
        known = rows >= 0
        known[known] = self.spellings.has(rows[known])
        written = iter(self.spellings.spell(rows[known]))
        texts = [next(written) if found else None for found in known.tolist()]
        protected = self.exclusions.protected
        entries = lookup_rows(protected.terms, terms)
        for place in np.flatnonzero(entries >= 0).tolist():
            texts[place] = protected.texts[entries[place]]
        return texts


def build_vocabulary(corpora: Sequence[Corpus], rules: WordRules = _NO_RULES) -> Vocabulary:
    """The result does not depend on the order of the documents, or on how they are divided among the corpora."""
    spellings = [spelling_hashes(corpus.lexicon.spellings) for corpus in corpora]
    counted = _mark_representatives(corpora, spellings)
    languages = sorted({language for corpus in corpora for language in corpus.languages})
    stop_words, protected = (PhraseList.of(texts, languages) for texts in (rules.stop_words, rules.protected_phrases))
    exclusions = Exclusions(learn_boilerplate(corpora, counted), stop_words, protected)

    tallies, links, first_token = [], [], 0
    for corpus, hashes, mask in zip(corpora, spellings, counted, strict=True):
        filtered = FilteredCorpus.of(corpus, exclusions)
        candidates = Candidates.of(filtered)
        tallies.append(Tally.of(filtered, candidates, hashes, mask, first_token))
        links.append(candidates.links)
        first_token += len(corpus.words)
    strings, string_entropies = find_collection_strings(corpora, counted, links)
    total = _sum_tallies(tallies, strings)
    del tallies, links

    entropies = np.append(string_entropies, np.float32(0))[lookup_rows(strings, total.terms)]
    return Vocabulary(
        documents=sum(int(mask.sum()) for mask in counted),
        rules=rules,
        exclusions=exclusions,
        terms=total.terms,
        document_frequencies=total.sums[:, _DOCUMENTS].copy(),
        counts=total.sums[:, _OCCURRENCES].copy(),
        title_counts=total.sums[:, _IN_TITLES].copy(),
        whole_counts=total.sums[:, _WHOLE].copy(),
        entropies=entropies,
        spellings=Spellings.of(corpora, total.starts, total.sizes * (total.sums[:, _DOCUMENTS] > 1)),
    )


def _mark_representatives(corpora: Sequence[Corpus], spellings: Sequence[Hashes]) -> list[Mask]:
    """Mark one document of each group of duplicates. The choice depends on the text alone, and not on the order."""
    if not corpora:
        return []
    groups = duplicate_groups([signature for corpus in corpora for signature in signatures(corpus)])
    sizes = np.concatenate([np.diff(corpus.bounds) for corpus in corpora])
    order = np.lexsort((np.concatenate(list(map(_hash_exact_texts, corpora, spellings))), -sizes, groups))
    chosen = np.zeros(len(groups), bool)
    chosen[order[mark_run_starts(groups[order])]] = True
    return np.split(chosen, np.cumsum([len(corpus) for corpus in corpora])[:-1])


def _hash_exact_texts(corpus: Corpus, spellings: Hashes) -> Hashes:
    written = spellings[corpus.words]
    written *= (corpus.starts * 32 + corpus.gaps * 2 + 1).astype(np.uint64)
    return np.diff(np.append(np.uint64(0), np.cumsum(written))[corpus.bounds])


@dataclass(frozen=True, slots=True)
class Tally:
    """Term counts of one batch, with a row for each surface form of a term, sorted by term."""

    terms: Hashes
    forms: Hashes
    starts: Longs
    """The first token of one occurrence, numbered across all the batches."""
    sizes: Codes
    sums: Ints

    @classmethod
    def of(
        cls, filtered: FilteredCorpus, candidates: Candidates, spellings: Hashes, counted: Mask, first_token: int
    ) -> Self:
        """Count every content word and every candidate in the `counted` documents."""
        included, single = counted[filtered.owners], candidates.spans.sizes == 1
        words, phrases = np.flatnonzero(filtered.content & included), ~single & included[candidates.spans.starts]
        spans = Spans.concatenate([Spans.of_size(words, 1, filtered.terms), candidates.spans[phrases]])
        whole_words = np.zeros(len(filtered.terms), bool)
        whole_words[candidates.spans.starts[single & candidates.whole]] = True
        whole = np.concatenate([whole_words[words], candidates.whole[phrases]])

        terms, order = sort_stably(spans.terms)
        spans = Spans(spans.starts[order], spans.sizes[order], terms)
        owners, forms = filtered.owners[spans.starts], hash_forms(filtered.corpus, spellings, spans)
        ones = np.ones(len(terms), bool)
        votes = weigh_votes(filtered.corpus, filtered.title, spans)
        columns = [mark_run_starts(terms, owners), ones, filtered.title[spans.starts], whole[order], votes]
        # The high bits keep the rows sorted by term, and the low bits group each term's forms.
        term_numbers = run_numbers(mark_run_starts(terms)).astype(np.uint64)
        keys = term_numbers << np.uint64(32) | joined(forms, terms) >> np.uint64(32)
        order = np.argsort(keys, kind="stable")
        offsets = np.flatnonzero(mark_run_starts(keys[order]))
        sums = np.stack([np.add.reduceat(column[order], offsets, dtype=np.int32) for column in columns], 1)
        rows = order[offsets]
        return cls(terms[rows], forms[rows], spans.starts[rows] + first_token, spans.sizes[rows], sums)

    @classmethod
    def concatenate(cls, tallies: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([np.empty(0, np.uint64), *(one.terms for one in tallies)]),
            np.concatenate([np.empty(0, np.uint64), *(one.forms for one in tallies)]),
            np.concatenate([np.empty(0, np.int64), *(one.starts for one in tallies)]),
            np.concatenate([np.empty(0, np.uint8), *(one.sizes for one in tallies)]),
            np.concatenate([np.empty((0, _VOTES + 1), np.int32), *(one.sums for one in tallies)]),
        )

    def __getitem__(self, rows: Longs | Mask | slice) -> Self:
        return type(self)(self.terms[rows], self.forms[rows], self.starts[rows], self.sizes[rows], self.sums[rows])


def _sum_tallies(tallies: Sequence[Tally], wanted: Hashes) -> Tally:
    """Sum the batches to one row per term, with its commonest form. A term of one document stays only if `wanted`.

    The range of hashes is summed in shards, to bound the memory used.
    """
    shards = 1 + sum(len(tally.terms) for tally in tallies) // ROWS_AT_ONCE
    edges = np.array([(shard << 64) // shards for shard in range(shards)], np.uint64)
    cuts = [list(pairwise([*np.searchsorted(tally.terms, edges).tolist(), None])) for tally in tallies]
    totals = []
    for shard in range(shards):
        one = Tally.concatenate([tally[slice(*cut[shard])] for tally, cut in zip(tallies, cuts, strict=True)])
        totals.append(_merge_forms(one, wanted))
    return Tally.concatenate(totals)


def _merge_forms(tally: Tally, wanted: Hashes) -> Tally:
    terms, order = sort_stably(tally.terms)
    first = mark_run_starts(terms)
    offsets, groups = np.flatnonzero(first), run_numbers(first)
    documents = np.add.reduceat(tally.sums[order, _DOCUMENTS], offsets)
    kept = (documents > 1) | (lookup_rows(wanted, terms[offsets]) >= 0)
    tally, first = tally[order[kept[groups]]], first[kept[groups]]
    best = tally[elect_forms(run_numbers(first), tally.forms, tally.sums[:, _VOTES])]
    sums = np.add.reduceat(tally.sums, np.flatnonzero(first), dtype=np.int32)
    return Tally(best.terms, best.forms, best.starts, best.sizes, sums)
