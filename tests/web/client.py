"""A client of a running server."""

import re
from urllib.parse import quote

import requests

from tests.waiting import eventually

PASSWORD = "a long admin password"


class Client(requests.Session):
    """Paths that begin with a slash are the server's own; others are under the collection."""

    def __init__(self, url, collection="default", token=None):
        super().__init__()
        self.url, self.collection, self.trust_env = url, collection, False
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, path, *, status=None, **options):
        path = path if path.startswith("/") else f"/api/v1/collections/{self.collection}/{path}".rstrip("/")
        options |= {"allow_redirects": False, "timeout": 60}
        response = super().request(method, self.url + path, **options)
        assert status is None or response.status_code == status, (response.status_code, response.text[:1000])
        return response

    def read(self, path, **params):
        return self.get(path, params=params, status=200).json()

    def found(self, q="", **params):
        return [hit["id"] for hit in self.read("search", q=q, limit=100, **params)["hits"]]

    def refusal(self, method, path, status, **options):
        """The detail of a problem, which must be in the standard form."""
        response = self.request(method, path, status=status, **options)
        assert response.headers["Content-Type"] == "application/problem+json"
        problem = response.json()
        assert (problem["status"], problem["title"], problem["type"]) == (
            status,
            response.reason.title(),
            "about:blank",
        )
        return problem["detail"]

    def settle(self):
        eventually(lambda: all(job["state"] != "running" for job in self.read("jobs")["jobs"]))

    def add(self, records, **params):
        response = self.post("documents", json=records, params=params)
        assert response.status_code in (200, 202), response.text
        self.settle()
        return response.json()

    def form_token(self, path):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.get(path, status=200).text)[1]

    def sign_in(self, name="admin", password=PASSWORD, *, status=303, **options):
        form = {"name": name, "password": password, "csrf_token": self.form_token("/sign-in")}
        return self.post("/sign-in", data=form, status=status, **options)


def encoded(text):
    return quote(text, safe="")
