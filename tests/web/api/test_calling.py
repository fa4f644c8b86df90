import pytest

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("limit=many", "limit"),
        ("limit=1001", "1000"),
        ("limit=1&limit=2", "once"),
        ("offset=-1", "offset"),
        ("langauge=ru", "langauge"),
        ("cluster=first", "cluster"),
        ("min.date=soon", "soon"),
        pytest.param("q=" + "a" * 10_001, "10000", id="long query"),
    ],
)
def test_a_bad_parameter_is_named(api, query, named):
    assert named in api.refusal("GET", f"search?{query}", 400)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b'{"ids": ', "not valid JSON"),
        (b'{"text": "\xff"}', "UTF-8"),
        (b'{"text": "\\ud800"}', "not valid JSON"),
        (b'{"ids": "baking-1"}', "'ids'"),
        (b'{"text": "a", "filters": {"ranges": {"date": {"from": 1}}}}', "min, max"),
        (b"[]", "object"),
        (b"", "Give the id"),
        pytest.param(b"[" * 500_000, "nested", id="deep"),
    ],
)
def test_a_bad_body_is_explained(api, body, named):
    assert named in api.refusal("POST", "similar", 400, data=body, headers=JSON)


def test_deep_metadata_is_refused(own):
    body = b'{"text": "a", "deep": ' + b"[" * 200 + b"]" * 200 + b"}"
    assert "32 levels" in own.refusal("POST", "documents", 400, data=body, headers=JSON)


def test_a_form_is_not_taken_for_json(own):
    assert "Content-Type" in own.refusal("POST", "documents", 415, data="{}", headers={"Content-Type": "text/plain"})


def test_limits_name_their_settings(own):
    def status(method, path, **options):
        response = own.request(method, path, **options)
        assert response.status_code != 413 or "ANALOGON_MAX_BODY_MB" in response.json()["detail"]
        return response.status_code

    assert status("POST", "documents", json={"text": "a " * 1_100_000}) == 413
    assert status("POST", "documents", data=iter([b" " * 1_100_000] * 2), headers=JSON) == 413
    assert status("POST", "/api/v1/preview", files={"file": ("a.txt", b"a " * 1_500_000)}) == 200
    assert status("POST", "files", files={"file": ("a.txt", b"a " * 2_100_000)}) == 413
    assert status("POST", "files", files=[("file", ("a.txt", b"a"))] * 1001) == 413
    own.refusal("GET", "", 404)


def test_unknown_addresses_and_methods(api):
    api.refusal("GET", "/api/v1/nothing", 404)
    api.refusal("DELETE", "search", 405)
    assert "GET" in api.delete("search").headers["Allow"]
