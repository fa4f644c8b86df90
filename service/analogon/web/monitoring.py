"""Health checks, Prometheus metrics and the log of requests."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from flask import Flask, Response, g, jsonify, request
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder

from analogon.collection.library import Library, list_collections
from analogon.errors import UnavailableError
from analogon.operations.admin.jobs import list_jobs
from analogon.operations.admin.status import health, queue_depth
from analogon.web.access import Access, public, reader
from analogon.web.guard import SAFE_METHODS

logger = logging.getLogger(__name__)

WARM_UP_SECONDS = 4
JOB_STATES = ("running", "interrupted", "done", "failed", "cancelled")
_METHODS = (*SAFE_METHODS, "POST", "PUT", "PATCH", "DELETE")


@dataclass(frozen=True, eq=False)
class _LibraryCollector:
    library: Library

    def collect(self) -> Iterator[Metric]:
        parts = health(self.library)
        up = GaugeMetricFamily("analogon_up", "Whether a part can be used.", labels=["part"])
        for name, part in parts.items():
            up.add_metric([name], part.ok)
        yield up
        if parts["store"].ok:
            yield GaugeMetricFamily("analogon_queue_depth", "Parts of jobs that wait.", queue_depth(self.library))
            yield from self._collections()

    def _collections(self) -> Iterator[Metric]:
        documents = GaugeMetricFamily("analogon_documents", "Documents stored.", labels=["collection"])
        jobs = GaugeMetricFamily("analogon_jobs", "Jobs on record.", labels=["collection", "state"])
        built = GaugeMetricFamily(
            "analogon_model_built_timestamp_seconds", "When the live model was built.", labels=["collection"]
        )
        for summary in list_collections(self.library):
            collection = self.library.collection(summary.name)
            documents.add_metric([summary.name], summary.documents)
            states = Counter(job.state for job in list_jobs(collection))
            for state in JOB_STATES:
                jobs.add_metric([summary.name, state], states[state])
            if model := collection.state().model:
                built.add_metric([summary.name], model.built)
        yield from (documents, jobs, built)


def install(app: Flask, library: Library, warm: threading.Event | None) -> None:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_LibraryCollector(library))
    labels = ["method", "route", "status"]
    durations = Histogram("analogon_request_duration_seconds", "Time to answer.", labels, registry=registry)

    @app.before_request
    def start_clock() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def record(response: Response) -> Response:
        _record_request(response.status_code, durations)
        return response

    @app.get("/healthz")
    @public
    def healthz() -> Response:
        # Whoever waits for this answer before sending work finds the first request as quick as the rest.
        if warm:
            warm.wait(WARM_UP_SECONDS)
        return jsonify(ok=True)

    @app.get("/readyz")
    @public
    def readyz() -> Response:
        """Anyone may ask, so the answer leaves out the cause of a failure, which may hold an address."""
        parts = {name: part.ok for name, part in health(library).items()}
        if not parts["store"]:
            raise UnavailableError("The store cannot be used.")
        return jsonify(parts)

    @app.get("/metrics")
    @reader
    def metrics() -> Response:
        encode, media_type = choose_encoder(request.headers.get("Accept", ""))
        return Response(encode(registry), content_type=media_type)


def _record_request(status: int, durations: Histogram) -> None:
    """Record the route's pattern, not its address: queries and ids are private, and would make endless labels."""
    seconds = time.perf_counter() - g.started
    route = request.url_rule.rule if request.url_rule else "none"
    method = request.method if request.method in _METHODS else "other"
    durations.labels(method, route, status).observe(seconds)
    is_write = method not in SAFE_METHODS and g.get("access") is Access.ADMIN
    level = logging.WARNING if status >= 500 else logging.INFO if is_write or status in (401, 403) else logging.DEBUG
    if logger.isEnabledFor(level):
        fields = {
            "method": method,
            "route": route,
            "collection": g.get("collection_name"),
            "status": status,
            "ms": round(seconds * 1000, 1),
            "user": g.visitor.name if "visitor" in g else None,
            "address": request.remote_addr,
        }
        logger.log(level, "Request", extra=fields)
