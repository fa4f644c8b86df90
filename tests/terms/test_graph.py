import networkx as nx
import numpy as np
import pytest

from analogon.terms import graph
from analogon.terms.evidence import Evidence
from analogon.terms.graph import textrank
from analogon.terms.vocabulary import build_vocabulary
from tests.terms.texts import alone, corpus_of, keyphrases, prose


def nodes_of(*texts):
    return Evidence(corpus_of(*texts), build_vocabulary([])).nodes


def sentences_of(nodes):
    return np.split(nodes.of_tokens[nodes.tokens], nodes.sentence_offsets[1:-1])


def cosines(rows):
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return (units @ units.T) * (1 - np.eye(len(rows)))


def by_row(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(3))
def test_the_three_graphs_agree_with_networkx(seed):
    nodes = nodes_of(prose(seed, 25))
    counts = np.array([np.bincount(words, minlength=len(nodes.rows)) for words in sentences_of(nodes)])
    isf = np.log(len(counts) / (counts > 0).sum(axis=0) + 1)
    between = counts / counts.sum(axis=0) * isf
    walk = np.block([[by_row(cosines(counts * isf)), by_row(between)], [by_row(between.T), by_row(cosines(counts.T))]])
    expected = nx.pagerank(nx.from_numpy_array(walk, create_using=nx.DiGraph), alpha=1, tol=1e-12, max_iter=1000)
    ranks = graph.rank_jointly(nodes, tolerance=1e-12)
    assert np.append(ranks.sentences, ranks.words) / 2 == pytest.approx(list(expected.values()), abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_textrank_agrees_with_networkx(seed):
    nodes = nodes_of(f"{prose(seed)} Zebras.")
    network = nx.empty_graph(len(nodes.rows), nx.MultiGraph)
    for words in sentences_of(nodes):
        network.add_edges_from(edge for edge in nx.utils.pairwise(words.tolist()) if edge[0] != edge[1])
    expected = nx.pagerank(network, tol=1e-12, max_iter=1000)
    assert textrank(nodes, tolerance=1e-12) == pytest.approx(list(expected.values()), abs=1e-6)


def test_a_document_ranks_alike_beside_one_that_settles_later():
    own = graph.rank_jointly(nodes_of("Frost kills buds. Frost cracks pipes."))
    beside = graph.rank_jointly(nodes_of("Frost kills buds. Frost cracks pipes.", "", prose(1, 30)))
    assert beside.words[: len(own.words)].tolist() == own.words.tolist()


def test_a_minor_topic_is_covered():
    major = " ".join(f"The glacier has {part} and ice." for part in ("snow", "rock", "water", "dust", "mud", "air") * 3)
    text = f"{major} The violin is in the orchestra. An orchestra has a violin."
    assert {"violin", "orchestra"} & set(keyphrases(alone(text, "graph", limit=graph.TOPICS)))
    assert not {"violin", "orchestra"} & set(keyphrases(alone(text, "tfidf", limit=graph.TOPICS)))


def test_topics_take_turns_and_outliers_come_last():
    topics, scores = np.array([0, 0, 0, 1, graph.OUTLIER]), np.array([0.9, 0.8, 0.7, 0.1, 1], np.float32)
    assert np.argsort(-graph.interleave_topics(np.zeros(5, np.int32), topics, scores)).tolist() == [0, 3, 1, 2, 4]
