from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.errors import NotFoundError
from analogon.model.edits import Edit, Edits
from analogon.model.view import View
from tests.subjects import NO_KEYS, assert_adds_up, built, cluster_of, everything, profile, profiles, tops

DOCUMENTS = profiles(range(3), 70)


@cache
def base():
    return built(DOCUMENTS)


def keys(*documents):
    return np.array([document.key for document in documents], np.int64)


def apply_edits(view, *entries):
    return view.with_edits(Edits(tuple(Edit(number, kind, **how) for number, (kind, how) in enumerate(entries))))


def test_with_no_model_documents_are_similar_but_in_no_cluster():
    view = View.of(None).with_changes(DOCUMENTS[:5], NO_KEYS)
    assert (view.clusters(), view.path(DOCUMENTS[0].key), tops(view, DOCUMENTS[:1])) == ([], [], [-1])
    assert len(view.similar(DOCUMENTS[:1], [], 10)) == 4


def test_added_replaced_and_deleted_documents_show_at_once():
    added, replaced = profile(1, 500), profile(2, 501, name="0-1", revision=2)
    view = base().with_changes([added, replaced, DOCUMENTS[5]], keys(DOCUMENTS[2]))
    assert tops(view, [added, replaced, DOCUMENTS[2]]) == [cluster_of(view, 1), cluster_of(view, 2), -1]
    assert [view.cluster(cluster_of(view, subject)).size for subject in range(3)] == [68, 71, 71]
    assert view.change_count == 3
    assert base().change_count == 0


def test_a_document_like_no_other_is_unsorted():
    stranger = profile(50, 0, words=3)
    view = base().with_changes([stranger], NO_KEYS)
    assert [cluster.label for cluster in view.path(stranger.key)] == ["Unsorted"]
    assert view.clusters()[-1].size == 1


def test_later_duplicates_join_their_group_and_outlive_its_original():
    copies = [profile(0, 3, name=name) for name in "ab"]
    view = base().with_changes(copies[:1], NO_KEYS).with_changes(copies[1:], NO_KEYS)
    assert view.originals(keys(*copies)).tolist() == [DOCUMENTS[3].key] * 2
    assert view.path(copies[0].key) == view.path(DOCUMENTS[3].key)
    assert not set(keys(*copies)) & {hit.key for hit in view.similar([DOCUMENTS[3]], [], 300)}
    assert [hit.copies for hit in view.similar([DOCUMENTS[4]], [], 300)].count(2) == 1
    view = view.with_changes([], keys(DOCUMENTS[3]))
    assert view.originals(keys(*copies)).tolist() == [min(keys(*copies))] * 2


def test_a_phrase_goes_with_its_last_document():
    cluster = base().clusters()[0]
    holders = [one for one in DOCUMENTS if cluster.terms[0] in {phrase.text for phrase in one.keyphrases}]
    assert base().with_changes([], keys(*holders[1:])).cluster(cluster.id).label == cluster.label
    without = base().with_changes([], keys(*holders)).cluster(cluster.id)
    assert cluster.terms[0] not in (*without.terms, *without.label.split(", "))


WRITES = st.tuples(st.integers(0, 8), st.none() | st.tuples(st.integers(0, 2), st.integers(67, 73)))


@given(st.lists(WRITES, max_size=12))
def test_a_view_depends_on_the_documents_and_not_on_how_they_came(writes):
    stepwise, last = base(), {}
    for revision, (number, content) in enumerate(writes, 2):
        name = f"{number % 3}-{number * 10}"
        document = profile(*(content or (0, 0)), name=name, revision=revision)
        last[document.key] = content and document
        stepwise = stepwise.with_changes([document], NO_KEYS) if content else stepwise.with_changes([], keys(document))
    gone = np.array([key for key, document in last.items() if not document], np.int64)
    at_once = base().with_changes(list(filter(None, last.values())), gone)
    assert stepwise.clusters() == at_once.clusters()
    assert stepwise.change_count == at_once.change_count
    assert stepwise.originals(stepwise.keys).tolist() == at_once.originals(at_once.keys).tolist()


class TestEdits:
    @pytest.fixture
    def ids(self):
        return [cluster_of(base(), subject) for subject in range(3)]

    def test_a_merged_cluster_becomes_a_part_of_the_other(self, ids):
        view = apply_edits(base(), ("merge", {"cluster": ids[0], "into": ids[1]}))
        assert [(cluster.id, cluster.size) for cluster in view.clusters()] == [(ids[1], 140), (ids[2], 70)]
        assert [cluster.id for cluster in view.ancestors(ids[0])] == [ids[1]]

    def test_the_address_of_a_dissolved_cluster_leads_to_its_heir(self, ids):
        one, other = base().cluster(ids[0]).children[:2]
        view = apply_edits(base(), ("merge", {"cluster": one.id, "into": other.id}))
        assert (view.cluster(one.id).id, view.cluster(one.id).size) == (other.id, one.size + other.size)

    def test_a_split_clusters_parts_take_its_place(self, ids):
        view = apply_edits(base(), ("split", {"cluster": ids[0]}))
        parts = {child.id for child in base().cluster(ids[0]).children}
        assert {cluster.id for cluster in view.clusters()} == parts | set(ids[1:])
        with pytest.raises(NotFoundError):
            view.cluster(ids[0])

    def test_a_hidden_cluster_leaves_the_lists_but_keeps_its_address(self, ids):
        view = apply_edits(base(), ("hide", {"cluster": ids[0]}))
        assert {cluster.id for cluster in view.clusters()} == set(ids[1:])
        assert (cluster_of(view, 0), view.hidden_clusters(), view.cluster(ids[0]).size) == (-1, [ids[0]], 70)

    def test_a_moved_document_takes_its_duplicates_along(self, ids):
        copy = profile(0, 0, name="copy")
        view = apply_edits(base().with_changes([copy], NO_KEYS), ("move", {"document": "copy", "into": ids[2]}))
        assert tops(view, [copy, DOCUMENTS[0], DOCUMENTS[1]]) == [ids[2], ids[2], ids[0]]

    @given(st.lists(st.tuples(st.sampled_from(["merge", "split", "move"]), st.integers(0, 12), st.integers(0, 12))))
    def test_no_edits_lose_a_document(self, steps):
        known = [cluster.id for cluster in everything(base().clusters())]
        entries = [(kind, {"cluster": known[a], "into": known[b], "document": f"1-{a}"}) for kind, a, b in steps]
        view = apply_edits(base(), *entries)
        assert sum(cluster.size for cluster in view.clusters()) == len(DOCUMENTS)
        assert_adds_up(view)
