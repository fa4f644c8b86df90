"""Importing files, using the manifest to find unchanged files, renamed files and removed rows."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import PurePosixPath

import msgspec
import xxhash

from analogon.documents import hash_of_source
from analogon.messages import Remedy, message
from analogon.pipeline.manifest import FileRecord, Ledger, is_gone, own_heads, short, source_in
from analogon.pipeline.receiving.receiver import Receiver, Sender
from analogon.pipeline.receiving.row_ids import Namer, Naming
from analogon.readers.items import FileEnd, InputFile, Item, Note, ReadOptions
from analogon.readers.listing import content_digest
from analogon.readers.reading import read_files


@dataclass(frozen=True, slots=True)
class Incoming:
    """A file, and what the user has said of it."""

    file: InputFile
    overwrites: bool = False
    is_named: bool = False
    """The user named the file itself, not a folder that holds it."""
    is_kept_apart: bool = False
    """The file's name is put before its rows' own ids, so that they cannot clash."""


@dataclass(frozen=True, slots=True)
class _Plan:
    file: InputFile
    overwrites: bool
    naming: Naming
    known: FileRecord
    """The file's record from the last import, or a blank one for a new file."""
    record: FileRecord
    """The file's new record, as far as it is known before reading."""


class FileImport:
    def __init__(self, receiver: Receiver, options: ReadOptions, *, is_one_off: bool) -> None:
        self._receiver, self._options, self._is_one_off = receiver, options, is_one_off
        self._collection = receiver.collection
        self._options_digest = xxhash.xxh3_64_hexdigest(msgspec.json.encode(replace(options, id_prefix="")))
        self.ledger = Ledger(self._collection, "uploads" if is_one_off else "paths")
        self.clashing: list[int] = []
        """The positions of the files whose ids clash with other sources."""
        self.records: dict[str, FileRecord] = {}
        """Each file's up-to-date record, by source."""
        self._by_content: defaultdict[str, list[FileRecord]] = defaultdict(list)
        for record in self.ledger.all():
            self._by_content[record.content].append(record)

    def read(self, files: Sequence[Incoming], pruned: frozenset[str] = frozenset()) -> None:
        """`pruned` holds the hashes of the files that are about to be pruned. Any file may take over their ids."""
        plans = list(map(self._plan, files))
        unchanged = self._unchanged(plans)
        places = [place for place, plan in enumerate(plans) if place not in unchanged]
        present = {plan.record.source for plan in plans}
        stream = read_files([plans[place].file for place in places], self._options, self._collection.library.settings)
        results = [self._take(plans[place], _until_end(stream), present, pruned) for place in places]
        next(stream, None)
        self._receiver.admit_waiting()

        for place, (sender, namer) in zip(places, results, strict=True):
            self.records[plans[place].file.source] = self._recorded(plans[place], sender, namer)
            if sender.has_clash or namer.has_clash:
                self.clashing.append(place)
        self.records |= {plans[place].file.source: plans[place].known for place in unchanged}
        for source, record in self.records.items():
            self.records[source] = record = replace(record, met_clash=bool(self.clashing))
            if record != self.ledger.find(source, record.prefix):
                self.ledger.put(record)
        if self._is_one_off:
            # An upload cannot be pruned, so one that replaces a table without ids takes the place of all of its rows.
            replacing = (namer for place, (_, namer) in zip(places, results, strict=True) if plans[place].overwrites)
            self._receiver.remove([key for namer in replacing for key in namer.dropped])

    def note_stale_rows(self) -> None:
        heads = own_heads(self._collection, (replace(record, records={}) for record in self.records.values()))
        for source, record in self.records.items():
            if record.options and (stale := sum(key in heads and not heads[key].deleted for key in record.left)):
                note = message(
                    "Documents that are no longer in the file stay: %(count)s.", Remedy.PRUNE, count=f"{stale:,}"
                )
                self._receiver.take(Note(source, note), Sender())

    def under_free_name(self, upload: InputFile, taken: set[str]) -> InputFile:
        """Keep the name if no other file has had it. Otherwise number it, as `report (2).docx`, the same each time."""
        path, content = PurePosixPath(upload.name), content_digest(upload.path)
        suffix = "".join(path.suffixes[-2:]) if path.suffix in (".gz", ".xz") else path.suffix
        numbered = (f"{upload.name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))

        def is_free(name: str) -> bool:
            return name not in taken and all(one.content == content and one.prefix for one in self.ledger.of(name))

        name = next(filter(is_free, chain([upload.name], numbered)))
        return replace(upload, source=name, name=name)

    def _plan(self, incoming: Incoming) -> _Plan:
        file, content, inode = incoming.file, "unread", 0
        # The reader reports what is wrong with a file.
        with suppress(OSError):
            content, inode = content_digest(file.path), 0 if self._is_one_off else file.path.stat().st_ino
        # An upload is the same file only if it has the same bytes.
        kin = [record for record in self.ledger.of(file.source) if not self._is_one_off or record.content == content]
        naming = Naming(self._options.id_prefix, may_replace=incoming.overwrites or not self._is_one_off)
        if incoming.is_kept_apart:
            naming = replace(naming, added_to_stated=f"{file.name.partition('/')[2]}#")
        elif not (naming.prefix or (incoming.overwrites and incoming.is_named)):
            kept = sorted((record.written, record.prefix) for record in kin if record.keeps_prefix)
            naming = replace(naming, added=kept[-1][1] if kept else "")
        blank = FileRecord(hash_of_source(file.source), naming.added + naming.prefix + naming.added_to_stated)
        known = self.ledger.find(file.source, blank.prefix) or blank
        settles_clash = bool(naming.prefix) and any(record.met_clash and record is not known for record in kin)
        keeps_prefix = known.keeps_prefix or (settles_clash and not incoming.is_kept_apart)
        record = replace(blank, content=content, options=self._options_digest, inode=inode, keeps_prefix=keeps_prefix)
        naming = replace(naming, is_same_content=known.content == content)
        return _Plan(file, incoming.overwrites, naming, known, record)

    def _unchanged(self, plans: Sequence[_Plan]) -> set[int]:
        """Count the files that have not changed and whose records are all still stored, and return their positions."""
        same = {
            place: plan.known
            for place, plan in enumerate(plans)
            if plan.naming.is_same_content and plan.known.options == plan.record.options
            if not (self._is_one_off or plan.overwrites)
        }
        heads, unchanged = self._collection.heads(key for known in same.values() for key in known.records), set()
        for place, known in same.items():
            own = [head for key in known.records if (head := heads.get(key)) and source_in(head) == known.source]
            if [short(head.record) for head in own] == list(known.records.values()):
                unchanged.add(place)
                for head in own:
                    self._receiver.pass_over(head)
        return unchanged

    def _take(
        self, plan: _Plan, items: Iterator[Item], present: set[str], pruned: frozenset[str]
    ) -> tuple[Sender, Namer]:
        sender = Sender(plan.overwrites, self._is_one_off, former_sources=pruned)
        self._inherit(plan, sender, present)
        known = replace(plan.known, left=[]) if self._is_one_off else plan.known
        namer = Namer(self._collection, plan.file, known, plan.naming)
        for item in namer.named(items):
            self._receiver.take(item, sender)
        return sender, namer

    def _inherit(self, plan: _Plan, sender: Sender, present: set[str]) -> None:
        """Let a file take over the documents that it had before it was renamed, or given a prefix after a clash."""
        record = plan.record
        namesakes = [one for one in self._by_content[record.content] if one is not plan.known]
        kin = namesakes if self._is_one_off else self.ledger.of(plan.file.source)
        clashed = [one for one in kin if one.met_clash and record.prefix not in ("", one.prefix)]
        renamed = [] if self._is_one_off else [one for one in namesakes if one.source not in present]
        for former in [*clashed, *renamed]:
            heads = own_heads(self._collection, [former])
            if heads and (former in clashed or is_gone(former, heads.values(), record.inode)):
                sender.former_sources |= {former.source}
                for head in (heads[key] for key in former.records if key in heads):
                    sender.formers.setdefault(head.record, deque()).append(head)
                # If several copies of the file have appeared, only the first takes over its documents.
                self._by_content[former.content].remove(former)
                return

    def _recorded(self, plan: _Plan, sender: Sender, namer: Namer) -> FileRecord:
        known, records = plan.known, sender.records
        if self._is_one_off:
            # Leave out the documents of another upload of the same name, or this one could later move them.
            own = known.records if plan.naming.is_same_content else {}
            records = {key: digest for key, digest in records.items() if key in self._receiver.staged or key in own}
        return replace(
            plan.record,
            options="" if sender.rejected else plan.record.options,
            records=records,
            left=[key for key in known.keys if key not in records],
            numbers=known.numbers | namer.numbers,
            stated=known.stated | namer.stated,
            written=known.written,
        )


def _until_end(stream: Iterator[Item | FileEnd]) -> Iterator[Item]:
    while not isinstance(item := next(stream), FileEnd):
        yield item
