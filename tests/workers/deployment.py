"""The team set-up as real processes: the engine, Redis and workers, none of which share a data folder."""

import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from analogon.errors import UnavailableError
from analogon.jobs.registry import list_jobs
from analogon.notebook import Analogon
from analogon.operations.opening import open_library
from analogon.settings import Settings
from tests.command import Command
from tests.waiting import eventually

FAULTY_WORKER = Path(__file__).with_name("faulty_worker.py")


@dataclass
class Deployment:
    folder: Path
    engine_url: str
    prefix: str
    redis_url: str
    processes: list = field(default_factory=list)

    def __post_init__(self):
        shared = {
            "elasticsearch_url": self.engine_url,
            "elasticsearch_prefix": self.prefix,
            "redis_url": self.redis_url,
        }
        self.variables = {f"ANALOGON_{name.upper()}": value for name, value in shared.items()}
        self.pile = Analogon(open_library(Settings(data=str(self.folder / "client"), **shared)))
        self.command = Command(self.variables | {"ANALOGON_DATA": str(self.folder / "client")})

    def start_worker(self):
        """One whose stages the test can hold; see `faulty_worker`."""
        own = self.folder / f"worker-{len(self.processes)}"
        settings = self.variables | {"ANALOGON_DATA": str(own), "FAULTS": str(self.folder)}
        self.processes.append(Command(settings).start("worker", program=[sys.executable, str(FAULTY_WORKER)]))
        self.await_worker()
        return self.processes[-1]

    def await_worker(self):
        eventually(self._has_worker)

    def start(self, *arguments):
        self.processes.append(self.command.start(*arguments, "--json", stdout=subprocess.PIPE))
        return self.processes[-1]

    def hold(self, stage):
        (self.folder / f"hold-{stage}").touch()

    def await_held(self, stage):
        eventually((self.folder / f"held-{stage}").exists)

    def release(self, stage):
        (self.folder / f"hold-{stage}").unlink()
        (self.folder / f"held-{stage}").unlink()

    def jobs(self):
        return list_jobs(self.pile.collection.store)

    def close(self):
        for process in self.processes:
            kill(process)

    def _has_worker(self):
        with suppress(UnavailableError):
            return self.pile.collection.library.runner.check()


def kill(process):
    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            children = psutil.Process(process.pid).children(recursive=True)
            process.kill()
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
    process.wait()


def ended(process, status=0):
    """The job that a command printed. It must end by itself within two minutes."""
    output, _ = process.communicate(timeout=120)
    assert process.returncode == status
    return json.loads(output)
