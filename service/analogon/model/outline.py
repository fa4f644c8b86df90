"""A model's tree as its users' edits have reshaped it."""

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.clustering.tree import UNSORTED, paths_of
from analogon.documents import key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.model.edits import Edit, Edits


class Outline:
    """Read-only once made. Documents sit in leaves, so a node that has lost its children holds none."""

    def __init__(self, parents: Ints, ids: Longs, edits: Edits) -> None:
        self.parents = parents.copy()
        self.homes = np.append(np.arange(len(parents), dtype=np.int32), np.int32(-1))
        """The node that stands for each node since merges. The last item serves node -1."""
        self.hidden = np.zeros(len(parents) + 1, np.bool_)
        self.labels: dict[int, str] = {}
        """By cluster id."""
        self.moves: dict[int, Ints] = {}
        """By key, the leaves among which a moved document may sit; the latest move is last."""
        self.refused: dict[int, str] = {}
        """By number, why an edit has no effect on this tree."""
        self._ids = ids
        self._nodes = {cluster: node for node, cluster in enumerate(ids.tolist())}
        self._split: set[int] = set()
        self._leaves: dict[int, Ints] = {}
        """Of the nodes that took moved documents since the tree was last reshaped."""
        for edit in edits.entries:
            try:
                self._apply(edit)
            except (NotFoundError, InvalidInputError) as error:
                self.refused[edit.number] = str(error)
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
                self._divide(self.node(edit.cluster))
            case "move":
                self._move(key_of(edit.document or ""), self.node(edit.into))

    def _move(self, key: int, into: int) -> None:
        if into not in self._leaves:
            self._leaves[into] = np.setdiff1d(self._below(into), self.parents)
        self.moves.pop(key, None)
        self.moves[key] = self._leaves[into]

    def _below(self, node: int) -> Ints:
        return np.flatnonzero((paths_of(self.parents) == node).any(axis=1)).astype(np.int32)

    def _merge(self, node: int, into: int) -> None:
        below = self._below(node)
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

    def _divide(self, node: int) -> None:
        children = self.parents == node
        if not children.any():
            raise InvalidInputError("This cluster has no sub-clusters to split into. Move documents out of it instead.")
        self.parents[children] = self.parents[node]
        self.parents[node] = -1
        self._split.add(node)
        self._leaves.clear()


def no_cluster(cluster: int | None) -> NotFoundError:
    return NotFoundError(
        "There is no cluster %(cluster)s. `analogon clusters` lists the present ones.", cluster=cluster
    )
