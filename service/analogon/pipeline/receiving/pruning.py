"""Removing the documents whose files or rows are gone. A prune that looks like an accident is refused."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from analogon.documents import Rejection, hash_of_source
from analogon.messages import Message, Remedy, message
from analogon.pipeline.manifest import FileRecord, read_own_heads
from analogon.pipeline.receiving.files import FileImport
from analogon.pipeline.receiving.receiver import Feed, Receiver
from analogon.readers.items import InputFile
from analogon.readers.listing import Listed
from analogon.store.protocol import Head


class Pruning:
    """It is planned before the files are read, so that they can take over the ids of the files that are gone."""

    def __init__(
        self, receiver: Receiver, files: FileImport, roots: Sequence[str], listed: Sequence[Listed], *, force: bool
    ) -> None:
        self._receiver, self._files, self._force = receiver, files, force
        self._roots = set(map(PurePath, roots))
        self._present = [item.source for item in listed if isinstance(item, InputFile)]
        # A file that was skipped may have been imported by name, or with other options: it is not gone.
        passed_over = {PurePath(item.source) for item in listed if not isinstance(item, InputFile)}
        here = set(map(hash_of_source, self._present))
        self._absent = [record for record in files.manifest.list_records() if record.source not in here]
        heads = read_own_heads(receiver.collection, self._absent).values()
        places = {source: _list_ancestors(source) for source in {head.source for head in heads if not head.deleted}}
        gone = {source for source, above in places.items() if above & self._roots and not above & passed_over}
        self._orphans = [head for head in heads if not head.deleted and head.source in gone]
        filled = {folder for source in self._present for folder in PurePath(source).parents}
        self._emptied = {source: folder for source in gone if (folder := _find_existing_folder(source)) not in filled}
        self.sources = frozenset(map(hash_of_source, gone if force else gone - self._emptied.keys()))
        """Hashes of the files that are gone."""

    def run(self) -> None:
        receiver, manifest = self._receiver, self._files.manifest
        # A file that could not be read whole says nothing about which of its rows are gone.
        whole = [record for record in self._files.records.values() if record.options]
        stale = read_own_heads(receiver.collection, (replace(record, records={}) for record in whole))
        given = {key for source in self._present for record in manifest.records_of(source) for key in record.records}
        spared = given | receiver.moving
        going = [head for head in (*self._orphans, *stale.values()) if not head.deleted and head.key not in spared]
        refused = set()
        for root in sorted(self._roots):
            under = [head for head in going if root in _list_ancestors(head.source)]
            if reason := self._check_root(root, under):
                receiver.take(reject_prune(str(root), reason), Feed())
                refused |= {head.key for head in under}
        receiver.remove([head.key for head in going if head.key not in refused])
        self._forget_removed([*whole, *self._absent])

    def _check_root(self, root: PurePath, going: Sequence[Head]) -> Message | None:
        if self._force or not going:
            return None
        if folder := next((self._emptied[head.source] for head in going if head.source in self._emptied), None):
            return message(
                "The folder %(folder)s is now empty of documents, as an unmounted share would be.", folder=folder
            )
        keys = {
            key
            for source in self._present
            if root in _list_ancestors(source)
            for record in self._files.manifest.records_of(source)
            for key in record.keys
        }
        staying = sum(self._receiver.staged.get(key) != "added" for key in keys - {head.key for head in going})
        return check_pruned_share(len(going), staying)

    def _forget_removed(self, records: Sequence[FileRecord]) -> None:
        absent = set(map(id, self._absent))
        heads = read_own_heads(
            self._receiver.collection,
            (record if id(record) in absent else replace(record, records={}) for record in records),
        )
        for record in records:
            left = [key for key in record.left if key in heads]
            is_gone = id(record) in absent and heads.keys().isdisjoint(record.keys)
            # If it has no head at all, its import may not have been written yet, so the record must stay.
            if is_gone and self._receiver.collection.heads(record.keys[:1]):
                self._files.manifest.remove(record)
            elif left != record.left:
                self._files.manifest.put(replace(record, left=left))


def check_pruned_share(going: int, staying: int) -> Message | None:
    if going <= staying:
        return None
    return message(
        "Pruning would remove %(count)s of its %(total)s documents.", count=f"{going:,}", total=f"{going + staying:,}"
    )


def reject_prune(place: str, reason: Message) -> Rejection:
    refusal = message("%(reason)s Nothing was pruned there.", Remedy.FORCE_PRUNE, reason=reason)
    return Rejection.of(place, refusal)


def _list_ancestors(source: str) -> set[PurePath]:
    path = PurePath(source)
    return {path, *path.parents}


def _find_existing_folder(source: str) -> PurePath:
    return next(folder for folder in Path(source).parents if folder.is_dir())
