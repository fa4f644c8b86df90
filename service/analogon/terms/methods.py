"""The key phrase methods, by name. Each scores every candidate of a batch; 0 leaves a candidate out."""

from collections.abc import Callable

import numpy as np

from analogon.arrays import Floats, Ints, Mask
from analogon.errors import InvalidInputError
from analogon.terms import composite_terms, graph
from analogon.terms.auto import auto
from analogon.terms.evidence import Evidence
from analogon.terms.nesting import outranked_shares
from analogon.terms.semantic_strings import fusion_weights
from analogon.terms.textrank import textrank

Method = Callable[[Evidence], Floats]


def by_composite_terms(evidence: Evidence) -> Floats:
    """A piece of a longer term is left out unless it recurs apart from it."""
    stands = (evidence.whole_counts > 0) | ((evidence.counts > 1) & (outranked_shares(evidence, evidence.counts) < 1))
    return _by_frequency(evidence, (evidence.word_counts > 1) & stands, composite_terms.kept_phrases)


def by_words(evidence: Evidence) -> Floats:
    return _by_frequency(evidence, evidence.word_counts == 1, composite_terms.kept_words)


def by_semantic_strings(evidence: Evidence) -> Floats:
    return fusion_weights(evidence.entropies * (evidence.word_counts > 1), by_tfidf(evidence), evidence.sizes)


def by_graph(evidence: Evidence) -> Floats:
    nodes, ranks, phrases = evidence.nodes, evidence.ranks, evidence.phrases
    topics = np.append(graph.topics(nodes, ranks), graph.OUTLIER)
    scores = np.minimum(evidence.summed(ranks.words), 1)
    return graph.in_turns(phrases.owners, topics[nodes.of_tokens[phrases.firsts.ends - 1]], scores)


def by_textrank(evidence: Evidence) -> Floats:
    return evidence.summed(textrank(evidence.nodes))


def by_tfidf(evidence: Evidence) -> Floats:
    return evidence.counts * evidence.rarities


METHODS: dict[str, Method] = {
    "auto": auto,
    "composite-terms": by_composite_terms,
    "words": by_words,
    "semantic-strings": by_semantic_strings,
    "graph": by_graph,
    "textrank": by_textrank,
    "tfidf": by_tfidf,
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InvalidInputError(f"There is no key phrase method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]


def _by_frequency(evidence: Evidence, eligible: Mask, cut: Callable[[Ints, Floats], Mask]) -> Floats:
    rows = np.flatnonzero(eligible)
    rows = rows[cut(evidence.phrases.owners[rows], evidence.counts[rows])]
    scores = np.zeros(len(eligible), np.float32)
    scores[rows] = evidence.counts[rows]
    return scores
