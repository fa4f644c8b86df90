import os

import hypothesis
import pytest

import analogon
from analogon.notebook import Analogon
from analogon.operations.opening import open_library
from tests.command import Command
from tests.store.stores import KINDS, settings_for

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI", "").lower() == "true":
        report.outcome, report.longrepr = "failed", f"Not run: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    """Neither the developer's settings nor a `.env` file may point a test at real data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("ANALOGON_") and not name.startswith("ANALOGON_TEST_"):
                patch.delenv(name)
        patch.setenv("ANALOGON_DATA", str(tmp_path_factory.mktemp("default-data")))
        patch.chdir(tmp_path_factory.mktemp("working-folder"))
        yield


@pytest.fixture
def pile(tmp_path):
    """An empty collection on the embedded store, through the Python entry point."""
    return analogon.open(data=tmp_path / "data")


@pytest.fixture
def command(tmp_path):
    """The command line on the same collection as `pile`."""
    return Command({"ANALOGON_DATA": str(tmp_path / "data")})


@pytest.fixture(params=KINDS)
def any_pile(request, tmp_path):
    """An empty collection on each store."""
    with settings_for(request.param, tmp_path / "data") as settings:
        yield Analogon(open_library(settings))
