"""A collection from Python. Calls return when their work is done, with the values that the API returns as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from analogon.collection.library import Collection, Library
from analogon.errors import AnalogonError, InvalidInputError
from analogon.jobs.registry import Job
from analogon.model.view import Cluster
from analogon.operations import categories
from analogon.operations.admin import jobs
from analogon.operations.clusters import links
from analogon.operations.documents.exporting import export_records
from analogon.operations.documents.stored import Deletion, DocumentRecord, delete_documents, get_document
from analogon.operations.ingest import importing
from analogon.operations.search.by_words import SearchResults, search
from analogon.operations.search.filters import METADATA, Filters, parse_filters
from analogon.operations.search.requests import SearchRequest, SimilarRequest
from analogon.operations.search.similar import SimilarHit, similar
from analogon.pipeline import control
from analogon.readers.items import ReadOptions

if TYPE_CHECKING:
    import networkx as nx

SOURCE = "python"


class Analogon:
    """Filters are keyword arguments with one value or a list, such as `language="ru"` or `cluster=[3, 5]`."""

    def __init__(self, library: Library) -> None:
        self._library = library

    @property
    def collection(self) -> Collection:
        """What the functions in `analogon.operations` take."""
        return self._library.collection()

    def __len__(self) -> int:
        return self.collection.size()

    def index(
        self, *paths: str | Path, replace: bool = False, prune: bool = False, force: bool = False, **reading: Any
    ) -> jobs.JobDetails:
        """Import files and folders. What could not be read is in the result's `rejections`."""
        options = importing.ImportOptions(ReadOptions(**reading), replace, prune, force)
        return self._finished(importing.import_paths(self.collection, [Path(path) for path in paths], options))

    def add(self, records: Iterable[str | Mapping[str, Any]], *, replace: bool = False) -> jobs.JobDetails:
        """Import texts, or records with the keys of JSON Lines."""
        given = [records] if isinstance(records, str | Mapping) else records
        rows = ({"text": row} if isinstance(row, str) else dict(row) for row in given)
        return self._finished(importing.import_records(self.collection, rows, SOURCE, replace=replace))

    def search(
        self,
        query: str = "",
        *,
        limit: int = 10,
        offset: int = 0,
        sort: str | None = None,
        fold_versions: bool = False,
        **filters: Any,
    ) -> SearchResults:
        request = SearchRequest(query, _filters(filters), limit, offset, sort or "", fold_versions)
        return search(self.collection, request)

    def similar(
        self,
        *ids: str,
        text: str = "",
        unlike: str | Iterable[str] = (),
        query: str = "",
        limit: int = 10,
        fold_versions: bool = False,
        **filters: Any,
    ) -> list[SimilarHit]:
        """`unlike` names documents that show what is not wanted, and `query` narrows the hits."""
        request = SimilarRequest(ids, text, tuple(_listed(unlike)), query, _filters(filters), limit, fold_versions)
        return similar(self.collection, request).hits

    def clusters(self) -> list[Cluster]:
        return self.collection.view().clusters()

    def cluster_graph(self, within: int | None = None) -> "nx.Graph":
        """The links between the top-level clusters, or between one cluster's sub-clusters, as a NetworkX graph."""
        return links.as_networkx(links.cluster_graph(self.collection, within))

    def recluster(self, *, fresh: bool = False, **options: Any) -> list[Cluster]:
        chosen = self.collection.state().clustering.with_changes(**options)
        self._finished(control.recluster(self.collection, chosen, fresh=fresh))
        return self.clusters()

    def learn(
        self, examples: Mapping[str, str | Iterable[str]], *, replace: bool = False, method: str | None = None
    ) -> categories.Learning:
        """Teach categories by example: for each document's id, one category or several."""
        given = [
            categories.Example(document_id, (names,) if isinstance(names, str) else tuple(names))
            for document_id, names in examples.items()
        ]
        return categories.learn(self.collection, given, replace=replace, method=method)

    def categories_of(self, document_id: str) -> categories.DocumentCategories:
        return categories.categories_of(self.collection, document_id)

    def get(self, document_id: str) -> DocumentRecord:
        return get_document(self.collection, document_id)

    def documents(self, query: str = "", **filters: Any) -> Iterator[DocumentRecord]:
        return export_records(self.collection, query, _filters(filters))

    def delete(self, *ids: str) -> Deletion:
        return delete_documents(self.collection, ids)

    def _finished(self, job: Job) -> jobs.JobDetails:
        details = jobs.job_details(self.collection, control.wait(self.collection, job).id)
        if details.state != "done":
            raise AnalogonError(details.failure or "The job was cancelled.")
        return details


def _filters(given: dict[str, Any]) -> Filters:
    metadata, ranges = given.pop("metadata", {}), given.pop("ranges", {})
    named = given | {f"{METADATA}.{name}": value for name, value in metadata.items()}
    pairs = [(name, value) for name, values in named.items() for value in _listed(values)]
    for name, bounds in msgspec.to_builtins(ranges).items():
        if not isinstance(bounds, dict):
            raise InvalidInputError("A filter is not valid: %(error)s", error=f"{name!r} needs a `min` or a `max`.")
        pairs += [(f"{end}.{name}", bound) for end, bound in bounds.items()]
    return parse_filters(pairs)


def _listed(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
