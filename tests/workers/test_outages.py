import requests

from tests.notes import notes
from tests.web.server import serving


def test_pages_and_the_api_name_the_part_that_is_down(deployment, own_engine):
    settings = deployment.variables | {"ANALOGON_DATA": str(deployment.folder / "web")}
    with serving(settings) as url:
        api = f"{url}/api/v1/collections/default"
        refusal = requests.post(f"{api}/documents", json=notes(1), timeout=60)
        assert (refusal.status_code, "No worker is running" in refusal.json()["detail"]) == (503, True)

        with own_engine.stopped():
            for address in (f"{api}/search?q=frost", f"{url}/"):
                answer = requests.get(address, timeout=60)
                assert (answer.status_code, f"127.0.0.1:{own_engine.port}" in answer.text) == (503, True)
        assert requests.get(f"{api}/search?q=frost", timeout=60).json()["total"] == 0
