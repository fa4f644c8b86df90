import pytest

from analogon.errors import InvalidInputError, NotFoundError
from analogon.jobs.registry import get_job
from analogon.operations.clusters import edits
from analogon.operations.clusters.browsing import get_cluster, list_clusters
from analogon.pipeline import control
from tests.notes import SUBJECTS, note, notes


def ids_of(pile):
    return [pile.get(f"{subject}-0").cluster for subject in SUBJECTS]


def finish(pile, edited):
    collection = pile.collection
    assert control.wait(collection, get_job(collection.store, collection.name, edited.job)).state == "done"


def test_edits_outlast_reimport_and_reclustering_and_can_be_undone(any_pile):
    pile = any_pile
    pile.add(notes(12))
    collection, (orchard, railway, astronomy, baking) = pile.collection, ids_of(pile)
    edits.rename_cluster(collection, orchard, "  Fruit\n growing ")
    edits.merge_clusters(collection, railway, orchard)
    hiding = edits.hide_cluster(collection, baking)
    edits.move_document(collection, "baking-3", astronomy)

    pile.add(notes(16))
    for fresh in (False, True):
        assert [(c.id, c.size) for c in pile.recluster(fresh=fresh)] == [(orchard, 32), (astronomy, 17)]
        assert pile.get("railway-15").cluster_label == "Fruit growing"
    assert pile.search("yeast").hits
    assert [cluster.id for cluster in list_clusters(collection).hidden] == [baking]

    edits.undo_edit(collection, hiding.edit.number)
    assert (pile.get("baking-0").cluster, pile.get("baking-3").cluster) == (baking, astronomy)
    for _ in range(3):
        edits.undo_edit(collection)
    assert {(c.id, c.size) for c in pile.clusters()} == {(id, 16) for id in (orchard, railway, astronomy, baking)}
    with pytest.raises(NotFoundError):
        edits.undo_edit(collection)


def test_a_split_outlasts_reclustering(pile):
    pile.add(notes(30))
    orchard = ids_of(pile)[0]
    parts = {child.id for child in get_cluster(pile.collection, orchard).children}
    edits.split_cluster(pile.collection, orchard)
    pile.add([note("railway", 99)])
    pile.recluster()
    assert {pile.get(f"orchard-{number}").cluster for number in range(30)} == parts


def test_stop_words_and_protected_phrases(pile):
    def phrases():
        return {phrase.lower() for record in pile.documents() for phrase in record.keyphrases}

    pile.add([*notes(6), {"id": "band", "text": "The Who played in the orchard, and the frost came."}])
    assert any("frost" in phrase for phrase in phrases())
    finish(pile, edits.add_stop_words(pile.collection, ["Frosts"]))
    finish(pile, edits.protect_phrases(pile.collection, ["The Who"]))
    assert not any("frost" in phrase for phrase in phrases() | {cluster.label for cluster in pile.clusters()})
    assert pile.get("band").keyphrases[0] == "The Who"
    assert pile.search("frost").hits
    finish(pile, edits.undo_edit(pile.collection, 1))
    assert any("frost" in phrase for phrase in phrases())


def test_impossible_edits_are_refused_and_not_kept(pile):
    pile.add(notes(12))
    collection, orchard = pile.collection, ids_of(pile)[0]
    part = get_cluster(collection, orchard).children[0].id
    for error, edit, *arguments in [
        (InvalidInputError, edits.rename_cluster, orchard, " "),
        (InvalidInputError, edits.rename_cluster, orchard, "\x1b[2J"),
        (InvalidInputError, edits.merge_clusters, orchard, orchard),
        (InvalidInputError, edits.merge_clusters, orchard, part),
        (InvalidInputError, edits.split_cluster, part),
        (InvalidInputError, edits.add_stop_words, ["!!!"]),
        (InvalidInputError, edits.protect_phrases, []),
        (NotFoundError, edits.hide_cluster, 10**30),
        (NotFoundError, edits.move_document, "nobody", orchard),
    ]:
        with pytest.raises(error):
            edit(collection, *arguments)
    assert edits.list_edits(collection).edits == []


def test_a_label_may_hold_the_joiners_of_arabic_script(pile):
    pile.add(notes(4))
    edits.rename_cluster(pile.collection, ids_of(pile)[0], "مېۋە\u200cلەر")
    assert pile.get("orchard-0").cluster_label == "مېۋە\u200cلەر"


def test_an_edit_whose_cluster_has_gone_says_so(pile):
    pile.add(notes(8))
    edits.rename_cluster(pile.collection, ids_of(pile)[0], "Fruit")
    pile.delete(*(f"orchard-{number}" for number in range(8)))
    assert "Fruit" not in [cluster.label for cluster in pile.recluster()]
    assert "no cluster" in edits.list_edits(pile.collection).edits[0].dormant
