"""Names for clusters, from the key phrases that set each apart from its siblings."""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from analogon.arrays import Floats, Ints
from analogon.clustering.phrases import PhraseTable
from analogon.clustering.tree import Tree

TERMS = 10
CANDIDATES = 20
LABEL_TERMS = 3
LABEL_WIDTH = 48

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

    def label_for(self, cluster: int) -> str:
        return ", ".join(self.texts[: self.label_size]) or f"Cluster {cluster}"

    def without(self, terms: Set[int]) -> "Name":
        if terms.isdisjoint(self.terms):
            return self
        kept = [place for place, term in enumerate(self.terms) if term not in terms]
        return Name([self.terms[place] for place in kept], [self.texts[place] for place in kept], self.label_size)


NAMELESS = Name([], [], 0)


def name_clusters(tree: Tree, table: PhraseTable, spell: Speller, earlier: Mapping[int, Name]) -> list[Name]:
    """A node keeps its `earlier` label while every phrase of it is still among its best."""
    ranked = _ranked_phrases(tree, table)
    needed = np.unique(np.concatenate([np.empty(0, np.int32), *ranked]))
    texts = dict(zip(table.terms[needed].tolist(), spell(needed), strict=True))
    candidates = [[term for term in table.terms[columns].tolist() if texts[term]] for columns in ranked]
    kept = {
        node: label
        for node, name in earlier.items()
        if (label := name.terms[: name.label_size]) and set(label) <= set(candidates[node])
    }
    taken: dict[int, set[int]] = {parent: set() for parent in tree.parents.tolist()}
    for node, label in kept.items():
        taken[int(tree.parents[node])].update(label)
    names = []
    for node, parent in enumerate(tree.parents.tolist()):
        label = kept.get(node) or _label(candidates[node], texts, taken[parent])
        taken[parent].update(label)
        terms = [*label, *(term for term in candidates[node] if term not in label)][:TERMS]
        names.append(Name(terms, [texts[term] for term in terms], len(label)))
    return names


def distinction(counts: ArrayLike, size: ArrayLike, whole_counts: ArrayLike, whole_size: ArrayLike) -> Floats:
    """How well phrases that so many documents of a part have, and so many of the whole, tell the part from the rest."""
    inside = np.divide(counts, size)
    outside = (np.subtract(whole_counts, counts).clip(0) + 0.5) / (np.subtract(whole_size, size) + 1)
    return np.asarray(inside * np.log1p(inside / outside), np.float32)


def _ranked_phrases(tree: Tree, table: PhraseTable) -> list[Ints]:
    members, uses = tree.members(), table.matrix()
    counts = members @ uses
    counts.sort_indices()
    sizes = np.append(members.sum(axis=1), (tree.leaves >= 0).sum())
    nodes = np.repeat(np.arange(len(tree.parents)), np.diff(counts.indptr))
    cells = nodes * len(table.terms) + counts.indices
    parents = tree.parents[nodes]
    everywhere = (tree.leaves >= 0).astype(np.float32) @ uses
    in_parent = counts.data[
        np.searchsorted(cells, np.maximum(parents, 0) * len(table.terms) + counts.indices) % max(len(cells), 1)
    ]
    around = np.where(parents >= 0, in_parent, everywhere[counts.indices])
    scores = distinction(counts.data, sizes[nodes], around, sizes[parents])
    order = counts.indices[np.lexsort((-scores, nodes))]
    return [order[start:end][:CANDIDATES] for start, end in pairwise(counts.indptr.tolist())]


def _label(candidates: list[int], texts: Mapping[int, str], taken: Set[int]) -> list[int]:
    label: list[int] = []
    said: set[str] = set()
    width = 0
    for term in [term for term in candidates if term not in taken] or candidates:
        text = texts[term]
        stems, needed = _stems(text), len(text) + len(_WIDE.findall(text)) + 2
        if label and (stems & said or width + needed > LABEL_WIDTH):
            continue
        label.append(term)
        said |= stems
        width += needed
        if len(label) == LABEL_TERMS:
            break
    return label


def _stems(text: str) -> set[str]:
    """Pieces that two phrases share when one would only repeat the other."""
    if _WIDE.search(text):
        return {text[place : place + 2] for place in range(max(len(text) - 1, 1))}
    return {word[:_STEM_LETTERS] for word in text.casefold().split()}
