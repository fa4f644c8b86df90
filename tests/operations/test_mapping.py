import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from analogon.clustering.layout import lay_out
from analogon.operations.clusters.edits import hide_cluster
from analogon.operations.clusters.mapping import document_map, mapped_documents
from tests.notes import note, notes


def test_near_points_are_on_one_subject(pile):
    pile.add(notes(25))
    drawn = document_map(pile.collection)
    subjects = np.array([one.id.split("-")[0] for one in mapped_documents(pile.collection, drawn.keys).documents])
    points = np.array(drawn.xs) + 1j * np.array(drawn.ys)
    nearest = np.abs(np.subtract.outer(points, points)).argsort(axis=1)[:, 1]
    assert len(points) == 100
    assert (subjects[nearest] == subjects).mean() >= 0.95
    regions = {region.id: region for region in drawn.regions}
    for region in drawn.regions:
        if parent := regions.get(region.parent):
            assert np.hypot(region.x - parent.x, region.y - parent.y) < parent.radius


def test_the_map_follows_every_change(pile):
    assert document_map(pile.collection).keys == []
    pile.add(notes(10))
    assert len(document_map(pile.collection).keys) == 40
    pile.add([note("orchard", 50), note("orchard", 50) | {"id": "copy"}])
    assert len(document_map(pile.collection).keys) == 41
    pile.delete("railway-0")
    assert len(document_map(pile.collection).keys) == 40
    largest = pile.collection.view().clusters()[0].id
    assert document_map(pile.collection, largest).clusters == [largest] * 11
    hide_cluster(pile.collection, largest)
    assert len(document_map(pile.collection).keys) == 29


@given(st.lists(st.integers(0, 5), min_size=1, max_size=30), st.integers(0, 4), st.booleans())
def test_any_vectors_get_distinct_points_within_the_square(leaves, dimensions, alike):
    dense = np.random.default_rng(0).random((len(leaves), dimensions), np.float32) * (not alike)
    paths = np.array([[leaf % 3, 10 + leaf if leaf % 3 else -1] for leaf in leaves], np.int32)
    points = lay_out(dense, paths).points
    assert ((points >= 0) & (points <= 1)).all()
    assert len(np.unique(points, axis=0)) == len(leaves)
