"""Words and sentences ranked together on three graphs, and key phrases chosen to cover a text's topics.

Xie Qinzheng, Tan Qingping, Yan Ying, Zeng Ping, Li Panpan. 一种基于图和聚类的关键词自动提取方法 (An automatic keyword
extraction method based on graph and clustering). Its iteration is that of Wan, Yang and Xiao, 2007.

Departures:

- The paper's word vectors are SENNA's, for English. Here a word's vector is its counts over the text's own sentences.
- Rebuilt from the prose, and not the authors' formulas: sentence similarity as the cosine of tf-isf; topic coverage as
  k-means over the word vectors, outliers dropped, then the best phrase of each cluster in turn.
- A phrase scores the sum of its words, each for the share of its occurrences that are in the phrase.

All three graphs are products of one sparse matrix of sentences by words. They are applied factor by factor and never
formed, so the work is linear in the length of a text.

The baseline is Rada Mihalcea, Paul Tarau. TextRank: bringing order into texts. EMNLP 2004. Departures: all content
words are nodes, not only nouns and adjectives; an edge's weight is the number of co-occurrences; and phrases are scored
as above, where the paper joins neighbouring top words into phrases.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs
from analogon.grouping import argsort_by_score, mark_run_starts, places_in_runs
from analogon.terms.nodes import MAX_ROUNDS, TOLERANCE, Blocks, Nodes, Scores, iterate_scores, reciprocal

TOPICS = 5
OUTLIER = -1
_MIN_COSINE = 0.1
"""A word that is less like its cluster's centre is an outlier."""
_KMEANS_ROUNDS = 8
DAMPING = 0.85


@dataclass(frozen=True, slots=True)
class Ranks:
    """Each sums to 1 over a document."""

    sentences: Scores
    words: Scores


def rank_jointly(nodes: Nodes, tolerance: float = TOLERANCE, rounds: int = MAX_ROUNDS) -> Ranks:
    counts = _count_matrix(nodes)
    by_word, squares = counts.T, counts.power(2)
    sentences, words = Blocks.of(nodes.sentence_owners), Blocks.of(nodes.word_owners)
    totals = by_word @ np.ones(counts.shape[0])
    isf = np.log(words.spread(sentences.sizes) / np.bincount(counts.indices, minlength=len(totals)) + 1)
    isf_squared, word_weights = isf**2, isf / totals
    sentence_units = (squares @ isf_squared) ** -0.5
    word_units = (squares.T @ np.ones(counts.shape[0])) ** -0.5

    def spread_over_sentences(scores: Scores) -> Scores:
        spread: Scores = sentence_units * (counts @ (isf_squared * (by_word @ (sentence_units * scores)))) - scores
        return spread

    def spread_over_words(scores: Scores) -> Scores:
        spread: Scores = word_units * (by_word @ (counts @ (word_units * scores))) - scores
        return spread

    per_sentence = reciprocal(spread_over_sentences(np.ones(counts.shape[0])))
    per_word = reciprocal(spread_over_words(np.ones(counts.shape[1])))
    per_sentence_weight, per_total = 1 / (counts @ word_weights), 1 / totals

    # The paper halves each term. Normalising the sums to 1 makes that unnecessary.
    def step(sentence_scores: Scores, word_scores: Scores) -> list[Scores]:
        return [
            spread_over_sentences(sentence_scores * per_sentence) + counts @ (word_scores * per_total),
            spread_over_words(word_scores * per_word)
            + word_weights * (by_word @ (sentence_scores * per_sentence_weight)),
        ]

    return Ranks(*iterate_scores(step, [sentences, words], tolerance, rounds))


def cluster_words(nodes: Nodes, ranks: Ranks) -> Longs:
    """Cluster each document's words into topics by spherical k-means. A word that fits none gets OUTLIER."""
    counts = _count_matrix(nodes)
    vectors = scipy.sparse.csr_array(counts.T.multiply((counts.power(2).sum(axis=0) ** -0.5)[:, None]))
    sentences, words = Blocks.of(nodes.sentence_owners), Blocks.of(nodes.word_owners)
    members = np.zeros((len(ranks.words), TOPICS))
    # Each seed is the best-ranked word that the earlier seeds leave uncovered.
    novelty = ranks.words.copy()
    for topic in range(TOPICS):
        members[argsort_by_score(nodes.word_owners, novelty.astype(np.float32))[words.starts], topic] = 1
        novelty *= np.maximum(1 - vectors @ (vectors.T @ members[:, topic]), 0)
    for _ in range(_KMEANS_ROUNDS):
        centres = vectors.T @ members
        lengths = np.sqrt(np.add.reduceat(centres**2, sentences.starts))
        cosines = vectors @ (centres * np.repeat(reciprocal(lengths), sentences.sizes, axis=0))
        nearest, best_cosines = cosines.argmax(axis=1), cosines.max(axis=1)
        members = ((nearest[:, None] == np.arange(TOPICS)) & (best_cosines[:, None] > 0)).astype(np.float64)
    return np.where(best_cosines < _MIN_COSINE, OUTLIER, nearest)


def interleave_topics(owners: Ints, phrase_topics: Longs, scores: Floats) -> Floats:
    """Rescore so that every topic's best phrase precedes any topic's second, and outliers come last.

    The given scores must be between 0 and 1.
    """
    groups = owners * np.int64(TOPICS + 1) + (phrase_topics - OUTLIER)
    order = argsort_by_score(groups, scores)
    places = np.empty(len(order))
    places[order] = places_in_runs(mark_run_starts(groups[order]))
    places += np.where(phrase_topics == OUTLIER, np.bincount(owners)[owners], 0)
    return (1 / (places + 2 - scores)).astype(np.float32)


def _count_matrix(nodes: Nodes) -> "scipy.sparse.csr_array":
    shape = len(nodes.sentence_owners), len(nodes.word_owners)
    offsets = nodes.sentence_offsets.astype(np.int32)
    counts = scipy.sparse.csr_array((np.ones(len(nodes.tokens)), nodes.of_tokens[nodes.tokens], offsets), shape=shape)
    counts.sum_duplicates()
    return counts


def textrank(nodes: Nodes, tolerance: float = TOLERANCE) -> Scores:
    """PageRank over word nodes. Two words are linked when only stop words separate them within a sentence."""
    words = Blocks.of(nodes.word_owners)
    sequence = nodes.of_tokens[nodes.tokens]
    linked = sequence[:-1] != sequence[1:]
    linked[nodes.sentence_offsets[1:-1] - 1] = False
    sources = np.concatenate([sequence[:-1][linked], sequence[1:][linked]])
    targets = np.concatenate([sequence[1:][linked], sequence[:-1][linked]])
    per_edge = reciprocal(np.bincount(sources, minlength=len(nodes.rows)).astype(np.float64))

    def step(scores: Scores) -> list[Scores]:
        passed = DAMPING * np.bincount(targets, (scores * per_edge)[sources], minlength=len(scores))
        return [passed + words.spread((1 - np.add.reduceat(passed, words.starts)) / words.sizes)]

    return iterate_scores(step, [words], tolerance, MAX_ROUNDS)[0]
