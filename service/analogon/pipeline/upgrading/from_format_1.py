"""From format 1 to 2: documents get text hashes and own their files, and people's edits are told from imports."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import numpy as np

from analogon.arrays import Keys, Longs, Mask, pack, rename_fields, unpack
from analogon.collection.classifiers import PREDICTIONS
from analogon.collection.library import DOCUMENTS_PER_READ, Collection
from analogon.collection.originals import original_name
from analogon.collection.predictions import EXAMPLES
from analogon.collection.state import CollectionState
from analogon.documents import UNKNOWN_RECORD, Document, Original, hash_of_source, key_of
from analogon.jobs.registry import Job
from analogon.languages.analysis import analyse
from analogon.languages.plain import is_stemmed
from analogon.model.model import Model, Placed
from analogon.pipeline.departures import REBUILD_SHARE, drop_spellings, find_document_terms
from analogon.pipeline.manifest import FileRecord, Manifest, short_digest
from analogon.pipeline.staging import Staged
from analogon.pipeline.upgrading.format_1_jobs import convert_job_records
from analogon.readers.items import Found, InputFile, ReadOptions
from analogon.readers.reading import read_files
from analogon.searching.indexing import postings_of
from analogon.store.protocol import Entry, Tombstone

Part = TypeVar("Part", Model, Placed)

_READINGS, _ORIGINALS, _INDICES = "files/", "originals/", "indices/"
_NO_JOB = "0"
_RENAMED_FIELDS = {
    "crowding": "local_scale",
    "dense_meanings": "dense_embeddings",
    "finder": "index",
    "foretold": "term_ratio",
    "frame": "alignment",
    "holders": "document_frequencies",
    "least_meaning": "least_embedding_weight",
    "linker": "scaling",
    "meanings": "embeddings",
    "rarities": "idf",
    "reaches": "neighbour_counts",
    "typical": "mean_scale",
    "unseen": "unseen_idf",
    "verdicts": "predictions",
}
_EMBEDDING_STEPS = 1000
"""Embedding a document raised its revision by one. A person's edit set it to the time, in microseconds."""
_ROW_ID = re.compile(r"(.*)#([1-9]\d*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class _Reading:
    """Format 1's record of a file."""

    fingerprint: str
    """Its size, its time and the options, joined by hyphens."""
    revisions: dict[int, int]


def convert(collection: Collection) -> Iterator[str]:
    yield "reading its records"
    _rename_stored_fields(collection)
    conversion, stored = Conversion(collection), collection.index.changes("")
    conversion.convert_jobs()
    _keep_category_method(collection)
    for start in range(0, len(stored.keys), DOCUMENTS_PER_READ):
        yield f"{start:,} of {len(stored.keys):,} documents"
        conversion.convert_documents(stored.keys[start : start + DOCUMENTS_PER_READ].tolist())
    yield "its models"
    conversion.convert_tombstones(stored.deleted)
    conversion.convert_models()
    conversion.count_stemmed_as_changed()
    conversion.write_manifests()
    for folder in (_ORIGINALS, _READINGS):
        collection.store.blobs.delete(collection.prefix + folder)


class Conversion:
    def __init__(self, collection: Collection) -> None:
        self._collection, self._blobs = collection, collection.store.blobs
        self._readings: dict[str, _Reading] = {}
        for name in self._blobs.names(collection.prefix + _READINGS):
            self._readings |= unpack(self._blobs.get(name) or b"", dict[str, _Reading])
        self._imported = self._imported_revisions()
        """By key, the source that last gave it and the revision that it got."""
        self._with_file = {int(name[-16:], 16) for name in self._blobs.names(collection.prefix + _ORIGINALS)}
        self._unwritten: set[int] = set()
        self._stemmed = 0
        self._by_source: defaultdict[str, dict[int, tuple[str, int]]] = defaultdict(dict)
        """Each document's id and short digest."""
        self._text_hashes: dict[int, int] = {}
        state = collection.state()
        self._held: Mask | None = None
        """The vocabulary's terms that documents still have, if any have been deleted or replaced since."""
        if state.vocabulary and _has_changed(collection):
            self._held = np.zeros(len(collection.vocabulary().terms), np.bool_)

    def convert_jobs(self) -> None:
        convert_job_records(self._collection, self._convert_staged)

    def convert_documents(self, keys: list[int]) -> None:
        entries = self._collection.index.get(keys)
        originals = self._originals([entry for key, entry in entries.items() if key in self._with_file])
        converted = []
        for key, entry in entries.items():
            document = replace(entry.document, original=entry.document.original or originals.get(key))
            if self._editor(key, entry.profile.revision) == document.source:
                document = replace(document, corrected_from=UNKNOWN_RECORD)
            self._text_hashes[key] = text_hash = document.text_hash
            digest = short_digest(document.corrected_from or document.digest)
            self._by_source[document.source][key] = document.id, digest
            converted.append(replace(entry, document=document, profile=replace(entry.profile, text_hash=text_hash)))
        converted = self._add_stems(converted)
        self._collection.index.put(converted, {key: entry.profile.revision for key, entry in entries.items()})
        if self._held is not None:
            vocabulary = self._collection.vocabulary()
            terms = {term for _, term in find_document_terms(vocabulary, [entry.document for entry in converted])}
            self._held[vocabulary.rows(np.fromiter(terms, np.uint64))] = True

    def convert_tombstones(self, keys: Keys) -> None:
        heads = self._collection.heads(key for key in keys.tolist() if key in self._imported)
        sources = {key: source for key, head in heads.items() if (source := self._editor(key, head.revision))}
        tombstones = [
            Tombstone(key, heads[key].revision, UNKNOWN_RECORD, hash_of_source(source))
            for key, source in sources.items()
        ]
        self._collection.index.put(tombstones, {key: head.revision for key, head in heads.items()})

    def convert_models(self) -> None:
        state = self._collection.state()
        for info in state.history:
            self._add_text_hashes(info.version, Model)
            for version in info.rest:
                self._add_text_hashes(version, Placed)
        if state.vocabulary and self._held is not None:
            drop_spellings(self._collection, state.vocabulary, ~self._held)

    def write_manifests(self) -> None:
        """Each file will be parsed once more, which also stores the originals that format 1 did not keep."""
        paths, uploads = Manifest(self._collection, "paths"), Manifest(self._collection, "uploads")
        for source in self._readings.keys() | self._by_source.keys():
            manifest = uploads if source.startswith("upload/") else paths
            is_file = manifest is uploads or source in self._readings or Path(source).is_absolute()
            if is_file and not manifest.records_of(source):
                manifest.put(self._record_of(source))
        paths.save()
        uploads.save()

    def _add_stems(self, entries: list[Entry]) -> list[Entry]:
        """Format 1 stemmed no language. Search gets the stems now, and clusters at the next rebuild."""
        stemmed = [entry.document for entry in entries if is_stemmed(entry.profile.language)]
        if not stemmed:
            return entries
        self._stemmed += len(stemmed)
        postings = dict(zip((document.key for document in stemmed), postings_of(analyse(stemmed)), strict=True))
        return [replace(entry, postings=postings.get(entry.profile.key, entry.postings)) for entry in entries]

    def count_stemmed_as_changed(self) -> None:
        """Where they are many, the rebuild follows at once."""

        def count(state: CollectionState) -> CollectionState:
            if (info := state.vocabulary) is None:
                return state
            return replace(state, vocabulary=replace(info, changed=max(info.changed, self._stemmed), outdated=is_many))

        is_many = self._stemmed > REBUILD_SHARE * len(self._text_hashes)
        if self._stemmed:
            self._collection.change_state(count)

    def _imported_revisions(self) -> dict[int, tuple[str, int]]:
        imported: dict[int, tuple[str, int]] = {}
        for name in self._blobs.names(self._collection.prefix + _INDICES):
            taken = unpack(self._blobs.get(name) or b"", Longs).reshape(-1, 3)
            heads = self._collection.heads(taken[:, 1].tolist())
            source = next((head.source for head in heads.values() if not head.deleted), "")
            imported |= {key: (source, revision) for _, key, revision in taken.tolist()}
        for source, reading in self._readings.items():
            for key, revision in reading.revisions.items():
                if key not in imported or revision > imported[key][1]:
                    imported[key] = source, revision
        return imported

    def _editor(self, key: int, revision: int) -> str | None:
        """The document's source, if a person has corrected or deleted what that gave."""
        source, imported = self._imported.get(key, ("", revision))
        if revision <= imported + _EMBEDDING_STEPS:
            return None
        if (reading := self._readings.get(source)) and len(reading.revisions) == 1 and reading.fingerprint:
            with suppress(OSError, ValueError):
                # A file that is all one document shows by its size that this very record has changed since.
                if Path(source).stat().st_size != int(reading.fingerprint.partition("-")[0]):
                    return None
        return source

    def _convert_staged(self, job: Job, staged: Staged, overwrites: bool) -> Staged:
        """Format 1 stored a file before its document was written."""
        document = staged.document
        if document.key in self._with_file and document.is_whole_file and not document.original:
            document = replace(document, original=self._stored_original(document, job.id))
        self._unwritten.add(document.key)
        self._by_source[document.source][document.key] = document.id, short_digest(document.digest)
        outcome = "added" if staged.replaces is None else "replaced"
        return replace(staged, document=document, outcome=outcome, overwrites=overwrites or staged.overwrites)

    def _originals(self, entries: Sequence[Entry]) -> dict[int, Original | None]:
        """Unless a document is just as it was imported, its file is read again to see whether it has that text."""
        waiting = [entry for entry in entries if not entry.document.original]
        revisions = {entry.profile.key: entry.profile.revision for entry in waiting}
        lead = {key: revision - self._imported[key][1] for key, revision in revisions.items() if key in self._imported}
        doubtful = [one.document for one in waiting if not 0 <= lead.get(one.profile.key, -1) <= _EMBEDDING_STEPS]
        differing, originals = self._differing(doubtful), {}
        for key, document in ((entry.profile.key, entry.document) for entry in waiting):
            # The file of a successor that was never written is not this document's.
            if key not in differing or not (key in self._unwritten or lead.get(key, 0) < 0):
                original = self._stored_original(document, _NO_JOB)
                originals[key] = original and replace(original, withheld=key in differing)
        return originals

    def _differing(self, documents: Sequence[Document]) -> set[int]:
        if not documents:
            return set()
        with tempfile.TemporaryDirectory(prefix="analogon-") as scratch:
            files = []
            for document in documents:
                size = (path := Path(scratch, str(document.key))).write_bytes(self._old_bytes(document.key) or b"")
                files.append(InputFile(path, str(document.key), document.source, size))
            items = read_files(files, ReadOptions(), self._collection.library.settings)
            texts = {int(item.document.source): item.document.text for item in items if isinstance(item, Found)}
        # Where it cannot be read here, a known correction decides.
        edited = {
            key
            for key, head in self._collection.heads(one.key for one in documents).items()
            if self._editor(key, head.revision)
        }
        return {one.key for one in documents if (texts[one.key] != one.text if one.key in texts else one.key in edited)}

    def _old_bytes(self, key: int) -> bytes | None:
        return self._blobs.get(f"{self._collection.prefix}{_ORIGINALS}{key:016x}")

    def _stored_original(self, document: Document, job_id: str) -> Original | None:
        if (content := self._old_bytes(document.key)) is None:
            return None
        name = original_name(document.key, job_id, content)
        self._collection.originals.put({name: content})
        return Original(PurePosixPath(document.source.replace("\\", "/")).name, name)

    def _add_text_hashes(self, version: str, kind: type[Part]) -> None:
        """The hash of a row whose document has changed since is never read."""
        name = self._collection.artifacts.prefix + version
        if data := self._blobs.get(name):
            part = unpack(data, kind)
            hashes = np.array([self._text_hashes.get(key, 0) for key in part.keys.tolist()], np.uint64)
            self._blobs.put(name, pack(replace(part, text_hashes=hashes)))

    def _record_of(self, source: str) -> FileRecord:
        documents = self._by_source[source]
        read = self._readings[source].revisions if source in self._readings else documents
        numbers: defaultdict[str, list[int]] = defaultdict(list)
        for document_id, _ in documents.values():
            if (row := _ROW_ID.fullmatch(document_id)) and source in row[1]:
                numbers[row[1]].append(int(row[2]))
        tables = {}
        for stem, known in numbers.items():
            highest = max(known)
            # The last rows may have been deleted.
            while key_of(f"{stem}#{highest + 1}") in read:
                highest += 1
            tables[key_of(stem[stem.index(source) :])] = list(range(1, highest + 1))
        records = {key: documents[key][1] if key in documents else 0 for key in read}
        return FileRecord(
            hash_of_source(source), records=records, left=[key for key in documents if key not in read], numbers=tables
        )


def _has_changed(collection: Collection) -> bool:
    """Whether texts may have gone since the vocabulary was learnt."""
    state = collection.state()
    if state.model is None or state.vocabulary is None or not state.vocabulary.applied or state.vocabulary.changed:
        return True
    since = collection.index.changes(state.model.cursor)
    return bool(len(since.keys) or len(since.deleted))


def _rename_stored_fields(collection: Collection) -> None:
    blobs, old_predictions = collection.store.blobs, collection.prefix + "verdicts"
    names = {name: name for name in blobs.names(collection.artifacts.prefix)}
    for old, new in (names | {old_predictions: collection.prefix + PREDICTIONS}).items():
        if (data := blobs.get(old)) and (renamed := rename_fields(data, _RENAMED_FIELDS)) != data:
            blobs.put(new, renamed)
    blobs.delete(old_predictions)


def _keep_category_method(collection: Collection) -> None:
    """In format 1, a method named beside the examples overrode the collection's setting."""
    if method := (collection.read(EXAMPLES, dict[str, Any]) or {}).get("method"):
        collection.change_state(lambda state: replace(state, category_method=method))
