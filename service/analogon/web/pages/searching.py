"""Search, its suggestions and export, and the page of a phrase."""

from flask import jsonify, render_template, request
from werkzeug import Response

from analogon.operations.clusters.browsing import cluster_hits
from analogon.operations.clusters.phrases import phrase_report
from analogon.operations.search.by_words import FacetValue, search
from analogon.operations.search.filters import METADATA, Filters
from analogon.operations.search.requests import SearchRequest
from analogon.operations.search.suggestions import did_you_mean, suggest
from analogon.store.metadata import date_of, number_of
from analogon.web.access import reader
from analogon.web.pages.routing import PAGE_SIZE, collection, needs_documents, page_offset, section
from analogon.web.queries import filters_from, query_of
from analogon.web.transfers import export_download

FACET_PREFIX = f"{METADATA}."

pages = section("search_pages")


@pages.get("/")
@reader
@needs_documents
def results() -> str:
    query, filters = request.args.get("q", "").strip(), filters_from(request.args)
    is_grouped, sort = "grouped" in request.args, request.args.get("sort", "")
    limit, fold = 0 if is_grouped else PAGE_SIZE, "fold_versions" in request.args
    found = search(collection(), SearchRequest(query, filters, limit, page_offset(), sort, fold))
    view = collection().view()
    return render_template(
        "search.html",
        query=query,
        filters=query_of(filters),
        cluster_labels={str(cluster): view.cluster(cluster).label for cluster in filters.cluster},
        results=found,
        ordered=_ordered_fields(found.facets, filters),
        groups=cluster_hits(collection(), query, filters) if is_grouped else None,
        meant=did_you_mean(collection(), query) if found.partial or not found.total else None,
    )


@pages.get("/suggestions")
@reader
def suggestions() -> Response:
    return jsonify(suggest(collection(), request.args.get("q", "")).phrases)


@pages.get("/export")
@reader
def export() -> Response:
    file_format, query = request.args.get("format", "jsonl"), request.args.get("q", "")
    return export_download(collection(), file_format, query, filters_from(request.args))


@pages.get("/phrase")
@reader
@needs_documents
def phrase() -> str:
    report = phrase_report(collection(), request.args.get("text", ""), limit=PAGE_SIZE, offset=page_offset())
    return render_template("phrase.html", report=report)


def _ordered_fields(facets: dict[str, list[FacetValue]], filters: Filters) -> dict[str, str]:
    """The metadata that can be sorted by and bounded, each with its kind of input: `date` or `number`."""
    samples: dict[str, list[object]] = {
        name.removeprefix(FACET_PREFIX): [facet.value for facet in values]
        for name, values in facets.items()
        if name.startswith(FACET_PREFIX) and all(number_of(facet.value) is not None for facet in values)
    }
    samples |= {name: [bounds.min, bounds.max] for name, bounds in filters.ranges.items()}
    return {name: "number" if date_of({name: values}) is None else "date" for name, values in samples.items()}
