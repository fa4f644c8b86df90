import pytest

from tests import services
from tests.workers.deployment import Deployment


@pytest.fixture
def deployment(request, tmp_path):
    """With no worker yet. A test that stops the engine asks for `own_engine` too."""
    url = services.engine().url if "own_engine" in request.fixturenames else services.engine_url()
    with services.engine_prefix(url) as prefix:
        deployment = Deployment(tmp_path, url, prefix, services.redis().url)
        yield deployment
        deployment.close()


@pytest.fixture
def own_engine():
    return services.engine()
