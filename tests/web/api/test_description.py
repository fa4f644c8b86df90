import re
import subprocess
import sys
from pathlib import Path

import schemathesis

from analogon.web.api import ROUTES
from tests.notes import notes, write_lines
from tests.web.client import PASSWORD
from tests.web.server import serving

# Values that exist, so that most requests get past 404.
KNOWN_VALUES = """
[dictionaries]
collections.values = ["default"]
documents.values = ["baking-1", "baking-2", "railway-1", "orchard-1", "orchard-2", "astronomy-1"]
clusters.values = [1, 2, 3, 4]

[parameters]
"path.name" = { dictionary = "collections", probability = 0.9 }
"path.id" = { dictionary = "documents", probability = 0.6 }
"query.left" = { dictionary = "documents", probability = 0.8 }
"query.right" = { dictionary = "documents", probability = 0.8 }
"path.cluster_id" = { dictionary = "clusters", probability = 0.6 }
"""


def test_the_description_is_valid_openapi_and_tells_limits_and_meanings(api):
    description = api.read("/api/v1/openapi.json")
    schemathesis.openapi.from_dict(description).validate()
    search = description["paths"]["/api/v1/collections/{name}/search"]["get"]
    assert {one["name"]: one["schema"] for one in search["parameters"]}["limit"]["maximum"] == 1000
    assert "<mark>" in description["components"]["schemas"]["SearchHit"]["properties"]["snippet"]["description"]


def test_the_manual_names_every_call():
    manual = (Path(__file__).parents[3] / "docs" / "api.md").read_text(encoding="utf-8")
    named = {words.split()[-1] for words in re.findall(r"`([^`\n]+)`", manual)}
    assert {route.path.removeprefix("/collections/{name}/") for route in ROUTES} <= named


def test_schemathesis_finds_no_failure_and_no_departure(command, tmp_path):
    command("index", write_lines(tmp_path / "notes.jsonl", notes(10)))
    token = command.json("tokens", "add", "fuzzer", "--role", "admin")["secret"]
    (tmp_path / "schemathesis.toml").write_text(KNOWN_VALUES)
    options = {
        "--header": f"Authorization: Bearer {token}",
        "--phases": "examples,fuzzing",
        "--warnings": "off",
        "--max-examples": 10,
        "--seed": 1,
        "--generation-database": "none",
        "--exclude-operation-id": "delete_collection",
        # A request can fit its schema and still be refused with 400, as a cron line that means nothing is.
        "--exclude-checks": "positive_data_acceptance",
    }
    words = [str(word) for option in options.items() for word in option]
    with serving(command.settings | {"ANALOGON_ADMIN_PASSWORD": PASSWORD}) as url:
        fuzzer = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/api/v1/openapi.json", "--no-shrink", *words]
        run = subprocess.run(fuzzer, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr
    assert f"Tested: {len(ROUTES) - 1}" in run.stdout
