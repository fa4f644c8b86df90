import json
import re
import subprocess
import sys
from pathlib import Path

import schemathesis

from analogon.web.api import ROUTES
from tests.web.client import Client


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


def test_schemathesis_finds_no_failure_and_no_departure(closed_site, tmp_path):
    admin = Client(closed_site.url, token=closed_site.admin_token)
    fuzzed = Client(closed_site.url, "fuzzed", closed_site.admin_token)
    fuzzed.post("restore", files={"file": admin.get("backup").content}, status=200)
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.name" = "fuzzed"\n')
    options = {
        "--header": f"Authorization: Bearer {closed_site.admin_token}",
        "--phases": "examples,fuzzing",
        "--max-examples": 10,
        "--seed": 1,
        "--generation-database": "none",
        "--exclude-operation-id": "delete_collection",
        # A request can fit its schema and still be refused with 400, as a cron line that means nothing is.
        "--exclude-checks": "positive_data_acceptance",
        "--report-json-path": "report.json",
    }
    words = [str(word) for option in options.items() for word in option]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{closed_site.url}/api/v1/openapi.json", *words]
    run = subprocess.run([*command, "--no-shrink"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr
    assert f"Tested: {len(ROUTES) - 1}" in run.stdout
