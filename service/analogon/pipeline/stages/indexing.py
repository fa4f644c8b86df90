"""The stage that describes documents and writes them, and every other write to the index, safe beside other writers."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from analogon.chunks import chunks
from analogon.collection.library import READ_CHUNK, Collection
from analogon.documents import UNKNOWN_RECORD, Document, Rejection, hash_of_source, key_of
from analogon.embeddings.embedding import digest_of
from analogon.errors import ConflictError, NotFoundError
from analogon.jobs.plan import Goal
from analogon.jobs.registry import Job, goes_on
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus
from analogon.messages import Message, Remedy, message
from analogon.model.profile import Profile
from analogon.pipeline.departures import expect_departures, forget_deleted, note_departures, transfer_labels
from analogon.pipeline.manifest import source_hash_of
from analogon.pipeline.staging import Staged
from analogon.readers.aligning import are_alike
from analogon.searching.indexing import postings_of
from analogon.store.metadata import date_of
from analogon.store.protocol import Entry, Head, Index, Tombstone
from analogon.store.values import new_id
from analogon.terms.describing import describe
from analogon.terms.signatures import signatures
from analogon.terms.vocabulary import Vocabulary
from analogon.vectors.features import count_words

Decide = Callable[[int, Head | None], Entry | Tombstone | None]


def next_revision(head: Head | None) -> int:
    """The time in microseconds, or more where the last writer's clock ran ahead of this one."""
    return max(time.time_ns() // 1000, head.revision + 1 if head else 0)


def entries_of(batch: Sequence[Staged], corpus: Corpus, vocabulary: Vocabulary, method: str) -> list[Entry]:
    descriptions, bags = describe(corpus, vocabulary, method), count_words(corpus, vocabulary)
    derived = descriptions, postings_of(corpus), bags, signatures(corpus)
    entries = []
    for staged, language, description, postings, bag, signature in zip(batch, corpus.languages, *derived, strict=True):
        document = staged.document
        facts = language, bag, signature, description.keyphrases, date_of(document.metadata)
        profile = Profile(document.key, staged.revision, *facts, text_hash=document.text_hash)
        entries.append(Entry(document, description, postings, profile))
    return entries


def write_batch(collection: Collection, batch: Sequence[Staged], corpus: Corpus, job: Job | None = None) -> list[str]:
    """Write the documents that no later write or deletion has overtaken, and return each one's outcome."""
    entries = _build_entries(collection, batch, corpus)
    if job and not goes_on(collection.store, job):
        raise ConflictError("The job was cancelled.")
    latest = {entry.profile.key: (staged, entry) for staged, entry in zip(batch, entries, strict=True)}
    heads = collection.index.heads([*latest, *(staged.former[0] for staged in batch if staged.former)])
    is_rebuild = bool(job and job.plan.goal == Goal.REBUILD)
    refused: dict[int, str] = {}
    displaced: dict[int, Head] = {}

    def decide(key: int, head: Head | None) -> Entry | None:
        staged, entry = latest[key]
        if outcome := _check_write(staged, entry, head, heads):
            refused[key] = outcome
            displaced.pop(key, None)
            return None
        if head and head.revision != staged.revision:
            displaced[key] = head
        return entry

    # Clean up after the displaced documents first, as a repeat after a crash could no longer read them.
    replaced = [
        (latest[key][0], head) for key in latest if (head := heads.get(key)) and decide(key, head) and key in displaced
    ]
    _clean_up_replaced(collection, replaced, from_vocabulary=not is_rebuild)
    compare_and_put(collection.index, list(latest), decide, heads)
    _finish_moves(collection, [staged for key, (staged, _) in latest.items() if key not in refused])
    collection.originals.remove({head.original for head in displaced.values()} - {_original_of(one) for one in batch})
    if is_rebuild and refused:
        # The new vocabulary counts these staged texts, although they have been replaced or deleted since.
        _note_changed_texts(
            collection, [latest[key][0].document for key in refused], collection.index.documents(list(refused))
        )
    return [refused.get(key := one.document.key) or _decide_outcome(one, displaced.get(key)) for one in batch]


def rewrite_document(collection: Collection, document_id: str, change: Callable[[Document], Document]) -> bool:
    """Apply a person's change to the document as it is at the moment of writing. Says whether it changed anything."""
    key = key_of(document_id)
    while stored := collection.index.get([key]).get(key):
        old, head = stored.document, Head.of(stored)
        if (new := change(old)) == old and new.digest == old.digest:  # Python takes 1 for True.
            return False
        new = replace(new, corrected_from=head.record)
        entries = _build_entries(collection, [Staged(new, next_revision(head))], analyse([new]))
        collection.note_leftovers()
        _note_changed_texts(collection, [old], {key: new})
        if not collection.index.put(entries, {key: head.revision}):
            collection.announce_writes()
            return True
    raise NotFoundError("The document %(document_id)s has just been deleted.", document_id=repr(document_id))


def amend_entries(collection: Collection, documents: Mapping[int, tuple[int, Document]]) -> None:
    """Change facts other than content, such as the original file. Each document comes with its expected revision."""
    entries = collection.index.get(list(documents))
    amended = [replace(entry, document=documents[key][1]) for key, entry in entries.items()]
    collection.index.put(amended, {key: revision for key, (revision, _) in documents.items()})


def compare_and_put(index: Index, keys: Sequence[int], decide: Decide, heads: Mapping[int, Head] | None = None) -> None:
    """Write what `decide` makes of each key's head, and ask again wherever another writer got in first."""
    while keys:
        heads = index.heads(keys) if heads is None else heads
        items = [item for key in keys if (item := decide(key, heads.get(key)))]
        keys, heads = index.put(items, {key: head.revision for key, head in heads.items()}) if items else [], None


def reject_clash(document: Document, place: str, line: int | None, owner: str | Message | None = None) -> Rejection:
    reason = message(
        "the id %(id)s belongs to a different document from %(owner)s.",
        Remedy.REPLACE_OR_PREFIX,
        id=repr(document.id),
        owner=owner or message("another source"),
    )
    return Rejection.of(place, reason, line, document.id)


def is_clash(rejection: Rejection) -> bool:
    return rejection.message is not None and rejection.message.remedy == Remedy.REPLACE_OR_PREFIX


def erase_keys(collection: Collection, keys: Sequence[int], *, by_hand: bool) -> set[int]:
    """Return the keys that existed. A document deleted by hand stays out of later imports of the same record."""
    erased: dict[int, Head] = {}

    def decide(key: int, head: Head | None) -> Tombstone | None:
        if head is None or head.deleted:
            return None
        erased[key] = head
        return Tombstone(key, next_revision(head), head.record, hash_of_source(head.source) if by_hand else "")

    if not keys or not collection.exists():
        return set()
    present = [key for key, head in collection.heads(keys).items() if not head.deleted]
    expect_departures(collection, len(present))
    for chunk in chunks(present, READ_CHUNK):
        note_departures(collection, list(collection.index.documents(chunk).values()))
        compare_and_put(collection.index, chunk, decide)
    # Announce even with nothing to delete: an earlier try may have been killed before it announced its work.
    collection.change_state(lambda state: replace(state, announcement=new_id(), leftovers=new_id()))
    collection.originals.remove(head.original for head in erased.values())
    forget_deleted(collection)
    return set(erased)


def _build_entries(collection: Collection, batch: Sequence[Staged], corpus: Corpus) -> list[Entry]:
    state = collection.state()
    entries = entries_of(batch, corpus, collection.vocabulary(), state.keyphrase_method)
    return _reuse_embeddings(collection.index, entries) if state.encoder else entries


def _check_write(staged: Staged, entry: Entry, head: Head | None, heads: Mapping[int, Head]) -> str:
    """Return the outcome to report if the document must not be written, or else an empty string."""
    if head and head.revision == staged.revision:
        # This is a repeat or a rebuild, unless the document was amended since it was staged.
        return "" if head == Head.of(entry) else "unchanged"
    if staged.former and ((former := heads.get(staged.former[0])) is None or former.digest != staged.former[1]):
        return "unchanged"
    if head is None:
        return ""
    if staged.outcome and not (staged.overwrites or head.deleted or head.revision == staged.replaces):
        is_foreign = staged.is_one_off or head.source != staged.document.source
        if is_foreign and head.record != Head.of(entry).record:
            return "rejected"
    return "unchanged" if head.revision > staged.revision else ""


def _decide_outcome(staged: Staged, displaced: Head | None) -> str:
    """Another import may have brought the same document meanwhile."""
    if staged.outcome == "added" and displaced and not displaced.deleted:
        return "unchanged" if displaced.digest == staged.document.digest else "replaced"
    return staged.outcome


def _clean_up_replaced(
    collection: Collection, replaced: Sequence[tuple[Staged, Head]], *, from_vocabulary: bool
) -> None:
    """A different document that takes an id inherits neither the categories nor the cluster that people gave."""
    old = collection.index.documents([head.key for _, head in replaced if not head.deleted]) if replaced else {}
    if from_vocabulary:
        _note_changed_texts(collection, list(old.values()), {head.key: one.document for one, head in replaced})

    def is_different(staged: Staged, head: Head) -> bool:
        is_foreign = staged.is_one_off or source_hash_of(head) != hash_of_source(staged.document.source)
        if head.key not in old:
            return is_foreign and head.record not in (staged.document.digest, UNKNOWN_RECORD, "")
        return is_foreign and not are_alike(old[head.key], staged.document)

    transfer_labels(collection, {head.key: None for staged, head in replaced if is_different(staged, head)})


def _note_changed_texts(collection: Collection, old: Sequence[Document], new: Mapping[int, Document]) -> None:
    changed = [one for one in old if one.key not in new or new[one.key].text_hash != one.text_hash]
    note_departures(collection, changed, [new[one.key] for one in changed if one.key in new])


def _finish_moves(collection: Collection, written: Sequence[Staged]) -> None:
    moves = {staged.former[0]: staged for staged in written if staged.former}
    transfer_labels(collection, {key: staged.document.id for key, staged in moves.items()})
    left = []

    def decide(key: int, head: Head | None) -> Tombstone | None:
        if head is None or moves[key].former != (key, head.digest):
            return None
        left.append(head.original)
        return Tombstone(key, next_revision(head), head.record)

    compare_and_put(collection.index, list(moves), decide)
    collection.originals.remove(left)


def _original_of(staged: Staged) -> str:
    return staged.document.original.blob if staged.document.original else ""


def _reuse_embeddings(index: Index, entries: Sequence[Entry]) -> list[Entry]:
    """Keep the stored embedding wherever the text has not changed, as encoding is slow."""
    stored, kept = index.profiles([entry.profile.key for entry in entries]), []
    for entry in entries:
        embedding = old.embedding if (old := stored.get(entry.profile.key)) else None
        is_valid = embedding and embedding.digest == digest_of(entry.document.full_text, entry.profile.language)
        kept.append(replace(entry, profile=replace(entry.profile, embedding=embedding)) if is_valid else entry)
    return kept
