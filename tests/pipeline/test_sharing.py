"""Later documents are placed once, for all processes."""

import io
from dataclasses import replace

import pytest

from analogon.model import placing
from analogon.notebook import Analogon
from analogon.operations.admin.backup import backup
from analogon.operations.admin.restoring import restore
from analogon.operations.clusters.history import go_back
from analogon.operations.opening import open_library
from analogon.pipeline import sharing
from tests.notes import note, notes


@pytest.fixture
def grown(any_pile, monkeypatch):
    """With eight later documents whose rows are stored, one of them deleted since, and one more that is not stored."""
    monkeypatch.setattr(sharing, "FEWEST_SHARED", 5)
    any_pile.add(notes(30))
    any_pile.delete("orchard-0")
    any_pile.add([*notes(2, 100)[:7], note("baking", 0) | {"id": "copy"}])
    any_pile.delete("railway-100")
    any_pile.add(note("baking", 200))
    return any_pile


def opened_anew(pile, name=None):
    settings = pile.collection.library.settings
    return Analogon(open_library(replace(settings, collection=name or settings.collection)))


def answers(pile):
    places = {record.id: (record.cluster, record.duplicate_of) for record in pile.documents()}
    return places, pile.similar("baking-100"), pile.similar("orchard-1"), pile.search("yeast")


def stored_versions(pile):
    artifacts = pile.collection.artifacts
    return {name.removeprefix(artifacts.prefix) for name in artifacts.blobs.names(artifacts.prefix)}


def test_a_new_process_places_only_what_came_after_and_answers_as_if_it_had_placed_all(grown, monkeypatch):
    placed, place = [], placing.place
    monkeypatch.setattr(
        placing, "place", lambda model, profiles: placed.append(len(profiles)) or place(model, profiles)
    )
    with_rows = answers(opened_anew(grown))
    assert placed == [1]
    assert with_rows[0]["copy"][1] == "baking-0" and not {"orchard-0", "railway-100"} & with_rows[0].keys()

    state = grown.collection.state()
    grown.collection.artifacts.delete(state.later.version)
    grown.collection.artifacts.trim_cache([])
    assert answers(opened_anew(grown)) == with_rows
    assert placed == [1, 8]


def test_rows_that_are_superseded_are_removed(grown):
    first = grown.collection.state().later
    grown.learn({"baking-100": "food", "orchard-100": "fruit"})
    grown.add(notes(2, 300))
    state = grown.collection.state()
    assert (first.rows, state.later.rows) == (8, 17)
    assert stored_versions(grown) == state.artifacts
    assert [grown.get(name).category for name in ("baking-300", "orchard-301")] == ["food", "fruit"]

    before = answers(grown)[0]
    grown.recluster()
    assert grown.collection.state().later is None
    assert stored_versions(grown) == grown.collection.state().artifacts
    go_back(grown.collection, state.model.version)
    assert answers(grown)[0] == before


def test_replacing_the_same_documents_again_and_again_does_not_grow_them(grown):
    before = answers(grown)[0]
    for sentences in range(7, 13):
        grown.add([*notes(2, 300, sentences), note("orchard", 1, sentences)])
        assert grown.collection.state().later.rows <= 2 * 17
    after = answers(opened_anew(grown))[0]
    assert len(after) == len(before) + 8 and after.items() >= before.items()


def test_a_backup_outlasts_an_import_that_replaces_them(grown):
    pieces = backup(grown.collection)
    begun = [next(pieces), next(pieces)]
    grown.add(notes(2, 300))
    restored = opened_anew(grown, "restored")
    restore(restored.collection, io.BytesIO(b"".join([*begun, *pieces])))
    assert answers(restored)[0] == answers(grown)[0]
