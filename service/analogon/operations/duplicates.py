"""The report of near-duplicates."""

from dataclasses import dataclass

import numpy as np

from analogon.operations.collection import Collection
from analogon.operations.listing import DocumentRef, check_page, document_refs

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
    groups = []
    for place in np.argsort(-counts, kind="stable")[offset : offset + limit]:
        shown = np.append(firsts[place], copies[originals == firsts[place]][:SHOWN_COPIES])
        if documents := document_refs(collection, view, shown):
            groups.append(DuplicateGroup(int(counts[place]) + 1, documents[0], documents[1:]))
    return Duplicates(len(firsts), len(copies), groups)
