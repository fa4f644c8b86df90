"""A server on loopback that answers as Elasticsearch 9 does, and has the real test engine do the work."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

VENDOR = "application/vnd.elasticsearch+"
COMPATIBLE = "; compatible-with=9"
HANG_UP = object()


@dataclass(frozen=True)
class Seen:
    method: str
    target: str
    headers: dict
    body: bytes


class StandIn(ThreadingHTTPServer):
    """`meddle(request, forward)` may answer in the engine's place with a status and a body, or hang up."""

    def __init__(self, engine_url, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.engine_url, self.seen = engine_url, []
        self.meddle = lambda request, forward: None
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def forward(self, request):
        if request.target == "/":
            return 200, {"version": {"number": "9.0.0"}}
        media_type = "application/x-ndjson" if "_bulk" in request.target else "application/json"
        url = self.engine_url + request.target
        answer = requests.request(request.method, url, data=request.body, headers={"content-type": media_type})
        return answer.status_code, answer.json()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Seen(self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        self.server.seen.append(request)
        outcome = self.server.meddle(request, self.server.forward) or self.server.forward(request)
        if outcome is HANG_UP:
            return
        status, body = outcome
        json_type = f"{VENDOR}json;compatible-with=9" if VENDOR in headers.get("accept", "") else "application/json"
        content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if isinstance(body, str) else json_type)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("X-Elastic-Product", "Elasticsearch")
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def standing_in(engine_url=None, tls=None):
    with StandIn(engine_url, tls) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def error(status, kind, reason="because"):
    return status, {"error": {"type": kind, "reason": reason}}
