"""Matching the rows of a table without ids to the rows of its last import, so that they keep their ids.

Equal rows are paired much as a patience diff pairs lines. Of the rest, only rows that stand in the same place and look
alike count as edited: a wrong pair would overwrite one document with another, while a missed one only leaves both.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import msgspec
import xxhash

from analogon.documents import Document

Pairs = dict[int, int]
"""Maps a new row's position to the old row's position."""
Gap = tuple[list[int], list[int]]
"""The positions of the unpaired old rows and new rows that follow the same pair."""

LEAST_RATIO = 85
_COMPARED_CHARACTERS = 1000
_MOST_COMPARISONS = 10_000
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Row:
    text_hash: int
    other_cells: int
    """A hash of the title and the metadata."""
    opening: str

    @classmethod
    def of(cls, document: Document) -> "Row":
        return cls(document.text_hash, other_cells_of(document), document.text[:_COMPARED_CHARACTERS])


def other_cells_of(document: Document) -> int:
    return xxhash.xxh3_64_intdigest(msgspec.json.encode((document.title, document.metadata), order="deterministic"))


def pair_equal(old: Sequence[int | None], new: Sequence[int]) -> Pairs:
    """Pair rows whose digests are equal. An old digest of None is unknown, so that row is paired by position."""
    old_counts, new_counts = Counter(old), Counter(new)
    lone = {digest: place for place, digest in enumerate(old) if old_counts[digest] == new_counts[digest or 0] == 1}
    pairs = {place: lone[digest] for place, digest in enumerate(new) if digest in lone}
    for olds, news in gaps(pairs, len(old), len(new)):
        pairings = _list_contiguous_pairings(olds, news, len(new))
        fitting = next(
            (way for way in pairings if all(old[before] in (None, new[now]) for now, before in way.items())), None
        )
        pairs |= fitting or _pair_in_order({place: old[place] for place in olds}, {place: new[place] for place in news})
    taken = set(pairs.values())
    left = {place: digest for place, digest in enumerate(old) if place not in taken}
    return pairs | _pair_in_order(left, {place: digest for place, digest in enumerate(new) if place not in pairs})


def gaps(pairs: Pairs, old_size: int, new_size: int) -> list[Gap]:
    """The gaps that hold both old and new rows. Only there can a row have been edited."""
    olds = _group_by_predecessor({place: place for place in pairs.values()}, old_size)
    news = _group_by_predecessor(pairs, new_size)
    return [(olds[after], news[after]) for after in olds if after in news]


def pair_edited(old: Mapping[int, Row], new: Mapping[int, Row], *, is_keyed: bool) -> Pairs:
    """Pair the rows of one gap: first those with the same text, then those whose text alone was edited.

    `is_keyed` says that the other cells tell all of the table's rows apart, so they identify a row whatever its text.
    """
    pairs: Pairs = {}
    for field in ("text_hash", "other_cells") if is_keyed else ("text_hash",):
        pairs |= _pair_in_order(*({place: getattr(row, field) for place, row in side.items()} for side in (old, new)))
        taken = set(pairs.values())
        old = {place: row for place, row in old.items() if place not in taken}
        new = {place: row for place, row in new.items() if place not in pairs}
    is_small = len(old) * len(new) <= _MOST_COMPARISONS
    candidates = product(new, old) if is_small else zip(new, old, strict=False)
    for _, now, before in sorted(
        (-ratio, now, before) for now, before in candidates if (ratio := _rate_similarity(old[before], new[now]))
    ):
        if now not in pairs and before not in taken:
            pairs[now] = before
            taken.add(before)
    return pairs


def are_alike(one: Document, other: Document) -> bool:
    """Whether two documents may be versions of one text."""
    from rapidfuzz.fuzz import token_sort_ratio

    return token_sort_ratio(*(each.text[:_COMPARED_CHARACTERS] for each in (one, other))) >= 70


def _rate_similarity(old: Row, new: Row) -> float:
    """A score up to 100, or 0 for unlike rows. Numbers must match, since rows from one template differ in those."""
    from rapidfuzz.fuzz import ratio

    if old.other_cells != new.other_cells or _NUMBER.findall(old.opening) != _NUMBER.findall(new.opening):
        return 0
    return ratio(old.opening, new.opening, score_cutoff=LEAST_RATIO)


def _list_contiguous_pairings(olds: list[int], news: list[int], new_size: int) -> list[Pairs]:
    """The pairings that keep a gap's old rows together, since tables usually grow at the bottom or the top."""
    ways = []
    if len(olds) == len(news) or (len(olds) < len(news) and news[-1] == new_size - 1):
        ways.append(dict(zip(news, olds, strict=False)))
    if len(olds) < len(news) and news[0] == 0:
        ways.append(dict(zip(news[-len(olds) :], olds, strict=True)))
    return ways


def _pair_in_order(old: Mapping[int, Hashable], new: Mapping[int, Hashable]) -> Pairs:
    """Pair rows of equal value: the first new one with the first old one, and so on."""
    places: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for place, value in old.items():
        places[value].append(place)
    return {place: places[value].popleft() for place, value in new.items() if places.get(value)}


def _group_by_predecessor(paired: Mapping[int, int], size: int) -> dict[int, list[int]]:
    """Group the unpaired positions by the old position of the pair that precedes them."""
    groups: dict[int, list[int]] = {}
    after = -1
    for place in range(size):
        if place in paired:
            after = paired[place]
        else:
            groups.setdefault(after, []).append(place)
    return groups
