"""A document as it is shown and exported: its own fields, and what the collection knows of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analogon.model.view import View
from analogon.operations.collection import Collection
from analogon.operations.search import clusters_of, version_marks
from analogon.operations.sorting import sorting_of
from analogon.operations.summaries import summary_of
from analogon.store.protocol import Entry


@dataclass(frozen=True, slots=True)
class DocumentRecord:
    id: str
    title: str
    text: str
    language: str
    metadata: dict[str, Any]
    pages: tuple[int, ...]
    """The offset in the text at which each page begins."""
    keyphrases: tuple[str, ...]
    composite_terms: tuple[str, ...]
    semantic_strings: tuple[str, ...]
    summary: str
    cluster: int | None
    cluster_label: str | None
    duplicate_of: str | None
    category: str | None
    categories: tuple[str, ...]
    """Surest first, so `category` is the first of them."""
    suggested_category: str | None


def records_of(collection: Collection, view: View, entries: Sequence[Entry]) -> list[DocumentRecord]:
    keys = np.array([entry.profile.key for entry in entries], np.int64)
    categorised, records = sorting_of(collection, view).categories_of(keys), []
    places = zip(version_marks(collection, view, keys), clusters_of(view, keys), categorised, strict=True)
    for entry, ((_, duplicate_of), (cluster, label), (categories, guess)) in zip(entries, places, strict=True):
        document, description = entry.document, entry.description
        records.append(
            DocumentRecord(
                id=document.id,
                title=document.title,
                text=document.text,
                language=entry.profile.language,
                metadata=document.metadata,
                pages=document.pages,
                keyphrases=tuple(phrase.text for phrase in description.keyphrases),
                composite_terms=description.composite_terms,
                semantic_strings=description.semantic_strings,
                summary=summary_of(document, description),
                cluster=cluster,
                cluster_label=label,
                duplicate_of=duplicate_of,
                category=categories[0] if categories else None,
                categories=categories,
                suggested_category=guess,
            )
        )
    return records
