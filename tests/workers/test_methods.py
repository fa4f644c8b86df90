import analogon
from analogon.clustering.methods import METHODS
from tests.notes import notes


def test_workers_run_every_clustering_method_as_the_embedded_default_does(deployment, tmp_path):
    deployment.start_worker()
    piles = deployment.pile, analogon.open(data=tmp_path / "embedded")
    for pile in piles:
        pile.add(notes(8))
    for method in METHODS:
        theirs, ours = (pile.recluster(method=method, features="words,lz78=0.3", clusters=6) for pile in piles)
        assert len(theirs) == 6
        assert theirs == ours
