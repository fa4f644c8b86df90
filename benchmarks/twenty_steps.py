"""Whether clusters stay good and stay put when a collection grows.

    python benchmarks/twenty_steps.py DATA [SET...]

Feeds each set of DATA/topics in twenty equal steps, reclustering after each. The cluster that best matches one
class is renamed after the first step. Exits with 1 unless, at the end, the AMI is within 0.02 of a fresh run's and
that cluster still has its name and its subject.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from running import name_of, records_of

import analogon
from analogon.documents import key_of
from analogon.errors import NotFoundError
from analogon.evaluation.measures import ami
from analogon.model.view import View
from analogon.operations.clusters.edits import rename_cluster

STEPS = 20
TOLERANCE = 0.02
NAME = "Renamed at the first step"


def commonest_class(view: View, cluster: int, classes: dict[int, str]) -> tuple[str, float]:
    """With the F measure of the cluster against it."""
    members = view.members(cluster).tolist()
    name, count = Counter(classes[key] for key in members).most_common(1)[0]
    return name, 2 * count / (len(members) + sum(classes[key] == name for key in view.keys.tolist()))


def has_lasted(view: View, cluster: int, subject: str, classes: dict[int, str]) -> bool:
    try:
        return view.cluster(cluster).label == NAME and commonest_class(view, cluster, classes)[0] == subject
    except NotFoundError:
        return False


def measure(path: Path, folder: str) -> bool:
    records, pile = records_of(path), analogon.open(data=folder)
    classes = {key_of(record["id"]): record["label"] for record in records}
    before, stayed = None, []
    for step in range(STEPS):
        batch = records[len(records) * step // STEPS : len(records) * (step + 1) // STEPS]
        pile.add({field: record[field] for field in ("id", "title", "text")} for record in batch)
        if pile.collection.view().change_count:
            pile.recluster()
        view = pile.collection.view()
        if before is None:
            renamed = max(
                (cluster.id for cluster in view.clusters()), key=lambda id: commonest_class(view, id, classes)[1]
            )
            subject = commonest_class(view, renamed, classes)[0]
            rename_cluster(pile.collection, renamed, NAME)
        else:
            stayed.append((before.top_clusters(before.keys) == view.top_clusters(before.keys)).mean())
        before = view
    pile.recluster(fresh=True)
    stepwise, fresh = (
        ami(list(classes.values()), last.top_clusters(list(classes))) for last in (view, pile.collection.view())
    )
    lasted = has_lasted(view, renamed, subject, classes)
    print(
        f"| {name_of(path)} | {stepwise:.3f} | {fresh:.3f} | {mean(stayed):.0%} | {'yes' if lasted else 'no'} |",
        flush=True,
    )
    return lasted and stepwise >= fresh - TOLERANCE


def main(data: str, *names: str) -> int:
    print("| Set | AMI at the end | Fresh | In place after a step | Name and subject kept |\n|---|---|---|---|---|")
    results = []
    for path in sorted(Path(data, "topics").glob("*.jsonl.xz")):
        if not names or name_of(path) in names:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                results.append(measure(path, folder))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
