import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from analogon.vectors.pairwise import DotProducts, FeatureSet, cosine, find_nearest, weighted_scales


def matrix(rows):
    return csr_array(np.array(rows, np.float32))


def test_weighted_scales_average_the_overlap_over_the_larger_set():
    words, authors = matrix([[3, 1, 1, 1], [1, 7, 0, 0], [0, 0, 0, 0]]), matrix([[1, 0], [1, 0], [0, 0]])
    compare = weighted_scales([FeatureSet(words, 0.8), FeatureSet(authors, 0.2)])
    assert compare(np.array([0, 2])) == pytest.approx(np.array([[1, 0.8 * 2 / 4 + 0.2, 0], [0, 0, 0]]))


def test_the_cosine_of_a_mixture_is_the_weighted_mean_of_its_kinds():
    words, authors = matrix([[3, 4], [4, 3], [1, 0], [1, 0]]), matrix([[1, 0], [0, 1], [1, 0], [0, 1]])
    (line,) = cosine([FeatureSet(words, 0.75), FeatureSet(authors, 0.25)])(np.array([0]))
    assert line == pytest.approx([1, 0.75 * 24 / 25, 0.75 * 0.6 + 0.25, 0.75 * 0.6])


@given(st.integers(0, 1000))
def test_products_and_neighbours_agree_with_the_whole_table(seed):
    chance = np.random.default_rng(seed)
    table = chance.random((140, 30)) * (chance.random((140, 30)) < np.linspace(0.01, 0.4, 30))
    whole = table @ table.T
    np.fill_diagonal(whole, 0)
    rows, scores = find_nearest(DotProducts.of(matrix(table)), np.arange(140), 3)
    np.testing.assert_allclose(scores, -np.sort(-whole)[:, :3], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(whole, rows, axis=1) * (rows >= 0), scores, atol=1e-5)
