"""Requests to the engine: retried briefly, given up quickly when it is down, and failing with the cause named."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from elastic_transport import ConnectionError as UnreachableError
from elastic_transport import ConnectionTimeout, TlsError, TransportError

from analogon.errors import AnalogonError, InvalidInputError, StoreFullError, UnavailableError
from analogon.messages import Message, message
from analogon.retrying import pauses
from analogon.settings import Settings
from analogon.store.elasticsearch import clients
from analogon.store.elasticsearch.clients import JSON, NDJSON, Client, Reply, Request

INDEX_MISSING = "index_not_found_exception"
INDEX_BLOCKED = "cluster_block_exception"
SILENCE_SECONDS = 1.0
PROBE_SECONDS = 2.8
RETRY_SECONDS = 1.5
BUSY_SECONDS = 12
"""An engine whose heap is full of garbage refuses requests until it next collects, which may be five seconds away."""

_HEAP_FULL = "circuit_breaking_exception"
_PASSING_STATUSES = (429, 502, 503, 504)
_GREETING = Request("GET", "/")

Json = dict[str, Any]
T = TypeVar("T")
_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

# By process, because a forked child has none of its parent's threads.
_idle: defaultdict[int, list[_Inbox]] = defaultdict(list)


class RefusedError(UnavailableError):
    """The engine answered with an error, which some callers expect and handle by its status or kind."""

    def __init__(self, cause: Message, status: int = 0, kind: str = "") -> None:
        super().__init__(cause)
        self.status = status
        self.kind = kind


def is_busy(status: int, kind: str) -> bool:
    """A full disk gives 429 too, but as a block, which waiting will not cure."""
    return kind == _HEAP_FULL or (status == 429 and kind != INDEX_BLOCKED)


def _is_worth_retrying(failure: AnalogonError, since: float) -> bool:
    """Whether to try again after a temporary failure. A busy engine is waited for longer than one that is down."""
    was_busy = isinstance(failure, RefusedError) and is_busy(failure.status, failure.kind)
    return was_busy or time.monotonic() - since < RETRY_SECONDS


def path(*segments: str) -> str:
    return "".join(f"/{quote(segment, safe='')}" for segment in segments)


class Connection:
    def __init__(self, settings: Settings) -> None:
        self._node = clients.configure_node(settings)
        self.timeout = settings.elasticsearch_timeout
        self.address = f"{self._node.scheme}://{self._node.host}:{self._node.port}{self._node.path_prefix}"
        # By process, because a forked child must not share its parent's sockets.
        self._clients: dict[int, Client] = {}

    def call(self, method: str, target: str, body: object = None, **parameters: str | int) -> Any:
        """The decoded answer. A body of bytes is sent as lines of JSON."""
        media_type = NDJSON if isinstance(body, bytes) else JSON
        encoded = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        request = Request(method, f"{target}?{urlencode(parameters)}" if parameters else target, encoded, media_type)
        return self._send_with_retries(self._get_client(), request, accept=()).body

    def search(self, index: str, body: Json, **parameters: str) -> Json:
        """Fails if a shard is missing. By default the engine would return partial results."""
        reply: Json = self.call(
            "POST", path(index, "_search"), body, allow_partial_search_results="false", **parameters
        )
        return reply

    def fetch_documents(self, index: str, body: Json, **parameters: str) -> list[Json]:
        """A multi-get. It reports errors per document, such as while the index is being created, so it retries here."""
        began = time.monotonic()
        for _ in pauses(BUSY_SECONDS):
            documents = self.call("POST", path(index, "_mget"), body, **parameters)["docs"]
            errors = [document["error"] for document in documents if "error" in document]
            if not errors:
                return [document for document in documents if document["found"]]
            failure = self.explain_refusal(503, errors[0])
            if errors[0]["type"] == INDEX_MISSING or not _is_worth_retrying(failure, began):
                break
        raise failure

    def refresh(self, index: str) -> None:
        for _ in pauses(RETRY_SECONDS):
            shards = self.call("POST", path(index, "_refresh"))["_shards"]
            if shards["successful"] and not shards["failed"]:
                return
        raise self.not_ready(index)

    def close(self) -> None:
        if client := self._clients.pop(os.getpid(), None):
            client.close()

    def explain_refusal(self, status: int, error: object) -> AnalogonError:
        kind, reason = _parse_error(error)
        address = self.address
        if status == 401:
            # The engine's own reason would name the user.
            cause = message(
                "The search engine at %(address)s did not accept the credentials. "
                "Check ANALOGON_ELASTICSEARCH_API_KEY, or the user name and password.",
                address=address,
            )
            return RefusedError(cause, status)
        if kind == INDEX_BLOCKED and "disk usage exceeded" in str(reason):
            return StoreFullError(
                "The disk of the search engine at %(address)s is full: %(reason)s", address=address, reason=reason
            )
        if status == 413:
            cause = message("A request was too large for the search engine at %(address)s.", address=address)
            return RefusedError(cause, status)
        if "maxClauseCount" in str(reason) or kind.endswith("_clauses"):
            return InvalidInputError("The query has too many words for the search engine. Shorten it.")
        cause = message(
            "The search engine at %(address)s answered %(status)s: %(kind)s %(reason)s",
            address=address,
            status=status,
            kind=kind,
            reason=reason,
        )
        return RefusedError(cause, status, kind)

    def not_ready(self, index: str) -> UnavailableError:
        return UnavailableError(
            "The search engine at %(address)s has not yet started every shard of %(index)s.",
            address=self.address,
            index=index,
        )

    def _get_client(self) -> Client:
        if client := self._clients.get(os.getpid()):
            return client
        client = clients.plain_client(self._node)
        try:
            # An account that may not see the cluster's details still learns from the headers what answered.
            greeting = self._send_with_retries(client, _GREETING, accept=(403,))
        except AnalogonError:
            client.close()
            raise
        if greeting.from_elasticsearch:
            client.close()
            client = clients.official_client(self._node)
        return self._clients.setdefault(os.getpid(), client)

    def _send_with_retries(self, client: Client, request: Request, accept: tuple[int, ...]) -> Reply:
        """Every request that the store makes is safe to repeat."""
        failure: AnalogonError
        began = time.monotonic()
        for _ in pauses(BUSY_SECONDS):
            try:
                reply = self._send_while_alive(client, request)
            except TransportError as error:
                failure = UnavailableError(self._explain_failure(error))
                may_pass = isinstance(error, UnreachableError) and not isinstance(error, TlsError)
            else:
                if reply.status in accept or (200 <= reply.status < 300 and isinstance(reply.body, dict)):
                    return reply
                detail = reply.body.get("error") if isinstance(reply.body, dict) else None
                failure = self.explain_refusal(reply.status, detail)
                may_pass = reply.status in _PASSING_STATUSES
            if not (may_pass and _is_worth_retrying(failure, began)):
                break
        raise failure

    def _send_while_alive(self, client: Client, request: Request) -> Reply:
        """Waits for a slow answer only while the engine answers a probe, which a frozen or cut-off one does not."""
        answer = run_in_background(partial(client.send, request))
        while not wait([answer], SILENCE_SECONDS).done:
            probe = run_in_background(partial(client.send, _GREETING))
            if not wait([answer, probe], PROBE_SECONDS, FIRST_COMPLETED).done:
                raise UnavailableError(
                    "The search engine at %(address)s does not answer. Check that it is running.", address=self.address
                )
            if not answer.done():
                probe.result()
        return answer.result()

    def _explain_failure(self, error: TransportError) -> Message:
        detail: BaseException = error
        while detail.__cause__:
            detail = detail.__cause__
        if isinstance(error, TlsError):
            return message(
                "The search engine at %(address)s could not be reached over TLS: %(detail)s. "
                "Check the URL and ANALOGON_ELASTICSEARCH_CA_FILE.",
                address=self.address,
                detail=detail,
            )
        if isinstance(error, ConnectionTimeout):
            return message(
                "The search engine at %(address)s took more than %(seconds)s s (ANALOGON_ELASTICSEARCH_TIMEOUT) "
                "over a request.",
                address=self.address,
                seconds=f"{self.timeout:g}",
            )
        if isinstance(error, UnreachableError):
            return message(
                "The search engine at %(address)s cannot be reached: %(detail)s. "
                "Check that it is running, and ANALOGON_ELASTICSEARCH_URL.",
                address=self.address,
                detail=detail,
            )
        return message(
            "The search engine at %(address)s did not answer in JSON. Check ANALOGON_ELASTICSEARCH_URL.",
            address=self.address,
        )


def _parse_error(error: object) -> tuple[str, str | Message]:
    if not isinstance(error, dict):
        return "", message("(not an answer of Elasticsearch or OpenSearch; check ANALOGON_ELASTICSEARCH_URL)")
    cause = next(iter(error.get("root_cause", ())), error)
    return str(cause.get("type", "")), str(cause.get("reason") or error.get("reason"))[:500]


def run_in_background(call: Callable[[], T]) -> Future[T]:
    """Start the call at once on another thread. The caller may stop waiting for it.

    The threads are daemons, unlike an executor's, so an abandoned call does not keep the process alive. They are
    reused, because starting one takes as long as a small request.
    """
    future: Future[T] = Future()
    try:
        inbox = _idle[os.getpid()].pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve_inbox, args=[inbox], name="engine", daemon=True).start()
    inbox.put((call, future))
    return future


def _serve_inbox(inbox: _Inbox) -> None:
    while True:
        _run_call(*inbox.get())
        _idle[os.getpid()].append(inbox)


def _run_call(call: Callable[[], T], future: Future[T]) -> None:
    try:
        future.set_result(call())
    except Exception as error:
        future.set_exception(error)
