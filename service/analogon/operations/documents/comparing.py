"""Documents beside each other: the groups of near-duplicates, and two documents with the terms that they share."""

from dataclasses import dataclass

import numpy as np

from analogon.collection.library import Collection
from analogon.collection.spelling import spell
from analogon.documents import key_of
from analogon.operations.documents.passages import Passage, passage
from analogon.operations.documents.stored import get_entry
from analogon.operations.listing import DocumentRef, check_page, document_refs, fetch_ref_groups
from analogon.store.protocol import Entry
from analogon.vectors.similarity import shared_terms

SHARED_WORDS = 20
SHOWN_COPIES = 100


@dataclass(frozen=True, slots=True)
class Side:
    id: str
    title: str
    language: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class Comparison:
    shared_terms: list[str]
    """Key phrases of both, then the words that weigh most in their likeness."""
    duplicates: bool
    left: Side
    right: Side


def compare(collection: Collection, left: str, right: str, *, left_part: int = 1, right_part: int = 1) -> Comparison:
    one, other = get_entry(collection, left), get_entry(collection, right)
    view = collection.view()
    theirs = {phrase.term for phrase in other.profile.keyphrases}
    terms = {phrase.term: phrase.text for phrase in one.profile.keyphrases if phrase.term in theirs}
    (words,) = shared_terms(view.model.space, [one.profile.bag], [other.profile.bag], SHARED_WORDS)
    shorter = min(one, other, key=lambda entry: len(entry.document.text))
    spellings = spell(collection, set(words) - terms.keys(), [shorter.profile.key])
    terms |= {word: spellings[word] for word in words if word in spellings}
    first, second = view.originals([one.profile.key, other.profile.key]).tolist()
    sides = _build_side(one, terms, left_part), _build_side(other, terms, right_part)
    return Comparison(list(dict.fromkeys(terms.values())), first == second, *sides)


def duplicates_of(collection: Collection, document_id: str) -> list[DocumentRef]:
    """List the first hundred of the document's near-duplicates."""
    view, key = collection.view(), key_of(document_id)
    if not (view.copies([key])[0] or view.versions([key])[0]):
        return []
    group = view.keys[view.originals(view.keys) == view.originals([key])[0]]
    return document_refs(collection, view, group[group != key][:SHOWN_COPIES])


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
    """The number of groups."""
    copies: int
    """The number of documents in all groups, not counting the originals."""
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
        for count, documents in zip(counts[places].tolist(), fetch_ref_groups(collection, view, shown), strict=True)
        if documents
    ]
    return Duplicates(len(firsts), len(copies), groups)


def _build_side(entry: Entry, terms: dict[int, str], part: int) -> Side:
    return Side(entry.document.id, entry.document.title, entry.profile.language, passage(entry, terms, part=part))
