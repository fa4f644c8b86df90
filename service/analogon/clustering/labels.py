"""Names for clusters, from the key phrases that set each apart from its siblings."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import scipy
from numpy.typing import ArrayLike

from analogon.arrays import Floats, Hashes, Ints
from analogon.clustering.phrases import PhraseTable
from analogon.clustering.tree import Tree
from analogon.vectors.sparse import owners_of

TERMS = 10
CANDIDATES = 20
LABEL_TERMS = 3
LABEL_WIDTH = 48
COVERAGE_DISCOUNT = 0.8
"""How much a child cluster's weight drops once the label has a phrase that is typical of it."""

_WIDE = re.compile(r"[\u3400-\u9fff]")
_STEM_LETTERS = 5

Speller = Callable[[Ints], list[str]]
"""Gives the text of columns of a PhraseTable."""


@dataclass(frozen=True, slots=True)
class Name:
    """A cluster's phrases, the first `label_size` of which are its label."""

    terms: list[int]
    texts: list[str]
    label_size: int
    by_language: dict[str, "Name"] = field(default_factory=dict)
    """Names made from the cluster's documents in each language alone, for clusters that span languages."""

    @property
    def label(self) -> str:
        return ", ".join(self.texts[: self.label_size])

    @property
    def all_terms(self) -> list[int]:
        return [term for name in (self, *self.by_language.values()) for term in name.terms]

    def label_for(self, cluster: int) -> str:
        return self.label or f"Cluster {cluster}"

    def without(self, terms: Set[int]) -> "Name":
        if terms.isdisjoint(self.all_terms):
            return self
        kept = [place for place, term in enumerate(self.terms) if term not in terms]
        others = {language: name.without(terms) for language, name in self.by_language.items()}
        return Name([self.terms[at] for at in kept], [self.texts[at] for at in kept], self.label_size, others)


NAMELESS = Name([], [], 0)


def terms_of(names: Iterable[Name]) -> Hashes:
    return np.array(sorted({term for name in names for term in name.all_terms}), np.uint64)


def name_clusters(tree: Tree, table: PhraseTable, spell: Speller, earlier: Mapping[int, Name]) -> list[Name]:
    """A node keeps its `earlier` label while every phrase of it is still among its candidates."""
    candidates = _rank_candidates(tree, table, spell)
    labels = {
        node: [found.terms.index(term) for term in label]
        for node, name in earlier.items()
        if (label := name.terms[: name.label_size]) and set(label) <= set((found := candidates[node]).terms)
    }
    parents = tree.parents.tolist()
    taken: dict[int, set[int]] = {parent: set() for parent in parents}
    # Kept labels go first, so that no new label repeats their phrases.
    for node in sorted(range(len(parents)), key=lambda node: node not in labels):
        labels[node] = labels.get(node) or _choose_label(candidates[node], taken[parents[node]])
        taken[parents[node]].update(candidates[node].terms[place] for place in labels[node])
    return [found.name(labels[node]) for node, found in enumerate(candidates)]


def name_in_each_language(
    names: Sequence[Name], tree: Tree, table: PhraseTable, spell: Speller, languages: Sequence[str]
) -> list[Name]:
    """Add to each node's name one for every language in the node. `languages` has each document's."""
    codes = np.array(languages)
    own = {
        language: name_clusters(Tree(tree.parents, np.where(codes == language, tree.leaves, -1)), table, spell, {})
        for language in sorted(set(languages))
    }
    return [
        replace(name, by_language={language: named[node] for language, named in own.items() if named[node].terms})
        for node, name in enumerate(names)
    ]


def distinctiveness(counts: ArrayLike, size: ArrayLike, whole_counts: ArrayLike, whole_size: ArrayLike) -> Floats:
    """Score how well phrases set a subset of documents apart from the rest, from their document frequencies."""
    inside = np.divide(counts, size)
    outside = (np.subtract(whole_counts, counts).clip(0) + 0.5) / (np.subtract(whole_size, size) + 1)
    return np.asarray(inside * np.log1p(inside / outside), np.float32)


@dataclass(frozen=True, slots=True)
class _Candidates:
    """One node's phrases, best first."""

    terms: list[int]
    texts: list[str]
    scores: Floats
    counts: Floats
    """How many documents of each child (rows) have each phrase; one row if there are no children."""

    def name(self, label: list[int]) -> Name:
        places = [*label, *(place for place in range(len(self.terms)) if place not in label)][:TERMS]
        return Name([self.terms[place] for place in places], [self.texts[place] for place in places], len(label))


def _rank_candidates(tree: Tree, table: PhraseTable, spell: Speller) -> list[_Candidates]:
    # An extra last node, number -1, holds every document.
    root = scipy.sparse.csr_array((tree.leaves >= 0)[None, :], dtype=np.float32)
    members = scipy.sparse.vstack([tree.members(), root], format="csr")
    counts, sizes = members @ table.matrix(), members.sum(axis=1)
    counts.sort_indices()
    nodes, columns = owners_of(counts.indptr), counts.indices
    cells = nodes * np.int64(len(table.terms)) + columns

    def count(nodes: Ints, columns: Ints) -> Floats:
        wanted = nodes % len(sizes) * np.int64(len(table.terms)) + columns
        places = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
        return np.where(cells[places] == wanted, counts.data[places], 0)

    parents = np.append(tree.parents, -1)[nodes]
    scores = distinctiveness(counts.data, sizes[nodes], count(parents, columns), sizes[parents])
    order = np.lexsort((-scores, nodes))
    best = [order[start:end][:CANDIDATES] for start, end in pairwise(counts.indptr[:-1].tolist())]
    needed = np.unique(columns[np.concatenate([order[:0], *best])])
    texts = dict(zip(needed.tolist(), spell(needed), strict=True))
    found = []
    for node, entries in enumerate(best):
        children = np.flatnonzero(tree.parents == node).astype(np.int32)
        below = count(children[:, None], columns[entries]) if len(children) else counts.data[None, entries]
        own = [texts[column] for column in columns[entries].tolist()]
        adjusted = scores[entries] * np.array(list(map(_length_bonus, own)), np.float32)
        if len(children) and own:
            adjusted *= _evenness(below, sizes[children])
        kept = np.argsort(-adjusted, kind="stable")[: np.count_nonzero(adjusted)]
        terms = table.terms[columns[entries[kept]]].tolist()
        found.append(_Candidates(terms, [own[place] for place in kept.tolist()], adjusted[kept], below[:, kept]))
    return found


def _evenness(counts: Floats, sizes: Floats) -> Floats:
    """1 for a phrase that all children use equally, and far less for one that is confined to a single child."""
    return np.asarray(np.sqrt(counts / counts.sum(axis=0) * (sizes / sizes.sum())[:, None]).sum(axis=0), np.float32)


def _length_bonus(text: str) -> float:
    """Favour phrases of two or three words, which tell a reader most, and penalise a lone character."""
    words = len(text) / 2 if _WIDE.search(text) else text.count(" ") + 1
    if len(text) < 2:
        return 0.2 * len(text)
    return 1.3 if 2 <= words <= 3 else 1


def _choose_label(found: _Candidates, taken: Set[int]) -> list[int]:
    """Choose phrases greedily: the best one, then the best for the children that are least covered so far."""
    free = [place for place, term in enumerate(found.terms) if term not in taken] or list(range(len(found.terms)))
    label: list[int] = []
    room, scores, uncovered = LABEL_WIDTH, found.scores, np.ones(len(found.counts), np.float32)
    while free and len(label) < LABEL_TERMS:
        best = free[int(scores[free].argmax())]
        label.append(best)
        stems, room = _stems(found.texts[best]), room - _display_width(found.texts[best])
        free = [
            place
            for place in free
            if stems.isdisjoint(_stems(found.texts[place])) and _display_width(found.texts[place]) <= room
        ]
        if len(uncovered) > 1:
            shares = found.counts[:, best] / found.counts.sum(axis=1).clip(1)
            uncovered *= 1 - COVERAGE_DISCOUNT * shares / shares.max()
            scores = found.scores * (uncovered @ found.counts) / found.counts.sum(axis=0)
    return label


@lru_cache(4096)
def _display_width(text: str) -> int:
    return len(text) + len(_WIDE.findall(text)) + len(", ")


@lru_cache(4096)
def _stems(text: str) -> frozenset[str]:
    """Word prefixes, or Chinese character pairs. Two phrases that share one are too alike for the same label."""
    if _WIDE.search(text):
        return frozenset(text[place : place + 2] for place in range(max(len(text) - 1, 1)))
    return frozenset(word[:_STEM_LETTERS] for word in re.split("[ -]", text.casefold()))
