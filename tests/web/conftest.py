import itertools
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.command import Command
from tests.notes import notes, write_lines
from tests.web.client import PASSWORD, Client
from tests.web.server import serving

_numbers = itertools.count()


@contextmanager
def _site(folder, **settings):
    """A server whose default collection has 60 dated notes on four subjects."""
    settings["ANALOGON_DATA"] = str(folder / "data")
    command = Command(settings)
    records = [note | {"date": f"2024-{n % 12 + 1:02}-15", "shelf": "ab"[n % 2]} for n, note in enumerate(notes(15))]
    command("index", write_lines(folder / "notes.jsonl", records))
    with serving(settings) as url:
        yield SimpleNamespace(url=url, command=command, settings=settings)


@pytest.fixture(scope="session")
def open_site(tmp_path_factory):
    with _site(tmp_path_factory.mktemp("open"), ANALOGON_MAX_BODY_MB="2", ANALOGON_MAX_UPLOAD_MB="4") as site:
        yield site


@pytest.fixture(scope="session")
def closed_site(tmp_path_factory):
    """With sign-in on. It trusts the tests as its proxy, so that each can come from an address of its own."""
    settings = {"ANALOGON_ADMIN_PASSWORD": PASSWORD, "ANALOGON_TRUSTED_PROXY": "127.0.0.1"}
    with _site(tmp_path_factory.mktemp("closed"), **settings) as site:
        for role in ("admin", "reader"):
            setattr(site, f"{role}_token", site.command.json("tokens", "add", role, "--role", role)["secret"])
        yield site


@pytest.fixture
def api(open_site):
    """On the default collection, which tests only read."""
    return Client(open_site.url)


@pytest.fixture
def own(open_site):
    """On a collection that does not exist yet."""
    return Client(open_site.url, f"own-{next(_numbers)}")


@pytest.fixture
def copy(api, own):
    """On a copy of the default collection."""
    own.post("restore", files={"file": api.get("backup", status=200).content}, status=200)
    return own
