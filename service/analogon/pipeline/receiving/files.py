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
from analogon.pipeline.manifest import FileRecord, Manifest, is_gone, read_own_heads, short_digest, source_hash_of
from analogon.pipeline.receiving.receiver import Feed, Receiver
from analogon.pipeline.receiving.row_ids import IdScheme, RowIds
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
    scheme: IdScheme
    known: FileRecord
    """The file's record from the last import, or a blank one for a new file."""
    record: FileRecord
    """The file's new record, as far as it is known before reading."""


class FileImport:
    def __init__(self, receiver: Receiver, options: ReadOptions, *, is_one_off: bool) -> None:
        self._receiver, self._options, self._is_one_off = receiver, options, is_one_off
        self._collection = receiver.collection
        self._options_digest = xxhash.xxh3_64_hexdigest(msgspec.json.encode(replace(options, id_prefix="")))
        self.manifest = Manifest(self._collection, "uploads" if is_one_off else "paths")
        self.clashing: list[int] = []
        """The positions of the files whose ids clash with other sources."""
        self.records: dict[str, FileRecord] = {}
        """Each file's up-to-date record, by source."""
        self._by_content: defaultdict[str, list[FileRecord]] = defaultdict(list)
        for record in self.manifest.list_records():
            self._by_content[record.content].append(record)

    def read(self, files: Sequence[Incoming], pruned: frozenset[str] = frozenset()) -> None:
        """`pruned` holds the hashes of the files that are about to be pruned. Any file may take over their ids."""
        plans = list(map(self._plan_file, files))
        unchanged = self._skip_unchanged(plans)
        places = [place for place, plan in enumerate(plans) if place not in unchanged]
        present = {plan.record.source for plan in plans}
        stream = read_files([plans[place].file for place in places], self._options, self._collection.library.settings)
        results = [self._receive_file(plans[place], _take_next_file(stream), present, pruned) for place in places]
        next(stream, None)
        self._receiver.admit_waiting()

        for place, (feed, row_ids) in zip(places, results, strict=True):
            self.records[plans[place].file.source] = self._build_record(plans[place], feed, row_ids)
            if feed.has_clash or row_ids.has_clash:
                self.clashing.append(place)
        self.records |= {plans[place].file.source: plans[place].known for place in unchanged}
        for source, record in self.records.items():
            self.records[source] = record = replace(record, met_clash=bool(self.clashing))
            if record != self.manifest.find(source, record.prefix):
                self.manifest.put(record)
        if self._is_one_off:
            # An upload cannot be pruned, so one that replaces a table without ids takes the place of all of its rows.
            replacing = (ids for place, (_, ids) in zip(places, results, strict=True) if plans[place].overwrites)
            self._receiver.remove([key for ids in replacing for key in ids.dropped])

    def note_stale_rows(self) -> None:
        heads = read_own_heads(self._collection, (replace(record, records={}) for record in self.records.values()))
        for source, record in self.records.items():
            if record.options and (stale := sum(key in heads and not heads[key].deleted for key in record.left)):
                note = message(
                    "Documents that are no longer in the file stay: %(count)s.", Remedy.PRUNE, count=f"{stale:,}"
                )
                self._receiver.take(Note(source, note), Feed())

    def assign_free_name(self, upload: InputFile, taken: set[str]) -> InputFile:
        """Keep the name if no other file has had it. Otherwise number it, as `report (2).docx`, the same each time."""
        path, content = PurePosixPath(upload.name), content_digest(upload.path)
        suffix = "".join(path.suffixes[-2:]) if path.suffix in (".gz", ".xz") else path.suffix
        numbered = (f"{upload.name.removesuffix(suffix)} ({number}){suffix}" for number in count(2))

        def is_free(name: str) -> bool:
            earlier = self.manifest.records_of(name)
            return name not in taken and all(one.content == content and one.prefix for one in earlier)

        name = next(filter(is_free, chain([upload.name], numbered)))
        return replace(upload, source=name, name=name)

    def _plan_file(self, incoming: Incoming) -> _Plan:
        file, content, inode = incoming.file, "unread", 0
        # The reader reports what is wrong with a file.
        with suppress(OSError):
            content, inode = content_digest(file.path), 0 if self._is_one_off else file.path.stat().st_ino
        is_path = not self._is_one_off
        # An upload is the same file only if it has the same bytes.
        earlier = [one for one in self.manifest.records_of(file.source) if is_path or one.content == content]
        scheme = IdScheme(self._options.id_prefix, may_replace=incoming.overwrites or is_path)
        if incoming.is_kept_apart:
            scheme = replace(scheme, added_to_stated=f"{file.name.partition('/')[2]}#")
        elif not (scheme.prefix or (incoming.overwrites and incoming.is_named)):
            kept = sorted((record.written, record.prefix) for record in earlier if record.keeps_prefix)
            scheme = replace(scheme, added=kept[-1][1] if kept else "")
        blank = FileRecord(hash_of_source(file.source), scheme.added + scheme.prefix + scheme.added_to_stated)
        known = self.manifest.find(file.source, blank.prefix) or blank
        settles_clash = bool(scheme.prefix) and any(record.met_clash and record is not known for record in earlier)
        keeps_prefix = known.keeps_prefix or (settles_clash and not incoming.is_kept_apart)
        record = replace(blank, content=content, options=self._options_digest, inode=inode, keeps_prefix=keeps_prefix)
        scheme = replace(scheme, is_same_content=known.content == content)
        return _Plan(file, incoming.overwrites, scheme, known, record)

    def _skip_unchanged(self, plans: Sequence[_Plan]) -> set[int]:
        """Count the files that have not changed and whose records are all still stored, and return their positions."""
        same = {
            place: plan.known
            for place, plan in enumerate(plans)
            if plan.scheme.is_same_content and plan.known.options == plan.record.options
            if not (self._is_one_off or plan.overwrites)
        }
        heads, unchanged = self._collection.heads(key for known in same.values() for key in known.records), set()
        for place, known in same.items():
            own = [head for key in known.records if (head := heads.get(key)) and source_hash_of(head) == known.source]
            if [short_digest(head.record) for head in own] == list(known.records.values()):
                unchanged.add(place)
                for head in own:
                    self._receiver.count_unchanged(head)
        return unchanged

    def _receive_file(
        self, plan: _Plan, items: Iterator[Item], present: set[str], pruned: frozenset[str]
    ) -> tuple[Feed, RowIds]:
        feed = Feed(plan.overwrites, self._is_one_off, former_sources=pruned)
        self._detect_move(plan, feed, present)
        known = replace(plan.known, left=[]) if self._is_one_off else plan.known
        row_ids = RowIds(self._collection, plan.file, known, plan.scheme)
        for item in row_ids.assign(items):
            self._receiver.take(item, feed)
        return feed, row_ids

    def _detect_move(self, plan: _Plan, feed: Feed, present: set[str]) -> None:
        """Let a file take over the documents that it had before it was renamed, or given a prefix after a clash."""
        record = plan.record
        copies = [one for one in self._by_content[record.content] if one is not plan.known]
        earlier = copies if self._is_one_off else self.manifest.records_of(plan.file.source)
        clashed = [one for one in earlier if one.met_clash and record.prefix not in ("", one.prefix)]
        renamed = [] if self._is_one_off else [one for one in copies if one.source not in present]
        for former in [*clashed, *renamed]:
            heads = read_own_heads(self._collection, [former])
            if heads and (former in clashed or is_gone(former, heads.values(), record.inode)):
                feed.former_sources |= {former.source}
                for head in (heads[key] for key in former.records if key in heads):
                    feed.moved_from.setdefault(head.record, deque()).append(head)
                # If several copies of the file have appeared, only the first takes over its documents.
                self._by_content[former.content].remove(former)
                return

    def _build_record(self, plan: _Plan, feed: Feed, row_ids: RowIds) -> FileRecord:
        known, records = plan.known, feed.records
        if self._is_one_off:
            # Leave out the documents of another upload of the same name, or this one could later move them.
            own = known.records if plan.scheme.is_same_content else {}
            records = {key: digest for key, digest in records.items() if key in self._receiver.staged or key in own}
        return replace(
            plan.record,
            options="" if feed.rejected else plan.record.options,
            records=records,
            left=[key for key in known.keys if key not in records],
            numbers=known.numbers | row_ids.numbers,
            stated=known.stated | row_ids.stated,
            written=known.written,
        )


def _take_next_file(stream: Iterator[Item | FileEnd]) -> Iterator[Item]:
    while not isinstance(item := next(stream), FileEnd):
        yield item
