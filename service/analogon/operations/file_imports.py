"""Importing files with what the ledger knows of them: which are unchanged, which were renamed, and what has left."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import PurePosixPath

import msgspec
import xxhash

from analogon.documents import hash_of_source
from analogon.operations.ledger import FileRecord, Ledger, is_gone, own_heads, short, source_in
from analogon.operations.naming import Namer, Naming
from analogon.operations.receiving import Receiver, Sender
from analogon.readers.items import FileEnd, InputFile, Item, Note, ReadOptions
from analogon.readers.listing import content_digest
from analogon.readers.reading import read_files


@dataclass(frozen=True, slots=True)
class _Plan:
    file: InputFile
    naming: Naming
    known: FileRecord
    """Blank for a new file."""
    record: FileRecord
    """The new one, as far as it is known before reading."""


class FileImport:
    def __init__(self, receiver: Receiver, options: ReadOptions, *, is_one_off: bool) -> None:
        self._receiver, self._options, self._is_one_off = receiver, options, is_one_off
        self._collection = receiver.collection
        self.ledger = Ledger(self._collection, "uploads" if is_one_off else "paths")
        self.clashing: list[int] = []
        """The places of the files that have ids of other sources."""
        self.records: dict[str, FileRecord] = {}
        """By source, each file's record as it stands now."""
        self._by_content: defaultdict[str, list[FileRecord]] = defaultdict(list)
        for record in self.ledger.all():
            self._by_content[record.content].append(record)

    def read(
        self, files: Sequence[InputFile], *, pruned: frozenset[str] = frozenset(), apart: Sequence[int] = ()
    ) -> None:
        """`pruned` has hashes of files that are about to be, whose ids any file may take. Those at the places in
        `apart` get names and ids of their own."""
        names = {file.source for file in files}
        plans = [self._plan(file, files[:place] if place in apart else None, names) for place, file in enumerate(files)]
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
        if self._is_one_off and self._receiver.force:
            self._receiver.remove([key for _, namer in results for key in namer.dropped])

    def note_stale_rows(self) -> None:
        heads = own_heads(self._collection, (replace(record, records={}) for record in self.records.values()))
        for source, record in self.records.items():
            if record.options and (stale := sum(key in heads and not heads[key].deleted for key in record.left)):
                message = f"Documents that are no longer in the file stay: {stale:,}. --prune removes them."
                self._receiver.take(Note(source, message), Sender())

    def _plan(self, file: InputFile, earlier: Sequence[InputFile] | None, names: set[str]) -> _Plan:
        """Given the `earlier` files of its upload, the file is kept apart from those and from all that is stored."""
        content, inode, prefix, naming = "", 0, self._options.id_prefix, Naming(self._options.id_prefix)
        # The reader reports what is wrong with a file.
        with suppress(OSError):
            content, inode = content_digest(file.path), 0 if self._is_one_off else file.path.stat().st_ino
        if earlier is not None:
            is_first = all(other.source != file.source for other in earlier)
            file = self._under_free_name(file, content, names - {file.source} if is_first else names)
            names.add(file.source)
            naming = replace(naming, added_to_stated=f"{file.name.partition('/')[2]}#")
            prefix += naming.added_to_stated
        elif not (prefix or self._receiver.force):
            kept = [one for one in self._kin(file, content) if one.keeps_prefix]
            prefix = max(kept, key=lambda record: record.written).prefix if kept else ""
            naming = replace(naming, added=prefix)
        blank = FileRecord(hash_of_source(file.source), prefix)
        known = self.ledger.find(file.source, prefix) or blank
        options = xxhash.xxh3_64_hexdigest(msgspec.json.encode(replace(self._options, id_prefix="")))
        settles_clash = (
            earlier is None
            and bool(prefix)
            and any(one.met_clash and one is not known for one in self._kin(file, content))
        )
        record = replace(
            blank,
            content=content or "unread",
            options=options,
            inode=inode,
            keeps_prefix=known.keeps_prefix or settles_clash,
        )
        may_replace = self._receiver.force or not self._is_one_off
        return _Plan(
            file, replace(naming, may_replace=may_replace, is_same_content=known.content == content), known, record
        )

    def _kin(self, file: InputFile, content: str) -> list[FileRecord]:
        """Its records under any prefix. An upload is the same file only if it has the same bytes."""
        return [record for record in self.ledger.of(file.source) if not self._is_one_off or record.content == content]

    def _under_free_name(self, file: InputFile, content: str, taken: set[str]) -> InputFile:
        """`report (2).docx`, or the name under which it was kept apart before."""
        path = PurePosixPath(file.name)
        stem, dot, suffixes = (
            path.name.partition(".") if path.suffix in (".gz", ".xz") else (path.stem, "", path.suffix)
        )
        names = (
            str(path.with_name(f"{stem} ({number}){dot}{suffixes}")) if number > 1 else file.name for number in count(1)
        )
        name = next(
            name
            for name in names
            if name not in taken and all(one.content == content and one.prefix for one in self.ledger.of(name))
        )
        return replace(file, source=name, name=name)

    def _unchanged(self, plans: Sequence[_Plan]) -> set[int]:
        """The places of the files that are as they were, and all of whose records are still accounted for."""
        same = {
            place: plan.known
            for place, plan in enumerate(plans)
            if plan.naming.is_same_content and plan.known.options == plan.record.options
            if not (self._is_one_off or self._receiver.force)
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
        sender = Sender(self._is_one_off, former_sources=pruned)
        self._inherit(plan, sender, present)
        namer = Namer(self._collection, plan.file, plan.known, plan.naming)
        for item in namer.named(items):
            self._receiver.take(item, sender)
        return sender, namer

    def _inherit(self, plan: _Plan, sender: Sender, present: set[str]) -> None:
        """From the file under the ids that clashed, or else under the name that it has lost."""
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
                # Only one copy of a file can be its heir.
                self._by_content[former.content].remove(former)
                return

    def _recorded(self, plan: _Plan, sender: Sender, namer: Namer) -> FileRecord:
        known, records = plan.known, sender.records
        if self._is_one_off:
            # What another upload of the same name brought is not this one's to move.
            own = known.records if plan.naming.is_same_content else {}
            records = {key: digest for key, digest in records.items() if key in self._receiver.staged or key in own}
        return replace(
            plan.record,
            options="" if sender.rejected else plan.record.options,
            records=records,
            left=[] if self._is_one_off else [key for key in known.keys if key not in records],
            numbers=known.numbers | namer.numbers,
            stated=known.stated | namer.stated,
            written=known.written,
        )


def _until_end(stream: Iterator[Item | FileEnd]) -> Iterator[Item]:
    """The next file's items."""
    while not isinstance(item := next(stream), FileEnd):
        yield item
