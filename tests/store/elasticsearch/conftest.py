from contextlib import closing
from dataclasses import replace

import pytest

from analogon.store.opening import open_store
from tests.store.elasticsearch.stand_in import standing_in
from tests.store.stores import settings_for


@pytest.fixture(scope="module")
def store_settings(tmp_path_factory):
    with settings_for("elasticsearch", tmp_path_factory.mktemp("data")) as settings:
        yield settings


@pytest.fixture
def stand_in(store_settings):
    with standing_in(store_settings.elasticsearch_url) as server:
        yield server


@pytest.fixture
def proxied(store_settings, stand_in):
    """The same store as `store`, reached through the stand-in and so with the official client."""
    with closing(open_store(replace(store_settings, elasticsearch_url=stand_in.url))) as store:
        yield store
