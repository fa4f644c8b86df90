"""What the reports on clusters share: their scope, paging, and turning keys and terms back into text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Ints, Keys
from analogon.clustering.labels import Speller
from analogon.clustering.phrases import PhraseTable, text_of
from analogon.collection.library import Collection, read_in_chunks
from analogon.documents import Rejection, key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.messages import Message, message
from analogon.model.view import Cluster, View

MAX_PAGE = 1000


@dataclass(frozen=True, slots=True)
class DocumentRef:
    id: str
    title: str
    copies: int
    """Other documents with the same text."""
    versions: int
    """Near-duplicates of it whose text differs."""


def check_page(limit: int, offset: int) -> None:
    if offset < 0 or not 0 <= limit <= MAX_PAGE:
        raise InvalidInputError(
            "The limit must be from 0 to %(limit)s, and the offset 0 or more.", limit=format(MAX_PAGE, ",")
        )


def clusters_under(view: View, within: int | None, *, copies: bool = False) -> tuple[list[Cluster], Ints, Ints]:
    """Return the top level or a cluster's children (a leaf is its own), their sorted rows, and each row's cluster."""
    whole = None if within is None else view.cluster(within)
    clusters = view.clusters() if whole is None else list(whole.children or [whole])
    owners = np.full(len(view.rows.live), -1, np.int32)
    for place, cluster in enumerate(clusters):
        owners[view.member_rows(cluster.id)] = place
    rows = np.arange(len(owners), dtype=np.int32) if copies else view.rows.distinct
    rows = rows[owners[rows] >= 0]
    return clusters, rows, owners[rows]


def document_refs(collection: Collection, view: View, keys: Keys) -> list[DocumentRef]:
    """The references keep the order of the keys. Deleted documents are left out."""
    counts = zip(view.copies(keys).tolist(), view.versions(keys).tolist(), strict=True)
    others = dict(zip(keys.tolist(), counts, strict=True))
    heads = read_in_chunks(collection.index.heads, keys)
    return [DocumentRef(head.id, head.title, *others[head.key]) for head in heads if not head.deleted]


def fetch_ref_groups(collection: Collection, view: View, groups: Sequence[Keys]) -> list[list[DocumentRef]]:
    """Fetch the references of several groups in one read."""
    every = np.concatenate([np.empty(0, np.int64), *groups])
    refs = {key_of(ref.id): ref for ref in document_refs(collection, view, every)}
    return [[refs[key] for key in keys.tolist() if key in refs] for keys in groups]


def make_speller(collection: Collection, keys: Keys, table: PhraseTable) -> Speller:
    """A phrase table holds only hashes, so each phrase is spelt as the first document that has it spells it."""

    def spell(columns: Ints) -> list[str]:
        first_keys = keys[table.first_documents(columns)]
        phrases = {profile.key: profile.keyphrases for profile in collection.profiles(np.unique(first_keys))}
        uses = zip(table.terms[columns].tolist(), first_keys.tolist(), strict=True)
        return [text_of(term, phrases.get(key, ())) for term, key in uses]

    return spell


def describe_rejection(rejection: Rejection) -> Message:
    place = f"{rejection.source}:{rejection.line}" if rejection.line else rejection.source
    return message("%(place)s: %(reason)s", place=place, reason=rejection.message or rejection.reason)


def no_document(document_id: str) -> NotFoundError:
    return NotFoundError("There is no document %(document_id)s.", document_id=repr(document_id))
