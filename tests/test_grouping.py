import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from analogon.grouping import argsort_by_score, connected_components, find_members, sort_stably, top_rows

# Small numbers differ only in the bits that the quick sort gives up.
HASHES = st.lists(st.integers(0, 20) | st.integers(0, 2**64 - 1)).map(lambda keys: np.array(keys, np.uint64))


@given(HASHES)
def test_the_quick_order_is_the_stable_order(keys):
    ordered, order = sort_stably(keys)
    assert order.tolist() == np.argsort(keys, kind="stable").tolist()
    assert ordered.tolist() == sorted(keys.tolist())


@given(HASHES, HASHES)
def test_positions_are_those_of_the_keys_in_the_table(table, keys):
    table = np.unique(table)
    positions, rows = find_members(table, keys)
    assert positions.tolist() == np.flatnonzero(np.isin(keys, table)).tolist()
    assert table[rows].tolist() == keys[positions].tolist()


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(allow_nan=False, width=32))))
def test_rows_go_by_owner_then_falling_score_then_position(rows):
    owners, scores = np.array([row[0] for row in rows], np.int32), np.array([row[1] for row in rows], np.float32)
    expected = sorted(range(len(rows)), key=lambda row: (rows[row][0], -rows[row][1]))
    assert argsort_by_score(owners, scores).tolist() == expected
    assert len(top_rows(owners, scores, 1)) == len(set(owners.tolist()))


@given(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14))))
def test_components_agree_with_networkx(edges):
    graph = nx.empty_graph(15)
    graph.add_edges_from(edges)
    left, right = np.array(edges, np.int64).reshape(-1, 2).T
    assert connected_components(15, left, right).tolist() == [
        min(nx.node_connected_component(graph, node)) for node in range(15)
    ]
