import pytest

from analogon.notebook import Analogon
from analogon.operations.library import Library
from tests.store.stores import KINDS, settings_for


@pytest.fixture(params=KINDS)
def any_pile(request, tmp_path):
    """An empty collection on each store."""
    with settings_for(request.param, tmp_path / "data") as settings:
        yield Analogon(Library(settings))
