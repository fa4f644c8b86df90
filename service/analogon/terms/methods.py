"""The key phrase methods, by name. Each scores every candidate of a batch; 0 leaves a candidate out."""

from collections.abc import Callable

import numpy as np

from analogon.arrays import Floats
from analogon.errors import InvalidInputError
from analogon.languages.corpus import Grammar, Tag
from analogon.terms import graph
from analogon.terms.auto import auto
from analogon.terms.evidence import Evidence
from analogon.terms.iteration import Scores
from analogon.terms.semantic_strings import fusion_weights
from analogon.terms.textrank import textrank

Method = Callable[[Evidence], Floats]

_PIECE = 1e-3


def by_composite_terms(evidence: Evidence) -> Floats:
    spans, corpus = evidence.phrases.firsts, evidence.corpus
    full_names = evidence.names & (corpus.lexicon.grammars[corpus.words[spans.starts]] == Grammar.RUSSIAN.value)
    # Chinese terms may hold verbs, but a run with a verb that occurs once is more often a clause.
    verbs = np.append(0, np.cumsum(corpus.tags == Tag.VERB.value))
    chinese = corpus.lexicon.grammars[corpus.words[spans.ends - 1]] == Grammar.CHINESE.value
    clauses = chinese & (verbs[spans.ends] > verbs[spans.starts]) & (evidence.counts == 1)
    return np.where((evidence.word_counts > 1) & evidence.standing & ~full_names & ~clauses, evidence.counts, 0)


def by_words(evidence: Evidence) -> Floats:
    return np.where(evidence.word_counts == 1, evidence.counts, 0)


def by_semantic_strings(evidence: Evidence) -> Floats:
    return fusion_weights(evidence.entropies, evidence.counts * evidence.rarities, evidence.word_counts)


def by_graph(evidence: Evidence) -> Floats:
    nodes, phrases = evidence.nodes, evidence.phrases
    ranks = graph.rank(nodes)
    topics = np.append(graph.topics(nodes, ranks), graph.OUTLIER)
    scores = np.minimum(_shares_of(evidence, ranks.words), 1)
    last_words = np.where(evidence.standing, nodes.of_tokens[phrases.firsts.ends - 1], -1)
    return graph.in_turns(phrases.owners, topics[last_words], scores)


def by_textrank(evidence: Evidence) -> Floats:
    return _pieces_last(evidence, _shares_of(evidence, textrank(evidence.nodes)))


def by_tfidf(evidence: Evidence) -> Floats:
    return _pieces_last(evidence, evidence.counts * evidence.rarities)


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
        raise InvalidInputError(
            "There is no key phrase method %(name)s. Choose one of: %(choices)s.",
            name=repr(name),
            choices=", ".join(METHODS),
        )
    return METHODS[name]


def _shares_of(evidence: Evidence, ranks: Scores) -> Floats:
    """Each word gives a phrase the share of its rank that its occurrences there earn.

    With a plain sum, a long text's best phrases would be chance meetings of its commonest words.
    """
    nodes = evidence.nodes
    return evidence.summed(ranks / nodes.words.counts[nodes.rows]) * evidence.counts


def _pieces_last(evidence: Evidence, scores: Floats) -> Floats:
    return np.where(evidence.standing, scores, scores * np.float32(_PIECE))
