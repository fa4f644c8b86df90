"""The real search engine and Redis, each started at most once in a test run and stopped at its end.

ANALOGON_TEST_SERVICES names the folder made by
`micromamba create -p FOLDER -c conda-forge opensearch=3.5 redis-server`.
ANALOGON_TEST_ELASTICSEARCH_URL points the tests at an engine that is already running instead.
`python -m tests.services` runs both in the foreground, for benchmarks and trials.
"""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest
import requests

# Read at import, before any fixture clears the environment.
PREFIX = os.environ.get("ANALOGON_TEST_SERVICES")
OUTSIDE_ENGINE = os.environ.get("ANALOGON_TEST_ELASTICSEARCH_URL")

START_SECONDS = 240
ENGINE_MODULES = ("transport-netty4", "reindex", "lang-painless", "analysis-common")


class Service:
    """A server on loopback that can be stopped, and started again on the same port."""

    scheme = ""

    def __init__(self):
        # Not under pytest's own temporary folder, which no other account may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="analogon-service-"))
        self.port = free_port()
        self.url = f"{self.scheme}://127.0.0.1:{self.port}"
        self.process = None
        atexit.register(self.remove)

    def start(self):
        """Returns when it answers. Does nothing if it is running."""
        if self.process:
            return
        log = self.folder / "output.log"
        with log.open("wb") as output:
            self.process = self.launch(stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd=self.folder)
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.1)

    def stop(self):
        """With SIGKILL, as a crash would."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Engine(Service):
    """OpenSearch. Its data outlives a restart."""

    scheme = "http"

    def __init__(self):
        self.installed = installed("libexec/opensearch")
        super().__init__()
        # OpenSearch refuses to run as root, and `nobody` has to read only this folder and the installed one.
        self.account = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        self.make_home()

    def make_home(self):
        """The installed home lacks a plugins folder, and most of its modules would only slow the start."""
        shutil.copytree(self.installed / "config", self.folder / "config")
        for name in ("modules", "plugins", "logs"):
            (self.folder / name).mkdir()
        for name in ("bin", "lib", "agent", *(f"modules/{module}" for module in ENGINE_MODULES)):
            (self.folder / name).symlink_to(self.installed / name)
        if self.account:
            for path in (self.folder, *self.folder.glob("*"), *self.folder.glob("config/*")):
                os.chown(path, self.account["user"], self.account["group"], follow_symlinks=False)

    def launch(self, **streams):
        settings = {
            "http.port": self.port,
            "transport.port": free_port(),
            "network.host": "127.0.0.1",
            "discovery.type": "single-node",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_HOME": str(self.folder),
            "OPENSEARCH_TMPDIR": str(self.folder / "logs"),
            "OPENSEARCH_JAVA_HOME": str(installed("lib/jvm")),
            # A short-lived engine spends more on the optimising compiler than it gains.
            "OPENSEARCH_JAVA_OPTS": os.environ.get("OPENSEARCH_JAVA_OPTS", "-XX:TieredStopAtLevel=1"),
        }
        command = [self.folder / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        try:
            return subprocess.Popen(command, env=environment, **self.account, **streams)
        except PermissionError as error:
            raise RuntimeError(f"the account `nobody` must be able to read {PREFIX} and {self.folder}") from error

    def answers(self):
        with suppress(requests.RequestException):
            return requests.get(f"{self.url}/_cluster/health?wait_for_status=yellow&timeout=1s", timeout=5).ok
        return False


class Redis(Service):
    """It keeps nothing on disk, so it restarts empty."""

    scheme = "redis"

    def __init__(self):
        self.program = installed("bin/redis-server")
        super().__init__()

    def launch(self, **streams):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--appendonly", "no"]
        return subprocess.Popen([self.program, *options], **streams)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5) as connection:
            connection.sendall(b"PING\r\n")
            return connection.recv(16).startswith(b"+PONG")
        return False


def engine():
    """The run's own engine, running. Only tests that stop it need this; others take `engine_url`."""
    return _running(Engine)


def redis():
    return _running(Redis)


def engine_url():
    return OUTSIDE_ENGINE or engine().url


@contextmanager
def engine_prefix(url):
    """A value for ANALOGON_ELASTICSEARCH_PREFIX that no other test has. Its indices are removed afterwards."""
    prefix = f"test-{uuid.uuid4().hex[:12]}"
    try:
        yield prefix
    finally:
        # Elasticsearch refuses to delete by wildcard.
        for name in requests.get(f"{url}/{prefix}*/_alias", timeout=60).json():
            requests.delete(f"{url}/{name}", timeout=60)


def installed(part):
    path = Path(PREFIX or "", part).absolute()
    if not PREFIX or not path.exists():
        pytest.skip(f"needs {part} under ANALOGON_TEST_SERVICES; see docs/development.md for how to install it")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@cache
def _only(kind):
    return kind()


def _running(kind):
    service = _only(kind)
    service.start()
    return service


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    print(f"ANALOGON_ELASTICSEARCH_URL={engine().url}\nANALOGON_REDIS_URL={redis().url}", flush=True)
    with suppress(KeyboardInterrupt):
        signal.pause()
