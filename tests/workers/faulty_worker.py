"""`analogon`, with places where a test can hold it, and a word that kills whoever analyses it."""

import os
import signal
import time
from pathlib import Path

from analogon.cli import main
from analogon.pipeline import staging
from analogon.pipeline.stages import batches, clustering

POISON = "hemlock"


def held(stage, function):
    def run(*arguments, **options):
        folder = Path(os.environ["FAULTS"])
        if (folder / f"hold-{stage}").exists():
            (folder / f"held-{stage}").touch()
        while (folder / f"hold-{stage}").exists():
            time.sleep(0.02)
        return function(*arguments, **options)

    return run


def poisoned(analyse):
    def run(documents):
        if any(POISON in document.text for document in documents):
            os.kill(os.getpid(), signal.SIGKILL)
        return analyse(documents)

    return run


if __name__ == "__main__":
    staging.analyse = poisoned(staging.analyse)
    batches.write_batch = held("indexing", batches.write_batch)
    clustering.build_model = held("clustering", clustering.build_model)
    main()
