"""The report of near-duplicates."""

from dataclasses import dataclass

import numpy as np

from analogon.operations.collection import Collection
from analogon.operations.listing import DocumentRef, check_page, grouped_refs

SHOWN_COPIES = 100


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    size: int
    original: DocumentRef
    """The one that stands for the group, and whose id the others are exported with as `duplicate_of`."""
    copies: list[DocumentRef]
    """The first hundred of the others."""


@dataclass(frozen=True, slots=True)
class Duplicates:
    total: int
    """Of groups."""
    copies: int
    """Documents in all groups, beside their originals."""
    groups: list[DuplicateGroup]
    """Largest first."""


def list_duplicates(collection: Collection, *, limit: int = 50, offset: int = 0) -> Duplicates:
    check_page(limit, offset)
    view = collection.view()
    originals = view.originals(view.keys)
    is_copy = originals != view.keys
    copies, originals = view.keys[is_copy], originals[is_copy]
    firsts, counts = np.unique(originals, return_counts=True)
    places = np.argsort(-counts, kind="stable")[offset : offset + limit]
    shown = [np.append(first, copies[originals == first][:SHOWN_COPIES]) for first in firsts[places]]
    groups = [
        DuplicateGroup(count + 1, documents[0], documents[1:])
        for count, documents in zip(counts[places].tolist(), grouped_refs(collection, view, shown), strict=True)
        if documents
    ]
    return Duplicates(len(firsts), len(copies), groups)
