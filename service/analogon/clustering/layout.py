"""A map of documents: a disc for each cluster, near those that are like it, and its documents spread within it."""

import numpy as np

from analogon.arrays import Floats
from analogon.vectors.sparse import unit_rows

GAP = 0.04
ROUNDS = 200
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def lay_out(clusters: list[Floats]) -> tuple[Floats, list[Floats]]:
    """From each cluster's vectors: the discs as rows of x, y and radius, and each one's points. All lie in 0 to 1."""
    if not clusters:
        return np.empty((0, 3), np.float32), []
    sizes = np.array([len(vectors) for vectors in clusters])
    radii = np.sqrt(sizes / sizes.sum())
    centres = _packed(_spread(unit_rows(np.stack([vectors.sum(axis=0) for vectors in clusters]))), radii)
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    width = (high - low).max()
    discs = np.column_stack([(centres - (low + high) / 2) / width + 0.5, radii / width]).astype(np.float32)
    return discs, [disc[:2] + disc[2] * _spread(vectors) for disc, vectors in zip(discs, clusters, strict=True)]


def _spread(vectors: Floats) -> Floats:
    """Points in the unit disc: at the angle of their two principal components, and evenly far out in their order."""
    centred = np.pad(vectors - vectors.mean(axis=0), ((0, 0), (0, max(2 - vectors.shape[1], 0))))
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    axes = axes[:, -2:] / np.sqrt(np.maximum(variances[-2:], 1e-6))
    # An eigenvector's sign is arbitrary.
    flat = centred @ (axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])).astype(np.float32)
    lengths = np.hypot(*flat.T)
    ranks = np.argsort(np.argsort(lengths, kind="stable"))
    angles = np.where(lengths > 1e-4 * lengths.max() + 1e-6, np.arctan2(*flat.T), ranks * _GOLDEN_ANGLE)
    points = np.sqrt(ranks / len(ranks))[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(points, np.float32)


def _packed(centres: Floats, radii: Floats) -> Floats:
    """Draw the discs together while pushing apart those that overlap, then widen the whole until none does."""
    wanted = radii[:, None] + radii + GAP
    np.fill_diagonal(wanted, 0)
    for done in range(ROUNDS):
        offsets = centres[:, None] - centres
        distances = np.maximum(np.hypot(*offsets.T), 1e-6)
        pushes = (np.maximum(wanted - distances, 0) / distances)[:, :, None] * offsets
        centres = (centres + pushes.sum(axis=1) / 3) * (0.99 if done < ROUNDS // 2 else 1)
    distances = np.maximum(np.hypot(*(centres[:, None] - centres).T), 1e-6)
    return np.asarray(centres * max((wanted / distances).max(), 1), np.float32)
