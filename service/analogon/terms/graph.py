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
"""

from dataclasses import dataclass

import numpy as np
import scipy

from analogon.arrays import Floats, Ints, Longs
from analogon.terms.grouping import best_first, heads, places_in_runs
from analogon.terms.iteration import MAX_ROUNDS, TOLERANCE, Blocks, Scores, reciprocal, settled
from analogon.terms.nodes import Nodes

TOPICS = 5
OUTLIER = -1
_MIN_COSINE = 0.1
"""A word that is less like its cluster's centre is an outlier."""
_KMEANS_ROUNDS = 8


@dataclass(frozen=True, slots=True)
class Ranks:
    """Each sums to 1 over a document."""

    sentences: Scores
    words: Scores


def rank(nodes: Nodes, tolerance: float = TOLERANCE, rounds: int = MAX_ROUNDS) -> Ranks:
    counts = _counts(nodes)
    by_word, squares = counts.T, counts.power(2)
    sentences, words = Blocks.of(nodes.sentence_owners), Blocks.of(nodes.word_owners)
    totals = by_word @ np.ones(counts.shape[0])
    isf = np.log(words.spread(sentences.sizes) / np.bincount(counts.indices, minlength=len(totals)) + 1)
    isf_squared, word_weights = isf**2, isf / totals
    sentence_units = (squares @ isf_squared) ** -0.5
    word_units = (squares.T @ np.ones(counts.shape[0])) ** -0.5

    def among_sentences(scores: Scores) -> Scores:
        spread: Scores = sentence_units * (counts @ (isf_squared * (by_word @ (sentence_units * scores)))) - scores
        return spread

    def among_words(scores: Scores) -> Scores:
        spread: Scores = word_units * (by_word @ (counts @ (word_units * scores))) - scores
        return spread

    per_sentence = reciprocal(among_sentences(np.ones(counts.shape[0])))
    per_word = reciprocal(among_words(np.ones(counts.shape[1])))
    per_sentence_weight, per_total = 1 / (counts @ word_weights), 1 / totals

    # The paper halves each term, which scaling the sums to 1 undoes.
    def step(of_sentences: Scores, of_words: Scores) -> list[Scores]:
        return [
            among_sentences(of_sentences * per_sentence) + counts @ (of_words * per_total),
            among_words(of_words * per_word) + word_weights * (by_word @ (of_sentences * per_sentence_weight)),
        ]

    return Ranks(*settled(step, [sentences, words], tolerance, rounds))


def topics(nodes: Nodes, ranks: Ranks) -> Longs:
    """Each word's cluster in its document by spherical k-means, or OUTLIER."""
    counts = _counts(nodes)
    vectors = scipy.sparse.csr_array(counts.T.multiply((counts.power(2).sum(axis=0) ** -0.5)[:, None]))
    sentences, words = Blocks.of(nodes.sentence_owners), Blocks.of(nodes.word_owners)
    members = np.zeros((len(ranks.words), TOPICS))
    # Each seed is the best-ranked word that the earlier seeds leave uncovered.
    novelty = ranks.words.copy()
    for topic in range(TOPICS):
        members[best_first(nodes.word_owners, novelty.astype(np.float32))[words.starts], topic] = 1
        novelty *= np.maximum(1 - vectors @ (vectors.T @ members[:, topic]), 0)
    for _ in range(_KMEANS_ROUNDS):
        centres = vectors.T @ members
        lengths = np.sqrt(np.add.reduceat(centres**2, sentences.starts))
        cosines = vectors @ (centres * np.repeat(reciprocal(lengths), sentences.sizes, axis=0))
        nearest, closeness = cosines.argmax(axis=1), cosines.max(axis=1)
        members = ((nearest[:, None] == np.arange(TOPICS)) & (closeness[:, None] > 0)).astype(np.float64)
    return np.where(closeness < _MIN_COSINE, OUTLIER, nearest)


def in_turns(owners: Ints, phrase_topics: Longs, scores: Floats) -> Floats:
    """Scores, from ones between 0 and 1, that put the best phrase of every topic before the second of any.

    Outliers come after all others.
    """
    groups = owners * np.int64(TOPICS + 1) + (phrase_topics - OUTLIER)
    order = best_first(groups, scores)
    turns = np.empty(len(order))
    turns[order] = places_in_runs(heads(groups[order]))
    turns += np.where(phrase_topics == OUTLIER, np.bincount(owners)[owners], 0)
    covering: Floats = (1 / (turns + 2 - scores)).astype(np.float32)
    return covering


def _counts(nodes: Nodes) -> "scipy.sparse.csr_array":
    shape = len(nodes.sentence_owners), len(nodes.word_owners)
    offsets = nodes.sentence_offsets.astype(np.int32)
    counts = scipy.sparse.csr_array((np.ones(len(nodes.tokens)), nodes.of_tokens[nodes.tokens], offsets), shape=shape)
    counts.sum_duplicates()
    return counts
