from datetime import date

from analogon.operations.admin.status import dashboard
from tests.notes import note, notes


def test_the_figures_follow_the_collection(pile):
    assert dashboard(pile.collection).timeline.periods == []
    pile.add([*notes(10), {"text": "Начался ремонт железной дороги."}])
    figures = dashboard(pile.collection)
    assert figures.languages == {"en": 40, "ru": 1}
    assert (figures.timeline.dated, figures.timeline.totals) == (False, [41])
    assert sum(cluster.size for cluster in figures.clusters) == 41

    pile.add([note("orchard", 20 + day) | {"date": f"2024-05-0{day}"} for day in (1, 3)])
    figures = dashboard(pile.collection)
    assert (figures.timeline.periods[0], figures.timeline.totals) == (date(2024, 5, 1), [1, 0, 1])
    assert (figures.drift.added, figures.queue_depth) == (2, 0)
