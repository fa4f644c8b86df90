"""Clustering a collection by other than the usual options: checking them, and reading the terms that they need."""

from collections.abc import Collection as Names
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from analogon.chunks import chunks
from analogon.collection.library import DOCUMENTS_PER_READ, Collection
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.model.building import Partition
from analogon.model.options import ClusterOptions
from analogon.model.partitioning import Features, partition
from analogon.model.profile import Profile
from analogon.pipeline.staging import in_batches
from analogon.store.metadata import fields_of
from analogon.store.protocol import Selection
from analogon.terms.composite_terms import TermCounts
from analogon.vectors.features import KINDS, METADATA, Batch, count_values

NAMES_SHOWN = 20


def check_options(collection: Collection, options: ClusterOptions) -> None:
    """Raise for all that can be known before a job starts."""
    if options.is_usual:
        return
    options.check()
    options.check_size(collection.size())
    if wanted := [kind.removeprefix(METADATA) for kind in options.mixture if kind.startswith(METADATA)]:
        keys = collection.index.select(Selection())
        require_fields(collection.documents(keys), wanted)


def require_fields(documents: Iterable[Document], wanted: Names[str]) -> None:
    """Raise unless each wanted field is in some document. It stops reading once all are found."""
    seen: set[str] = set()
    for document in documents:
        seen.update(field.name for field in fields_of(document.metadata))
        if seen.issuperset(wanted):
            return
    others = (
        f"Choose from {', '.join(sorted(seen)[:NAMES_SHOWN])}." if seen else "They have no metadata to choose from."
    )
    raise InvalidInputError(
        "No document has the field %(value)s. %(others)s", value=repr(min(set(wanted) - seen)), others=others
    )


def partition_for(collection: Collection, profiles: Sequence[Profile], options: ClusterOptions) -> Partition | None:
    """The method that divides these profiles, which are in order of key. None means the default one."""
    if options.is_usual:
        return None
    options.check()
    options.check_size(len(profiles))
    kinds: dict[str, list[TermCounts]] = {kind: [] for kind in options.mixture}
    vocabulary = collection.vocabulary()
    for documents in in_batches(_documents(collection, profiles)) if kinds else ():
        batch = Batch(documents, vocabulary)
        for kind, counted in kinds.items():
            counted += terms_of(batch, kind)
    return partial(partition, features=Features([profile.language for profile in profiles], kinds), options=options)


def terms_of(batch: Batch, kind: str) -> list[TermCounts]:
    if kind in KINDS:
        return KINDS[kind](batch)
    return [count_values(values_of(document, kind.removeprefix(METADATA))) for document in batch.documents]


def values_of(document: Document, name: str) -> tuple[str, ...]:
    return next((field.texts for field in fields_of(document.metadata) if field.name == name), ())


def _documents(collection: Collection, profiles: Sequence[Profile]) -> Iterator[Document]:
    """A document that has just been deleted reads as empty."""
    for keys in chunks([profile.key for profile in profiles], DOCUMENTS_PER_READ):
        found = collection.index.documents(keys)
        yield from (found.get(key, Document("", "")) for key in keys)
