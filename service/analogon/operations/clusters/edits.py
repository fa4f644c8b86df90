"""Users' edits to clusters and terms. Each is checked against the present clusters, and can be undone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analogon.collection.library import Collection
from analogon.collection.state import EDITS
from analogon.documents import key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.messages import Message, Remedy, message
from analogon.model.edits import Edit, EditKind, Edits
from analogon.model.view import View
from analogon.operations.documents.stored import get_entry
from analogon.pipeline.control import recluster
from analogon.terms.rules import PhraseList

MAX_LABEL = 200
MAX_PHRASES = 1000
MAX_EDITS = 10_000
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class EditStatus:
    edit: Edit
    summary: str
    dormant: str | None
    """Why it has no effect on the live model, such as its cluster having gone."""
    message: Message | None
    """The same reason as data."""


@dataclass(frozen=True, slots=True)
class EditList:
    edits: list[EditStatus]
    """Newest first."""


@dataclass(frozen=True, slots=True)
class Edited:
    edit: Edit
    summary: str
    job: str | None
    """The id of the reclustering that a change of stop words or protected phrases starts. Other edits act at once."""


def rename_cluster(collection: Collection, cluster_id: int, label: str) -> Edited:
    label = " ".join(label.split())
    if not 0 < len(label) <= MAX_LABEL or _UNPRINTABLE.search(label):
        raise InvalidInputError("A label has 1 to %(limit)s printable characters.", limit=MAX_LABEL)
    return _add_edit(collection, Edit(0, "rename", cluster_id, label=label))


def merge_clusters(collection: Collection, cluster_id: int, into: int) -> Edited:
    """The cluster becomes a sub-cluster of the other, or dissolves in it if that has none."""
    return _add_edit(collection, Edit(0, "merge", cluster_id, into))


def split_cluster(collection: Collection, cluster_id: int) -> Edited:
    """Its sub-clusters take its place."""
    return _add_edit(collection, Edit(0, "split", cluster_id))


def hide_cluster(collection: Collection, cluster_id: int) -> Edited:
    """It leaves lists, facets and maps. Its documents can still be found."""
    return _add_edit(collection, Edit(0, "hide", cluster_id))


def move_document(collection: Collection, document_id: str, into: int) -> Edited:
    """Its duplicates go with it."""
    get_entry(collection, document_id)
    return _add_edit(collection, Edit(0, "move", into=into, document=document_id))


def add_stop_words(collection: Collection, words: Sequence[str]) -> Edited:
    return _add_phrases(collection, "stop-words", words)


def protect_phrases(collection: Collection, phrases: Sequence[str]) -> Edited:
    return _add_phrases(collection, "protect", phrases)


def list_edits(collection: Collection) -> EditList:
    view = collection.view()

    def build_status(edit: Edit) -> EditStatus:
        is_orphan = edit.document is not None and view.rows.find([key_of(edit.document)])[0] < 0
        reason = message("The document has been deleted.") if is_orphan else view.outline.refusals.get(edit.number)
        return EditStatus(edit, _summarise_edit(view, edit), str(reason) if reason else None, reason)

    return EditList([build_status(edit) for edit in reversed(view.edits.entries)])


def undo_edit(collection: Collection, number: int | None = None) -> Edited:
    """Take back this edit, or the latest. Later ones stay."""
    entries = (collection.require().read(EDITS, Edits) or Edits()).entries
    edit = next((edit for edit in reversed(entries) if number in (None, edit.number)), None)
    if edit is None:
        raise NotFoundError("There is no such edit to undo.", Remedy.LIST_EDITS)

    def remove_edit(edits: Edits | None) -> Edits:
        edits = edits or Edits()
        return replace(edits, entries=tuple(other for other in edits.entries if other.number != edit.number))

    _check_runner(collection, edit)
    collection.update(EDITS, Edits, remove_edit)
    return _finish_edit(collection, collection.view(), edit)


def _add_phrases(collection: Collection, kind: EditKind, phrases: Sequence[str]) -> Edited:
    cleaned = tuple(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases))
    if not 0 < len(cleaned) <= MAX_PHRASES or max(map(len, cleaned)) > MAX_LABEL:
        raise InvalidInputError(
            "Give 1 to %(limit)s words or phrases, of up to %(length)s characters each.",
            limit=format(MAX_PHRASES, ","),
            length=MAX_LABEL,
        )
    PhraseList.of(cleaned)
    return _add_edit(collection, Edit(0, kind, phrases=cleaned))


def _add_edit(collection: Collection, edit: Edit) -> Edited:
    view = collection.require().view(exact=True)
    cluster, into = (None if named is None else view.cluster(named).id for named in (edit.cluster, edit.into))

    def append_edit(edits: Edits | None) -> Edits:
        edits = edits or Edits()
        if len(edits.entries) >= MAX_EDITS:
            raise InvalidInputError(
                "A collection keeps at most %(limit)s edits. Undo some first.", limit=format(MAX_EDITS, ",")
            )
        numbered = replace(edit, number=edits.next_number, cluster=cluster, into=into)
        after = Edits((*edits.entries, numbered), edits.next_number + 1)
        if reason := view.with_edits(after).outline.refusals.get(numbered.number):
            raise InvalidInputError(reason)
        return after

    _check_runner(collection, edit)
    return _finish_edit(collection, view, collection.update(EDITS, Edits, append_edit).entries[-1])


def _check_runner(collection: Collection, edit: Edit) -> None:
    """Refuse an edit of terms before it is stored, if the reclustering that it needs could not start."""
    if edit.phrases:
        collection.library.runner.check()


def _finish_edit(collection: Collection, view: View, edit: Edit) -> Edited:
    return Edited(edit, _summarise_edit(view, edit), recluster(collection).id if edit.phrases else None)


def _summarise_edit(view: View, edit: Edit) -> str:
    cluster, into = (
        f"cluster {named} ({view.label(named)})" if named in view.model.names else f"cluster {named}"
        for named in (edit.cluster, edit.into)
    )
    return {
        "rename": f"Rename cluster {edit.cluster} to {edit.label}",
        "merge": f"Merge {cluster} into {into}",
        "split": f"Split {cluster}",
        "hide": f"Hide {cluster}",
        "move": f"Move document {edit.document} to {into}",
        "stop-words": f"Add stop words: {', '.join(edit.phrases)}",
        "protect": f"Protect phrases: {', '.join(edit.phrases)}",
    }[edit.kind]
