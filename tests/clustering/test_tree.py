import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from analogon.clustering.partitions import find_communities
from analogon.clustering.top_level import PreviousTopLevel, top_level, top_level_of_vectors
from analogon.clustering.tree import UNSORTED, grow_tree, paths_of, vote_for_leaves
from analogon.vectors.sparse import unit_rows

PARENTS = np.array([-1, -1, 1, 1, 3], np.int32)


def test_paths_run_from_the_top():
    assert paths_of(PARENTS).tolist() == [[0, -1, -1], [1, -1, -1], [1, 2, -1], [1, 3, -1], [1, 3, 4], [-1, -1, -1]]


def test_a_vote_picks_the_heaviest_branch_and_not_the_heaviest_leaf():
    leaves, weights = np.array([[0, 2, 4]], np.int32), np.array([[0.5, 0.3, 0.4]], np.float32)
    assert vote_for_leaves(paths_of(PARENTS), leaves, weights).tolist() == [4]


@given(st.integers(0, 80), st.floats(0, 0.3), st.integers(0, 4), st.booleans())
def test_on_any_graph_every_linked_vertex_ends_in_a_leaf(size, density, dimensions, is_warm):
    chance = np.random.default_rng(size)
    weights = np.triu(chance.random((size, size)) * (chance.random((size, size)) < density), 1)
    graph, dense = (
        csr_array((weights + weights.T).astype(np.float32)),
        unit_rows(chance.normal(size=(size, dimensions))),
    )
    last = chance.integers(-1, 5, (size, 2 * is_warm)).astype(np.int32)
    top = top_level(graph, dense, 1, PreviousTopLevel(last[:, 0], last[:, 0] >= 0) if is_warm else None)
    tree = grow_tree(graph, top, last)
    assert ((tree.leaves == UNSORTED) == (graph.sum(axis=1) == 0)).all()
    assert not set(tree.leaves) & set(tree.parents)
    assert len(top_level_of_vectors(dense)) == size


@given(st.integers(2, 12), st.lists(st.sampled_from([0, 0.1, 1 / 3, 1]), min_size=1, max_size=7), st.integers(1, 4))
def test_leiden_ends_on_small_graphs_with_tied_weights(size, weights, resolution):
    upper = np.triu(np.resize(np.array(weights, np.float32), (size, size)), 1)
    clusters = find_communities(csr_array(upper + upper.T), resolution)
    assert len(clusters) == size
    assert (np.diff(np.bincount(clusters)) <= 0).all()
