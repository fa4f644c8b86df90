"""The key phrase methods, by name. Each scores every candidate of a batch; 0 leaves a candidate out."""

from collections.abc import Callable

import numpy as np

from analogon.arrays import Floats
from analogon.errors import InvalidInputError
from analogon.languages.corpus import Grammar, Tag
from analogon.terms import graph
from analogon.terms.auto import auto
from analogon.terms.evidence import Evidence
from analogon.terms.nodes import Scores
from analogon.terms.semantic_strings import fusion_weights

Method = Callable[[Evidence], Floats]

_FRAGMENT_FACTOR = 1e-3


def score_composite_terms(evidence: Evidence) -> Floats:
    spans, corpus = evidence.phrases.firsts, evidence.corpus
    full_names = evidence.names & (corpus.lexicon.grammars[corpus.words[spans.starts]] == Grammar.RUSSIAN.value)
    # Chinese terms may hold verbs, but a run with a verb that occurs once is more often a clause.
    verbs = np.append(0, np.cumsum(corpus.tags == Tag.VERB.value))
    chinese = corpus.lexicon.grammars[corpus.words[spans.ends - 1]] == Grammar.CHINESE.value
    clauses = chinese & (verbs[spans.ends] > verbs[spans.starts]) & (evidence.counts == 1)
    return np.where((evidence.word_counts > 1) & evidence.stands_alone & ~full_names & ~clauses, evidence.counts, 0)


def score_words(evidence: Evidence) -> Floats:
    return np.where(evidence.word_counts == 1, evidence.counts, 0)


def score_semantic_strings(evidence: Evidence) -> Floats:
    return fusion_weights(evidence.entropies, evidence.counts * evidence.idf, evidence.word_counts)


def score_by_graph(evidence: Evidence) -> Floats:
    nodes, phrases = evidence.nodes, evidence.phrases
    ranks = graph.rank_jointly(nodes)
    topics = np.append(graph.cluster_words(nodes, ranks), graph.OUTLIER)
    scores = np.minimum(_sum_rank_shares(evidence, ranks.words), 1)
    last_words = np.where(evidence.stands_alone, nodes.of_tokens[phrases.firsts.ends - 1], -1)
    return graph.interleave_topics(phrases.owners, topics[last_words], scores)


def score_by_textrank(evidence: Evidence) -> Floats:
    return _demote_fragments(evidence, _sum_rank_shares(evidence, graph.textrank(evidence.nodes)))


def score_by_tfidf(evidence: Evidence) -> Floats:
    return _demote_fragments(evidence, evidence.counts * evidence.idf)


METHODS: dict[str, Method] = {
    "auto": auto,
    "composite-terms": score_composite_terms,
    "words": score_words,
    "semantic-strings": score_semantic_strings,
    "graph": score_by_graph,
    "textrank": score_by_textrank,
    "tfidf": score_by_tfidf,
}


def get_keyphrase_method(name: str) -> Method:
    if name not in METHODS:
        raise InvalidInputError(
            "There is no key phrase method %(name)s. Choose one of: %(choices)s.",
            name=repr(name),
            choices=", ".join(METHODS),
        )
    return METHODS[name]


def _sum_rank_shares(evidence: Evidence, ranks: Scores) -> Floats:
    """Sum the ranks of a phrase's words, each weighted by the share of its occurrences that are in the phrase.

    With a plain sum, a long text's best phrases would be chance combinations of its commonest words.
    """
    nodes = evidence.nodes
    return evidence.sum_over_words(ranks / nodes.words.counts[nodes.rows]) * evidence.counts


def _demote_fragments(evidence: Evidence, scores: Floats) -> Floats:
    return np.where(evidence.stands_alone, scores, scores * np.float32(_FRAGMENT_FACTOR))
