"""docker-compose.yml is checked by Compose, and its commands are started as plain processes."""

import json
import os
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from analogon.operations.admin.schedules import SCHEDULE, Schedule, get_schedule
from tests import services
from tests.command import Command
from tests.notes import note, notes
from tests.waiting import eventually

FILE = Path(__file__).parents[2] / "docker-compose.yml"
PASSWORDS = {
    "ELASTIC_PASSWORD": "for-the-engine",
    "REDIS_PASSWORD": "for-redis",
    "ANALOGON_ADMIN_PASSWORD": "for-admin",
}


def compose(passwords):
    command = [
        services.installed("bin/docker-compose"),
        "-f",
        FILE,
        "--env-file",
        os.devnull,
        "config",
        "--format=json",
    ]
    return subprocess.run(command, env=passwords, capture_output=True, text=True)


@pytest.fixture(scope="module")
def described():
    return json.loads(compose(PASSWORDS).stdout)["services"]


@pytest.mark.parametrize("missing", PASSWORDS)
def test_no_password_has_a_default(missing):
    refusal = compose({name: value for name, value in PASSWORDS.items() if name != missing})
    assert refusal.returncode != 0
    assert f"set {missing}" in refusal.stderr


def test_only_the_web_port_is_published_and_every_service_is_checked(described):
    assert [name for name, service in described.items() if service.get("ports")] == ["web"]
    assert all(service["healthcheck"]["test"] for service in described.values())
    assert described["elasticsearch"]["image"].startswith("elasticsearch:9.")


def test_its_commands_and_settings_make_a_working_service(described, deployment, tmp_path):
    port = services.free_port()
    for name in ("web", "worker", "scheduler"):
        settings = described[name]["environment"] | {"ANALOGON_DATA": str(tmp_path / name)}
        assert urlsplit(settings["ANALOGON_REDIS_URL"]).password == PASSWORDS["REDIS_PASSWORD"]
        local = {"8000": port, "0.0.0.0": "127.0.0.1"}
        arguments = [local.get(word, word) for word in described[name]["command"]]
        deployment.processes.append(Command(settings | deployment.variables).start(*arguments))
    deployment.await_worker()
    deployment.command(*described["worker"]["healthcheck"]["test"][2:])

    api = f"http://127.0.0.1:{port}/api/v1/collections/default"
    token = deployment.command.json("tokens", "add", "test", "--role", "admin")["secret"]
    http = requests.Session()
    eventually(lambda: answers(f"http://127.0.0.1:{port}/healthz"))
    assert http.get(f"{api}/search", timeout=60).status_code == 401
    http.headers["Authorization"] = f"Bearer {token}"
    deployment.pile.add(notes(5))
    deployment.pile.add([note("baking", 9)])
    assert http.get(f"{api}/search", timeout=60).json()["documents"] == 21

    http.put(f"{api}/schedule", json={"cron": "0 3 * * *", "timezone": "Asia/Urumqi"}, timeout=60).raise_for_status()
    collection = deployment.pile.collection
    collection.update(SCHEDULE, Schedule, lambda schedule: replace(schedule, since=time.time() - 2 * 86_400))
    assert eventually(lambda: get_schedule(collection).last_run).outcome == "done"
    assert collection.state().model.documents == 21


def answers(url):
    try:
        return requests.get(url, timeout=5).ok
    except requests.ConnectionError:
        return False
