"""The ids of a file's rows, which follow the rows and not their places.

A row that states no id keeps the number that it was first given. A table whose ids repeat those of another in the same
file, as sheets that each count from 1 do, gets its name before them. Rows whose id depends on the rest of the file wait
in a scratch file until that has been read.
"""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import IO

from analogon.collection.library import Collection
from analogon.documents import key_of
from analogon.pipeline.manifest import FileRecord, short_digest
from analogon.pipeline.stages.indexing import reject_clash
from analogon.readers import aligning
from analogon.readers.items import Found, InputFile, Item


@dataclass(frozen=True, slots=True)
class IdScheme:
    """How one file's ids are made."""

    prefix: str = ""
    """The prefix that the readers have already put before every id."""
    added: str = ""
    """A further prefix for every id."""
    added_to_stated: str = ""
    may_replace: bool = True
    """False for an upload, which may be unrelated to the earlier file of the same name."""
    is_same_content: bool = False
    """The file's bytes have not changed, so its rows are the same however they are read."""


@dataclass(slots=True)
class _SpooledRows:
    """The rows of one table that wait in the scratch file."""

    offsets: list[int] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    other_cells: set[int] = field(default_factory=set)


class RowIds:
    def __init__(self, collection: Collection, file: InputFile, known: FileRecord, scheme: IdScheme) -> None:
        self._collection, self._file, self._known, self._scheme = collection, file, known, scheme
        self.numbers: dict[int, list[int]] = {}
        self.stated: dict[int, list[int]] = {}
        """`numbers` and `stated` go into the file's new record."""
        self.dropped: list[int] = []
        """The keys of rows with no id that are no longer in their tables."""
        self.has_clash = False
        self._claims: dict[int, int] = {}
        """The shortened digest of the row that has claimed each key."""

    def assign(self, items: Iterable[Item]) -> Iterator[Item]:
        numbered: dict[str, _SpooledRows] = {}
        stating: dict[str, _SpooledRows] = {}
        with tempfile.SpooledTemporaryFile(1 << 20) as spool:
            for item in items:
                if not isinstance(item, Found):
                    yield item
                elif item.path:
                    yield self._set_id(item, item.document.id)
                elif item.position and key_of(item.place) not in self._known.numbers:
                    yield self._assign_number(item, item.position)
                elif not item.position and not stating and self._is_only_table(item.place):
                    yield self._assign_stated_id(item, qualified=False)
                else:
                    waiting = (numbered if item.position else stating).setdefault(item.place, _SpooledRows())
                    waiting.offsets.append(spool.tell())
                    waiting.digests.append(item.document.digest)
                    waiting.other_cells.add(aligning.other_cells_of(item.document))
                    pickle.dump(item, spool)
            for place, waiting in numbered.items():
                yield from self._match_numbers(key_of(place), waiting, spool)
            yield from self._qualify_ids(stating, spool)

    def _is_only_table(self, place: str) -> bool:
        """Judged by the rows read so far. A record made by an upgrade does not say which table had which ids."""
        known, own = self._known, {key_of(place)}
        return known.stated.keys() <= own >= self.stated.keys() and bool(known.content or not known.records)

    def _set_id(self, found: Found, document_id: str) -> Found:
        document_id = self._scheme.added + document_id
        is_same = document_id == found.document.id
        return found if is_same else replace(found, document=replace(found.document, id=document_id))

    def _assign_number(self, found: Found, number: int) -> Found:
        self.numbers.setdefault(key_of(found.place), []).append(number)
        return self._set_id(found, f"{self._scheme.prefix}{found.place}#{number}")

    def _match_numbers(self, table: int, waiting: _SpooledRows, spool: IO[bytes]) -> Iterator[Item]:
        known = self._known.numbers[table]
        stem = f"{self._scheme.added}{self._scheme.prefix}{_load_row(spool, waiting.offsets[0]).place}#"
        keys = [key_of(f"{stem}{number}") for number in known]
        heads, left = self._collection.heads(keys), set(self._known.left)
        # The manifest knows the rows that are still waiting to be written. An unknown row's digest is 0.
        digests = [short_digest(heads[key].record) if key in heads else self._known.records.get(key, 0) for key in keys]
        current = [place for place, key in enumerate(keys) if key not in left and (key in heads or digests[place])]
        if self._scheme.is_same_content and self._known.options and len(current) == len(waiting.offsets):
            pairs = dict(enumerate(current))
        else:
            pairs = aligning.pair_equal([one or None for one in digests], list(map(short_digest, waiting.digests)))
            if self._scheme.may_replace:
                current_keys = {place: keys[place] for place in current}
                pairs |= self._pair_edited_rows(pairs, current_keys, len(keys), waiting, spool)
        paired, highest = set(pairs.values()), max(known)
        missing = [keys[place] for place in current if place not in paired]
        self.dropped += missing
        # An upload that has lost rows and gained others is another table under the same name.
        is_unrelated = bool(missing) and len(pairs) < len(waiting.offsets) and not self._scheme.may_replace
        self.has_clash |= is_unrelated
        for place, offset in enumerate(waiting.offsets):
            found = _load_row(spool, offset)
            if is_unrelated:
                yield reject_clash(found.document, found.place, found.line, self._file.source)
            else:
                highest += place not in pairs
                yield self._assign_number(found, known[pairs[place]] if place in pairs else highest)
        gone = [number for place, number in enumerate(known) if is_unrelated or place not in paired]
        self.numbers[table] = self.numbers.get(table, []) + gone

    def _pair_edited_rows(
        self, pairs: aligning.Pairs, current: dict[int, int], old_size: int, waiting: _SpooledRows, spool: IO[bytes]
    ) -> aligning.Pairs:
        is_keyed, edited = 1 < len(waiting.offsets) == len(waiting.other_cells), aligning.Pairs()
        for olds, news in aligning.gaps(pairs, old_size, len(waiting.offsets)):
            places = {current[place]: place for place in olds if place in current}
            old = {places[one.key]: aligning.Row.of(one) for one in self._collection.documents(places)}
            new = {place: aligning.Row.of(_load_row(spool, waiting.offsets[place]).document) for place in news if old}
            edited |= aligning.pair_edited(old, new, is_keyed=is_keyed)
        # Where most rows are gone it is another table, and a few rows that look alike are chance.
        return edited if 2 * (len(pairs) + len(edited)) >= len(current) else {}

    def _build_id(self, found: Found, *, qualified: bool) -> str:
        table = f"{found.place.removeprefix(self._file.name)[1:] or found.place}#" if qualified else ""
        own = found.document.id.removeprefix(self._scheme.prefix)
        return f"{self._scheme.prefix}{self._scheme.added_to_stated}{table}{own}"

    def _assign_stated_id(self, found: Found, *, qualified: bool) -> Found:
        named = self._set_id(found, self._build_id(found, qualified=qualified))
        key = named.document.key
        self.stated.setdefault(key_of(found.place), []).append(key)
        self._claims.setdefault(key, short_digest(named.document.digest))
        return named

    def _qualify_ids(self, tables: dict[str, _SpooledRows], spool: IO[bytes]) -> Iterator[Found]:
        """A row keeps the id that it had. A new one is qualified if its table is, or if another table has its id."""
        rows = {
            place: [self._list_keys(spool, *row) for row in zip(table.offsets, table.digests, strict=True)]
            for place, table in tables.items()
        }
        settled: dict[int, bool] = {}
        """Whether each row's id is qualified by its table's name, by offset."""
        for place, own in rows.items():
            had = set(self._known.stated.get(key_of(place), ()))
            for offset, digest, plain, qualified in own:
                is_upgraded = not self._known.stated and self._known.records.get(plain) == digest
                if qualified in had or plain in had or (is_upgraded and plain not in self._claims):
                    settled[offset] = qualified in had
                    self._claims.setdefault(qualified if qualified in had else plain, digest)
        has_qualified = any(settled.values())
        for place, own in rows.items():
            taken = {
                offset
                for offset, digest, plain, _ in own
                if offset not in settled and self._claims.get(plain, digest) != digest
            }
            was_qualified = any(settled.get(row[0]) for row in own)
            is_qualified = was_qualified or (key_of(place) not in self._known.stated and (has_qualified or bool(taken)))
            for offset, *_ in own:
                needs_table = settled.get(offset, is_qualified or offset in taken)
                yield self._assign_stated_id(_load_row(spool, offset), qualified=needs_table)

    def _list_keys(self, spool: IO[bytes], offset: int, digest: str) -> tuple[int, int, int, int]:
        """Return a row's offset, its shortened digest, and the keys of its plain and its qualified id."""
        found = _load_row(spool, offset)
        plain, qualified = (key_of(self._scheme.added + self._build_id(found, qualified=way)) for way in (False, True))
        return offset, short_digest(digest), plain, qualified


def _load_row(spool: IO[bytes], offset: int) -> Found:
    spool.seek(offset)
    found: Found = pickle.load(spool)
    return found
