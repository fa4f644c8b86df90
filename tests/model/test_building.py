import random
from dataclasses import replace

import numpy as np
import pytest

from analogon.arrays import pack, unpack
from analogon.clustering.top_level import MOST_CLUSTERS
from analogon.clustering.tree import READABLE
from analogon.errors import InvalidInputError
from analogon.model.model import Model
from analogon.model.options import ClusterOptions
from analogon.model.view import View
from tests.subjects import NO_KEYS, assert_adds_up, built, cluster_of, everything, profile, profiles, tops


@pytest.mark.parametrize(("subjects", "each"), [(2, 15), (3, 8), (5, 300), (25, 20)])
def test_each_subject_is_one_cluster_however_many_and_large(subjects, each):
    documents = profiles(range(subjects), each)
    found = np.reshape(tops(built(documents), documents), (subjects, each))
    assert (found == found[:, :1]).all()
    assert len(set(found[:, 0])) == subjects


def test_the_top_level_fits_a_screen_and_leaves_nobody_out():
    view = built(profiles(range(60), 10))
    assert len(view.clusters()) == MOST_CLUSTERS
    assert sum(cluster.size for cluster in view.clusters()) == 600


def test_the_tree_goes_down_to_readable_groups_with_distinct_labels():
    view = built(profiles(range(2), 400))
    assert_adds_up(view)
    for cluster in everything(view.clusters()):
        assert cluster.children or cluster.size <= READABLE
        assert len({child.label for child in cluster.children}) == len(cluster.children)


def test_order_changes_nothing():
    documents = profiles(range(4), 60)
    shuffled = random.Random(0).sample(documents, len(documents))
    assert pack(built(documents).model) == pack(built(shuffled).model)


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_a_few_documents_and_an_empty_one(count):
    documents, empty = profiles([0], count), profile(1, 0, words=0)
    view = View.of(unpack(pack(built([*documents, empty]).model), Model))
    assert -1 not in tops(view, documents)
    assert tops(view, [empty]) == [-1]


def test_identical_documents_share_a_cluster_and_count_once():
    documents = profiles(range(3), 20)
    copies = [profile(0, 0, name=f"copy-{number}") for number in range(80)]
    view = built(documents + copies)
    assert len(view.clusters()) == 3
    assert {view.path(copy.key)[-1].id for copy in copies} == {view.path(documents[0].key)[-1].id}
    assert view.copies([documents[0].key, documents[1].key]).tolist() == [80, 0]


def test_grain_asks_for_coarser_or_finer():
    documents = profiles(range(4), 80)
    usual = built(documents)
    assert len(built(documents, usual, grain=10).clusters()) > len(usual.clusters())
    with pytest.raises(InvalidInputError, match="grain"):
        ClusterOptions(grain=float("nan"))


def test_a_ready_partition_gets_the_same_tree_labels_and_identity():
    documents = sorted(profiles(range(4), 30), key=lambda document: document.key)
    subjects = np.array([document.bag.terms[-1] // 1000 - 1 for document in documents], np.int32)
    usual = built(documents)
    view = built(documents, usual, partition=lambda space: np.array([0, 0, 1, -1], np.int32)[subjects])
    assert [(cluster.size, bool(cluster.children)) for cluster in view.clusters()] == [
        (60, True),
        (30, True),
        (30, False),
    ]
    assert view.clusters()[-1].label == "Unsorted"
    assert cluster_of(view, 2) == cluster_of(usual, 2)


class TestLaterRuns:
    documents = profiles(range(4), 60)

    @pytest.fixture(scope="class")
    @classmethod
    def first(cls):
        return built(cls.documents)

    def changes(self, view):
        return [(change.kind, change.cluster) for change in view.model.changes]

    def test_a_run_on_the_same_documents_changes_nothing(self, first):
        again = built(self.documents, first)
        assert again.clusters() == first.clusters()
        assert again.model.changes == []

    def test_a_fresh_run_has_a_first_ones_clusters_under_the_old_ids(self, first):
        more = self.documents + profiles([2], 40, start=60)
        fresh = built(more, first, fresh=True)
        assert (fresh.model.tree.leaves == built(more).model.tree.leaves).all()
        assert tops(fresh, self.documents) == tops(first, self.documents)

    def test_grown_shrunk_gone_and_new(self, first):
        now = profiles([0], 90) + profiles([1], 30) + profiles([2], 60) + profiles([7], 60)
        gone = np.setdiff1d(first.keys, [document.key for document in now])
        second = built(now, first.with_changes(now, gone))
        kinds = {"grown": cluster_of(first, 0), "shrunk": cluster_of(first, 1), "gone": cluster_of(first, 3)}
        assert dict(self.changes(second)) == kinds | {"new": cluster_of(second, 7)}
        assert cluster_of(second, 7) >= first.model.next_id

    def test_merged_and_split(self, first):
        def halves(space):
            return np.where(
                np.isin(first.top_clusters(first.keys), [cluster_of(first, 0), cluster_of(first, 1)]),
                0,
                first.top_clusters(first.keys),
            ).astype(np.int32)

        merged = built(self.documents, first, partition=halves)
        assert sorted(kind for kind, _ in self.changes(merged)) == ["grown", "merged"]
        assert {cluster_of(first, 0), cluster_of(first, 1)} <= {part.id for part in everything(merged.clusters())}
        split = built(self.documents, merged, fresh=True)
        assert sorted(kind for kind, _ in self.changes(split)) == ["new", "split"]
        assert {cluster_of(split, 0), cluster_of(split, 1)} == {cluster_of(first, 0), cluster_of(first, 1)}

    def test_an_id_follows_its_subject_when_all_its_documents_are_exchanged(self, first):
        now = profiles(range(3), 60) + profiles([3], 60, start=60)
        second = built(now, first.with_changes(now, np.array([document.key for document in profiles([3], 60)])))
        assert tops(second, now[-1:]) == [cluster_of(first, 3)]

    def test_an_id_is_not_reused_when_its_documents_are_rewritten_on_another_subject(self, first):
        rewritten = [replace(profile(9, number, name=f"3-{number}"), revision=2) for number in range(60)]
        second = built(profiles(range(3), 60) + rewritten, first.with_changes(rewritten, NO_KEYS))
        assert tops(second, rewritten)[0] >= first.model.next_id

    def test_a_new_subject_within_a_cluster_is_marked_new(self, first):
        now = sorted(self.documents + profiles([7], 30), key=lambda document: document.key)
        top = np.array([document.bag.terms[-1] // 1000 % 4 for document in now], np.int32)
        second = built(now, first.with_changes(now, NO_KEYS), partition=lambda space: top)
        above, new = second.path(profile(7, 0).key)[:2]
        assert self.changes(second) == [("grown", above.id), ("new", new.id)]

    def test_the_top_level_is_chosen_freely_once_enough_has_changed(self, first):
        shares, view = [], first
        for each in (66, 72, 78):
            now = profiles(range(4), each)
            view = built(now, view.with_changes(now, NO_KEYS))
            shares.append(view.model.unchanged)
        assert shares == pytest.approx([60 / 66, 60 / 72, 1])
