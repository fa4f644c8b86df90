"""Users' edits, and the tree of clusters with them applied. They are kept apart from the model, so they outlast it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.clustering.tree import UNSORTED, paths_of
from analogon.documents import key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.messages import Message, Remedy

EditKind = Literal["rename", "merge", "split", "hide", "move", "stop-words", "protect"]


@dataclass(frozen=True, slots=True)
class Edit:
    number: int
    kind: EditKind
    cluster: int | None = None
    """The cluster that is renamed, merged away, split or hidden."""
    into: int | None = None
    """The cluster that takes the merged one, or the moved document."""
    label: str | None = None
    document: str | None = None
    phrases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Edits:
    entries: tuple[Edit, ...] = ()
    """Oldest first, as they are applied."""
    next_number: int = 1

    def phrases(self, kind: EditKind) -> tuple[str, ...]:
        """The stop words or the protected phrases."""
        return tuple(sorted({phrase for edit in self.entries if edit.kind == kind for phrase in edit.phrases}))


class Outline:
    """A model's tree with the edits applied. Read-only once made. Documents sit only in its leaves."""

    def __init__(self, parents: Ints, ids: Longs, edits: Edits) -> None:
        self.parents = parents.copy()
        self.homes = np.append(np.arange(len(parents), dtype=np.int32), np.int32(-1))
        """Maps each node to itself, or to the node that it was merged into. The last item serves node -1."""
        self.hidden = np.zeros(len(parents) + 1, np.bool_)
        self.labels: dict[int, str] = {}
        """By cluster id."""
        self.moves: dict[int, Ints] = {}
        """By key, the leaves among which a moved document may sit; the latest move is last."""
        self.refusals: dict[int, Message] = {}
        """By edit number, why an edit has no effect on this tree."""
        self._ids = ids
        self._nodes = {cluster: node for node, cluster in enumerate(ids.tolist())}
        self._split: set[int] = set()
        self._leaves: dict[int, Ints] = {}
        """A cache of the leaves below each target of a move. Merges and splits clear it."""
        for edit in edits.entries:
            try:
                self._apply(edit)
            except (NotFoundError, InvalidInputError) as error:
                self.refusals[edit.number] = error.message
        self.paths = paths_of(self.parents)

    def node(self, cluster: int | None) -> int:
        node = -1 if cluster is None else int(self.homes[self._nodes.get(cluster, -1)])
        if node < 0 or node in self._split:
            raise no_cluster(cluster)
        return node

    def _apply(self, edit: Edit) -> None:
        match edit.kind:
            case "rename":
                self.labels[int(self._ids[self.node(edit.cluster)])] = edit.label or ""
            case "hide":
                self.hidden[self.node(edit.cluster)] = True
            case "merge":
                self._merge(self.node(edit.cluster), self.node(edit.into))
            case "split":
                self._split_node(self.node(edit.cluster))
            case "move":
                self._move(key_of(edit.document or ""), self.node(edit.into))

    def _move(self, key: int, into: int) -> None:
        if into not in self._leaves:
            self._leaves[into] = np.setdiff1d(self._subtree(into), self.parents)
        self.moves.pop(key, None)
        self.moves[key] = self._leaves[into]

    def _subtree(self, node: int) -> Ints:
        return np.flatnonzero((paths_of(self.parents) == node).any(axis=1)).astype(np.int32)

    def _merge(self, node: int, into: int) -> None:
        below = self._subtree(node)
        if into in below or self.parents[node] == into:
            raise InvalidInputError("One of these clusters is already within the other. Choose two separate ones.")
        if node == UNSORTED:
            raise InvalidInputError("Unsorted documents have no subject to merge. Move them one by one.")
        self._leaves.clear()
        if into in self.parents:
            self.parents[node] = into
        else:
            self.homes[np.isin(self.homes, below)] = into
            self.parents[below] = -1

    def _split_node(self, node: int) -> None:
        children = self.parents == node
        if not children.any():
            raise InvalidInputError("This cluster has no sub-clusters to split into. Move documents out of it instead.")
        self.parents[children] = self.parents[node]
        self.parents[node] = -1
        self._split.add(node)
        self._leaves.clear()


def no_cluster(cluster: int | None) -> NotFoundError:
    return NotFoundError("There is no cluster %(cluster)s.", Remedy.LIST_CLUSTERS, cluster=cluster)
