import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from analogon.clustering.greedy import greedy, greedy_into
from analogon.clustering.kmeans import kmeans
from analogon.clustering.max_margin import best_sides, max_margin
from analogon.clustering.methods import METHODS, ClusteringGoal
from analogon.clustering.partitions import renumber_by_size
from analogon.vectors.pairwise import FeatureSet
from analogon.vectors.representation import ChosenTerms
from analogon.vectors.sparse import unit_rows


def by_the_paper(table, threshold):
    """With the whole table, whose rows and columns are struck out."""
    clusters, free = np.zeros(len(table), np.int32), list(range(len(table)))
    while free:
        centre = max(free, key=lambda row: table[row, free].sum())
        members = [row for row in free if table[centre, row] >= threshold]
        clusters[members] = centre
        free = [row for row in free if row not in members]
    return renumber_by_size(clusters)


def similarities(seed, size):
    """In sixteenths, so that sums are exact and ties are common."""
    table = np.triu(np.random.default_rng(seed).integers(0, 17, (size, size)), 1) / 16
    return (table + table.T + np.eye(size)).astype(np.float32)


def subjects(sizes, terms=12):
    """Documents that draw mostly on their subject's own terms."""
    truth, chance = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(0)
    own = truth[:, None] == np.arange(len(sizes) * terms) // terms
    table = csr_array((chance.random(own.shape) < np.where(own, 0.8, 0.03)).astype(np.float32))
    return ChosenTerms(np.arange(len(truth)), np.zeros(len(truth), np.int32), [FeatureSet(table, 1)], "cosine"), truth


@given(st.integers(0, 1000), st.integers(1, 25), st.sampled_from([0.25, 0.5, 0.75, 1]))
def test_greedy_gives_the_papers_clusters_without_its_table(seed, size, threshold):
    table = similarities(seed, size)
    assert greedy(lambda rows: table[rows], size, threshold).tolist() == by_the_paper(table, threshold).tolist()


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(1, 8), st.integers(0, 8), st.integers(1, 3))
def test_there_are_as_many_clusters_as_were_asked_for_even_of_identical_vectors(seed, count, spare, distinct):
    chance, size = np.random.default_rng(seed), count + spare
    dense = unit_rows(chance.random((distinct, 4), np.float32))[chance.integers(0, distinct, size)]
    for clusters in (
        kmeans(csr_array(dense), dense, count),
        max_margin(csr_array(dense), dense, count),
        greedy_into(lambda rows: dense[rows] @ dense.T, size, 0.5, count),
    ):
        assert sorted(set(clusters.tolist())) == list(range(count))


@pytest.mark.parametrize("method", METHODS)
def test_subjects_of_unequal_sizes_are_found(method):
    documents, truth = subjects([60, 30, 12])
    assert (
        renumber_by_size(METHODS[method].divide(documents, ClusteringGoal(1, 3, None, lambda: 3))).tolist()
        == truth.tolist()
    )


@pytest.mark.parametrize("method", METHODS)
def test_no_method_holds_a_table_of_every_pair(method):
    documents, truth = subjects([1000] * 4, terms=6)
    METHODS[method].divide(
        subjects([5, 5])[0], ClusteringGoal(1, 2, None, lambda: 2)
    )  # Imports are not what is measured.
    tracemalloc.start()
    METHODS[method].divide(documents, ClusteringGoal(1, 4, None, lambda: 4))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(truth) ** 2 * 2


@given(st.integers(0, 1000), st.integers(1, 10))
def test_the_sides_are_parted_by_the_best_threshold_that_keeps_them_balanced(seed, least):
    scores = np.random.default_rng(seed).standard_normal(20, np.float32)
    rising = np.sort(scores)
    allowed = [(rising[cut - 1] + rising[cut]) / 2 for cut in range(least, 21 - least)]

    def loss(threshold):
        return np.abs(np.abs(scores - threshold) - 1).sum()

    sides = best_sides(scores, least)
    assert least <= sides.sum() <= 20 - least
    assert loss((scores[sides].min() + scores[~sides].max()) / 2) == pytest.approx(min(map(loss, allowed)), abs=1e-4)


def test_maximum_margin_parts_two_long_bands_that_two_means_cuts_across():
    chance = np.random.default_rng(0)
    truth = np.repeat([0, 1], 150)
    along = chance.uniform(-1, 1, 300) + truth - 0.5
    dense = unit_rows(np.stack([along, 0.7 * (truth - 0.5), np.ones(300)], axis=1).astype(np.float32))

    def agreement(clusters):
        return max(np.mean(clusters == truth), np.mean(clusters != truth))

    assert agreement(kmeans(csr_array(dense), dense, 2)) < 0.9
    assert agreement(max_margin(csr_array(dense), dense, 2)) == 1
