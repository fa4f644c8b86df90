"""What it costs in quality to fit the terms and the clusters on a sample, and only place the other documents.

    python benchmarks/sampling.py DATA [SET...]

The labelled sets are far smaller than the default sample, so the sample is shrunk to a part of each.
"""

import sys
from pathlib import Path

from quality import filled, scores
from running import name_of, records_of

from analogon.pipeline.sampling import words_of

SHARES = 0.5, 0.15


def main(data: str, *names: str) -> None:
    for path in sorted(Path(data, "topics").glob("*.jsonl.xz")):
        if not names or name_of(path) in names:
            with filled(records := records_of(path)) as pile:
                words = sum(map(words_of, pile.collection.profiles(pile.collection.view().keys)))
                print(f"{name_of(path):16} {len(records):5} fitted   {scores(pile, records)}", flush=True)
            for share in SHARES:
                with filled(records, sample_words=round(words * share)) as pile:
                    fitted = len(pile.collection.view().model.space)
                    print(f"{'':16} {fitted:5} fitted   {scores(pile, records)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
