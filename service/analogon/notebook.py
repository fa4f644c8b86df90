"""A collection from Python. Calls return when their work is done, with the values that the API returns as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from analogon.errors import AnalogonError, InvalidInputError
from analogon.jobs.records import Job
from analogon.model.view import Cluster
from analogon.operations import categories, importing, jobs
from analogon.operations.collection import Collection
from analogon.operations.documents import Deletion, delete_documents, get_document
from analogon.operations.exporting import export_records
from analogon.operations.filters import Filters
from analogon.operations.library import Library
from analogon.operations.records import DocumentRecord
from analogon.operations.search import SearchResults, search
from analogon.operations.similar import SimilarHit, similar
from analogon.readers.items import ReadOptions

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
        return search(
            self.collection,
            query,
            _filters(filters),
            limit=limit,
            offset=offset,
            sort=sort,
            fold_versions=fold_versions,
        )

    def similar(
        self, *ids: str, text: str = "", limit: int = 10, fold_versions: bool = False, **filters: Any
    ) -> list[SimilarHit]:
        return similar(self.collection, ids, text, _filters(filters), limit=limit, fold_versions=fold_versions).hits

    def clusters(self) -> list[Cluster]:
        return self.collection.view().clusters()

    def recluster(self, *, fresh: bool = False, **options: Any) -> list[Cluster]:
        chosen = self.collection.state().clustering.overridden(**options)
        self._finished(jobs.recluster(self.collection, chosen, fresh=fresh))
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
        details = jobs.job_details(self.collection, jobs.wait(self.collection, job).id)
        if details.state != "done":
            raise AnalogonError(details.error or "The job was cancelled.")
        return details


def _filters(given: Mapping[str, Any]) -> Filters:
    def listed(value: Any) -> Any:
        return [value] if isinstance(value, str | int) else value

    if unknown := given.keys() - set(Filters.__slots__):
        raise InvalidInputError(
            "There is no filter %(unknown)s. Choose from %(slots)s.",
            unknown=repr(min(unknown)),
            slots=", ".join(Filters.__slots__),
        )
    values = {name: listed(value) for name, value in given.items()}
    values["metadata"] = {name: list(map(str, listed(value))) for name, value in given.get("metadata", {}).items()}
    try:
        return msgspec.convert(values, Filters)
    except msgspec.ValidationError as error:
        raise InvalidInputError("A filter is not valid: %(error)s", error=error) from error
