"""Each document's key phrases, composite terms, semantic strings and summary."""

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Longs, Mask, ranges
from analogon.errors import InvalidInputError
from analogon.grouping import (
    lookup_rows,
    mark_run_starts,
    mix_bits,
    places_in_runs,
    run_numbers,
    sort_stably,
    split_by_owner,
    top_rows,
)
from analogon.languages.corpus import Corpus
from analogon.terms.description import Description, KeyPhrase
from analogon.terms.evidence import Evidence
from analogon.terms.methods import get_keyphrase_method, score_composite_terms, score_semantic_strings
from analogon.terms.spelling import spell_as_found, spelling_hashes
from analogon.terms.vocabulary import Vocabulary

_SPARE = 2
"""Extra key phrases are selected because two with different lemmas may turn out to be spelt the same."""
SUMMARY_SENTENCES = 3
_SENTENCE_WORDS = (3, 80)
"""A sentence with fewer content words is a fragment, and one with more is a table or a list."""


def describe(corpus: Corpus, vocabulary: Vocabulary, method: str = "auto", limit: int = 15) -> list[Description]:
    """No list is longer than `limit`. A document's description does not depend on the rest of its batch."""
    score = get_keyphrase_method(method)
    if limit < 1:
        raise InvalidInputError("The limit on key phrases must be 1 or more, not %(limit)s.", limit=limit)
    evidence = Evidence(corpus, vocabulary)
    phrases = evidence.phrases
    protected = lookup_rows(vocabulary.exclusions.protected.terms, phrases.firsts.terms) >= 0
    tie_order = _order_for_ties(evidence, protected)
    scores = _promote_protected(evidence, protected, score(evidence))
    lists = [
        _select_best(evidence, tie_order, scores, limit + _SPARE),
        _select_best(evidence, tie_order, score_composite_terms(evidence), limit),
        _select_best(evidence, tie_order, score_semantic_strings(evidence), limit),
    ]
    texts = spell_candidates(evidence, np.concatenate(lists))
    keys, terms, strings = (_drop_same_spellings(rows, phrases.owners, texts, limit) for rows in lists)
    figures = scores[keys].astype(np.float64).round(6), phrases.counts[keys], phrases.firsts.terms[keys]
    keyphrases = list(map(KeyPhrase, texts[keys].tolist(), *(column.tolist() for column in figures)))
    return list(
        map(
            Description,
            split_by_owner(keyphrases, phrases.owners[keys], len(corpus)),
            split_by_owner(texts[terms].tolist(), phrases.owners[terms], len(corpus)),
            split_by_owner(texts[strings].tolist(), phrases.owners[strings], len(corpus)),
            _summarise(evidence),
        )
    )


def _order_for_ties(evidence: Evidence, protected: Mask) -> Longs:
    """Order the candidates for breaking ties: protected phrases, then those that occur unnested, then the earliest."""
    phrases = evidence.phrases
    classes = 2 * ~protected + (evidence.whole_counts == 0)
    places = (classes << 36 | phrases.firsts.starts << 4 | (15 - phrases.firsts.sizes)).view(np.uint64)
    return sort_stably(places << np.uint64(26))[1]


def _promote_protected(evidence: Evidence, protected: Mask, scores: Floats) -> Floats:
    """A protected phrase gets the highest score of its document."""
    owners = evidence.phrases.owners
    highest = np.full(len(evidence.corpus), 1e-6, np.float32)
    np.maximum.at(highest, owners, scores)
    return np.where(protected, highest[owners], scores)


def _select_best(evidence: Evidence, tie_order: Longs, scores: Floats, limit: int) -> Longs:
    rows = tie_order[scores[tie_order] > 0]
    return rows[top_rows(evidence.phrases.owners[rows], scores[rows], limit)]


def _drop_same_spellings(rows: Longs, owners: Ints, texts: NDArray[np.object_], limit: int) -> Longs:
    """Drop each row that is spelt like an earlier one of its document, and keep at most `limit` for each."""
    spellings, order = sort_stably(spelling_hashes([text.lower().replace("-", "") for text in texts[rows].tolist()]))
    rows = rows[np.sort(order[mark_run_starts(spellings, owners[rows[order]])])]
    return rows[places_in_runs(mark_run_starts(owners[rows])) < limit]


def spell_candidates(evidence: Evidence, rows: Longs) -> NDArray[np.object_]:
    """An array over all candidates, with the given rows spelt as in the collection, or else as in their document."""
    phrases = evidence.phrases
    rows = np.flatnonzero(np.bincount(rows))
    terms = phrases.firsts.terms[rows]
    first = mark_run_starts(terms)
    shared = evidence.vocabulary.spell_all(terms[first])
    texts = np.empty(len(phrases), object)
    texts[rows] = np.array(shared, object)[run_numbers(first)]
    own = rows[np.array([text is None for text in shared], bool)[run_numbers(first)]]
    occurrences = phrases.occurrences[ranges(phrases.offsets[own], phrases.counts[own])]
    texts[own] = spell_as_found(evidence.corpus, evidence.filtered.title, occurrences, phrases.counts[own])
    return texts


def _summarise(evidence: Evidence) -> list[tuple[tuple[int, int], ...]]:
    """Each document's best-ranked sentences, as spans of `full_text` in text order, without the title or repeats."""
    corpus, nodes, filtered = evidence.corpus, evidence.nodes, evidence.filtered
    hashes = np.add.reduceat(mix_bits(filtered.terms[nodes.tokens]), nodes.sentence_offsets[:-1])
    hashes, rows = sort_stably(hashes)
    rows = np.sort(rows[mark_run_starts(hashes, nodes.sentence_owners[rows])])
    rows = rows[~filtered.title[nodes.sentence_starts[rows]]]

    sizes = np.diff(nodes.sentence_offsets)[rows]
    scores = evidence.ranks.sentences[rows] - ((sizes < _SENTENCE_WORDS[0]) | (sizes > _SENTENCE_WORDS[1]))
    rows = np.sort(rows[top_rows(nodes.sentence_owners[rows], scores.astype(np.float32), SUMMARY_SENTENCES)])
    starts, ends = corpus.starts[nodes.sentence_starts[rows]], corpus.ends[nodes.sentence_ends[rows] - 1]
    spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    return split_by_owner(spans, nodes.sentence_owners[rows], len(corpus))
