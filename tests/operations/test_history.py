import pytest

from analogon.errors import NotFoundError
from analogon.operations.clusters.history import Drift, go_back, history
from tests.notes import note, notes


def kept_bytes(collection):
    artifacts = collection.artifacts
    versions = [version for info in collection.state().history for version in (info.version, info.summary)]
    return b"".join(artifacts.blobs.get(artifacts.prefix + version) for version in versions).lower()


def test_drift_changes_and_going_back(pile):
    pile.add(notes(15))
    first = pile.clusters()
    pile.add([*(note("railway", number) for number in range(15, 20)), note("orchard", 50) | {"id": "orchard-1"}])
    pile.delete("baking-0")
    drift = history(pile.collection).drift
    assert drift == Drift(added=5, replaced=1, deleted=1, share=7 / 65, unfamiliar=drift.unfamiliar)

    pile.recluster()
    now = history(pile.collection)
    assert [(run.live, run.documents, run.clusters) for run in now.runs] == [(True, 64, 4), (False, 60, 4)]
    (change,) = now.runs[0].changes
    assert (change.kind, change.label, change.size_before, change.size) == (
        "grown",
        pile.get("railway-0").cluster_label,
        15,
        20,
    )
    assert now.drift.share == 0

    pile.recluster(grain=10)
    assert [run.live for run in go_back(pile.collection, now.runs[1].version).runs] == [False, False, True]
    assert {(c.id, c.label) for c in pile.clusters()} == {(c.id, c.label) for c in first}
    assert sum(cluster.size for cluster in pile.clusters()) == 64
    with pytest.raises(NotFoundError):
        go_back(pile.collection, "0")


@pytest.mark.parametrize("is_replaced", [False, True])
def test_deleted_text_is_in_no_kept_model_and_does_not_come_back(any_pile, is_replaced):
    pile = any_pile
    secrets = [note("orchard", n) | {"id": f"secret-{n}", "title": "Zanzibar dossier"} for n in range(50, 58)]
    pile.add(notes(8) + secrets)
    pile.recluster()
    assert b"zanzibar" in kept_bytes(pile.collection)

    if is_replaced:
        pile.add(secret | {"title": ""} for secret in secrets)
    else:
        pile.delete(*(secret["id"] for secret in secrets))
    assert b"zanzibar" not in kept_bytes(pile.collection)
    after = go_back(pile.collection, history(pile.collection).runs[-1].version)
    assert "zanzibar" not in f"{after} {pile.clusters()}".lower()
    assert sum(cluster.size for cluster in pile.clusters()) == 32 + 8 * is_replaced
