import uuid
from contextlib import closing

import pytest

from analogon.store.opening import open_store
from tests.store.stores import KINDS, settings_for


@pytest.fixture(scope="module", params=KINDS)
def store_settings(request, tmp_path_factory):
    with settings_for(request.param, tmp_path_factory.mktemp("data")) as settings:
        yield settings


@pytest.fixture(scope="module")
def store(store_settings):
    with closing(open_store(store_settings)) as store:
        yield store


@pytest.fixture
def name():
    """For a collection, or to start the names of records and blobs, in a store that a module's tests share."""
    return uuid.uuid4().hex[:12]


@pytest.fixture
def index(store, name):
    return store.index(name)
