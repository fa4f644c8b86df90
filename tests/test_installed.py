"""The built wheel holds all that the product needs."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]
PACKAGES = ["service/analogon", "workers/analogon_workers", "mappings/analogon_mappings"]


def test_the_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    for package in map(ROOT.joinpath, PACKAGES):
        files = [path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert [path for path in files if not (site / path.relative_to(package.parent)).exists()] == []

    def run(*arguments):
        settings = os.environ | {"PYTHONPATH": str(site), "ANALOGON_DATA": str(tmp_path / "data")}
        return subprocess.run([sys.executable, *arguments], env=settings, stdout=subprocess.PIPE, check=True).stdout

    assert run("-c", "import analogon; print(analogon.__file__)").startswith(bytes(site))
    run("-m", "analogon", "index", ROOT / "examples")
    languages = json.loads(run("-m", "analogon", "search", "", "--json"))["facets"]["language"]
    assert {language["value"] for language in languages} == {"en", "ru", "ug", "zh"}
    assert len(json.loads(run("-m", "analogon", "clusters", "--json"))["clusters"]) >= 8
