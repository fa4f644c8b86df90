"""Each document's key phrases, composite terms, semantic strings and summary."""

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints, Longs, ranges
from analogon.errors import InvalidInputError
from analogon.languages.corpus import Corpus
from analogon.terms.description import Description, KeyPhrase
from analogon.terms.evidence import Evidence
from analogon.terms.grouping import by_owner, heads, places_in_runs, rows_in, run_numbers, stably_sorted, top_rows
from analogon.terms.methods import by_composite_terms, by_semantic_strings, method_named
from analogon.terms.spelling import spelling_hashes, written_as_found
from analogon.terms.summaries import summaries
from analogon.terms.vocabulary import Vocabulary

_SPARE = 2
"""Key phrases held ready for when two with different lemmas turn out to be spelt alike."""


def describe(corpus: Corpus, vocabulary: Vocabulary, method: str = "auto", limit: int = 15) -> list[Description]:
    """No list is longer than `limit`. A document's description does not depend on the others in the corpus."""
    score = method_named(method)
    if limit < 1:
        raise InvalidInputError("The limit on key phrases must be 1 or more, not %(limit)s.", limit=limit)
    evidence = Evidence(corpus, vocabulary)
    phrases = evidence.phrases
    precedence = _precedence(evidence)
    scores = _protected_first(evidence, score(evidence))
    lists = [
        _best(evidence, precedence, scores, limit + _SPARE),
        _best(evidence, precedence, by_composite_terms(evidence), limit),
        _best(evidence, precedence, by_semantic_strings(evidence), limit),
    ]
    texts = texts_of(evidence, np.concatenate(lists))
    keys, terms, strings = (_distinct(rows, phrases.owners, texts, limit) for rows in lists)
    figures = scores[keys].astype(np.float64).round(6), phrases.counts[keys], phrases.firsts.terms[keys]
    keyphrases = list(map(KeyPhrase, texts[keys].tolist(), *(column.tolist() for column in figures)))
    return list(
        map(
            Description,
            by_owner(keyphrases, phrases.owners[keys], len(corpus)),
            by_owner(texts[terms].tolist(), phrases.owners[terms], len(corpus)),
            by_owner(texts[strings].tolist(), phrases.owners[strings], len(corpus)),
            summaries(evidence),
        )
    )


def _precedence(evidence: Evidence) -> Longs:
    """The rows in the order that settles ties: protected phrases, those that stand whole, then the earliest."""
    phrases = evidence.phrases
    unprotected = rows_in(evidence.vocabulary.exclusions.protected.terms, phrases.firsts.terms) < 0
    classes = 2 * unprotected + (evidence.whole_counts == 0)
    places = (classes << 36 | phrases.firsts.starts << 4 | (15 - phrases.firsts.sizes)).view(np.uint64)
    return stably_sorted(places << np.uint64(26))[1]


def _protected_first(evidence: Evidence, scores: Floats) -> Floats:
    """A protected phrase gets the highest score of its document."""
    owners = evidence.phrases.owners
    protected = rows_in(evidence.vocabulary.exclusions.protected.terms, evidence.phrases.firsts.terms) >= 0
    highest = np.full(len(evidence.corpus), 1e-6, np.float32)
    np.maximum.at(highest, owners, scores)
    return np.where(protected, highest[owners], scores)


def _best(evidence: Evidence, precedence: Longs, scores: Floats, limit: int) -> Longs:
    rows = precedence[scores[precedence] > 0]
    return rows[top_rows(evidence.phrases.owners[rows], scores[rows], limit)]


def _distinct(rows: Longs, owners: Ints, texts: NDArray[np.object_], limit: int) -> Longs:
    """The rows without those that read like an earlier one of their document."""
    spellings, order = stably_sorted(spelling_hashes([text.lower().replace("-", "") for text in texts[rows].tolist()]))
    rows = rows[np.sort(order[heads(spellings, owners[rows[order]])])]
    return rows[places_in_runs(heads(owners[rows])) < limit]


def texts_of(evidence: Evidence, rows: Longs) -> NDArray[np.object_]:
    """The spelling of each of the given rows, at its place: the collection's if it has one, else the document's."""
    phrases = evidence.phrases
    rows = np.flatnonzero(np.bincount(rows))
    terms = phrases.firsts.terms[rows]
    first = heads(terms)
    shared = evidence.vocabulary.spell_all(terms[first])
    texts = np.empty(len(phrases), object)
    texts[rows] = np.array(shared, object)[run_numbers(first)]
    own = rows[np.array([text is None for text in shared], bool)[run_numbers(first)]]
    occurrences = phrases.occurrences[ranges(phrases.offsets[own], phrases.counts[own])]
    texts[own] = written_as_found(evidence.corpus, evidence.reading.title, occurrences, phrases.counts[own])
    return texts
