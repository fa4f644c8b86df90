"""The method `auto`: a mixture over the dense vectors, started from the examples and moved by all other documents.

After Nigam, McCallum, Thrun and Mitchell 2000, with von Mises-Fisher components. A document that is far from every
class moves none of them and gets no category. What the mixture gets wrong on the examples is then spread to the
documents around them by kernel ridge regression, so that a correction corrects its like.
"""

from dataclasses import dataclass, replace

import numpy as np

from analogon.arrays import Floats, Mask
from analogon.categories.discriminant import Discriminant
from analogon.categories.labels import Labels, Verdicts, blocks, membership, ramp, softmax
from analogon.categories.wording import Wording
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.space import Space, Vectors
from analogon.vectors.sparse import unit_rows

ROUNDS = 2
_TEMPERATURE = 0.1
_PRIOR_WEIGHT = 0.7
_REACH = 0.8
"""A class ends at this share of the closeness that its examples have to one another."""
_BORDERS = 0.3, 0.75
_LONE_EXAMPLE_CLOSENESS = 0.6
_BORDER_WIDTH = 0.08
_WORDED_ALIKE = 0.1, 0.4
_KERNEL_SHARPNESS = 2
_RIDGE = 0.3
_FEW_EXAMPLES_RIDGE = 2
"""Among few examples an odd one is more likely chance than a side of its category, so it is followed less."""
_MAX_LANDMARKS = 1000
_MAX_SORTED = 10_000
_DISCRIMINANT_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class _Evidence:
    """What is known of some documents."""

    dense: Floats
    firmness: Floats
    likeness: Floats

    def take(self, rows: Mask | slice) -> "_Evidence":
        return _Evidence(self.dense[rows], self.firmness[rows], self.likeness[rows])


@dataclass(frozen=True, slots=True)
class _Components:
    """One per class."""

    centres: Floats
    log_priors: Floats
    borders: Floats
    novelty: Floats
    """From 0 to 1: how little the Space knows of its examples. By so much, their words stand in for dense vectors."""
    discriminant: Discriminant | None = None

    def shares(self, evidence: _Evidence) -> tuple[Floats, Floats]:
        """Documents by classes: the odds if each must be in one, and the odds if it may be in none."""
        closeness, scores = self.compared(evidence)
        forced = softmax(scores)
        closeness *= np.maximum(evidence.firmness[:, None], self.novelty)
        inside = 1 / (1 + np.exp((self.borders - closeness) / _BORDER_WIDTH))
        return forced, forced * inside * ramp(evidence.likeness, *_WORDED_ALIKE)

    def compared(self, evidence: _Evidence) -> tuple[Floats, Floats]:
        """Documents by classes: the closeness, and the logarithm of the odds."""
        closeness = (1 - self.novelty) * (evidence.dense @ self.centres.T)
        closeness += self.novelty * np.minimum(evidence.likeness * self.borders / _REACH, 1)
        scores = np.asarray(closeness / _TEMPERATURE + self.log_priors, np.float32)
        if self.discriminant:
            share = _DISCRIMINANT_SHARE * (1 - self.novelty.max())
            scores += share * (self.discriminant.scores(evidence.dense) - scores)
        return closeness, scores


@dataclass(frozen=True, slots=True)
class Mixture:
    """A function of a Space and the examples alone, so a document's verdict does not depend on other later ones."""

    space: Space
    fitted: _Evidence
    """Of the Space's own documents."""
    meanings: Floats
    wording: Wording
    components: _Components
    landmarks: Floats
    repairs: tuple[Floats, Floats]
    """Landmarks by categories, for each of the two kinds of odds."""

    def judge(self, documents: Space | Vectors) -> Verdicts:
        evidence = self.fitted if documents is self.space else _evidence(self.space, self.wording, documents)
        return Verdicts.joined([self._judged(evidence.take(block)) for block in blocks(len(documents))])

    def _judged(self, evidence: _Evidence) -> Verdicts:
        forced, free = self.components.shares(evidence)
        nearness = _kernel(evidence.dense, self.landmarks)
        related = evidence.firmness * ramp(evidence.likeness.max(axis=1), *_WORDED_ALIKE)
        confidences = free @ self.meanings + related[:, None] * (nearness @ self.repairs[1])
        return Verdicts.of(confidences, forced @ self.meanings + nearness @ self.repairs[0])


def learn_mixture(space: Space, examples: Vectors, labels: Labels, rounds: int = ROUNDS) -> Mixture:
    wording = Wording.of(examples, labels)
    with reproducible_blas():
        shown, fitted = _evidence(space, wording, examples), _evidence(space, wording, space)
        everything = fitted.take(space.is_original)
        first = components = _from_examples(shown, labels)
        for _ in range(rounds):
            components = _moved(components, first, everything, labels)
        if rounds and len(everything.dense):
            components = _sharpened(components, everything, shown, labels)

        stride = slice(None, None, -(-len(examples) // _MAX_LANDMARKS))
        landmarks = shown.take(stride)
        ridges = np.maximum(_RIDGE, _FEW_EXAMPLES_RIDGE / np.maximum(labels.sizes, 3)[labels.classes[stride]])
        inverse = np.linalg.inv(_kernel(landmarks.dense, landmarks.dense) + np.diag(ridges))
        # The dense vectors of a novel class's examples lie among documents of other subjects.
        trust = 1 - components.novelty[labels.classes[stride], None]
        forced, free = (
            (inverse @ (trust * (labels.truths[stride] - odds @ labels.meanings))).astype(np.float32)
            for odds in components.shares(landmarks)
        )
    return Mixture(space, fitted, labels.meanings, wording, components, landmarks.dense, (forced, free))


def _evidence(space: Space, wording: Wording, documents: Space | Vectors) -> _Evidence:
    return _Evidence(documents.dense, space.firmness(documents.crowding), wording.likeness(documents))


def _from_examples(examples: _Evidence, labels: Labels) -> _Components:
    dense, sizes = examples.dense, labels.sizes
    sums = np.zeros((len(sizes), dense.shape[1]), np.float32)
    np.add.at(sums, labels.classes, dense)
    to_others = np.einsum("ij,ij->i", unit_rows(sums[labels.classes] - dense), dense)
    closeness = np.bincount(labels.classes, to_others) / sizes
    pooled = closeness[sizes > 1].mean() if (sizes > 1).any() else _LONE_EXAMPLE_CLOSENESS
    borders = np.clip(_REACH * (np.where(sizes > 1, closeness, pooled) + pooled) / 2, *_BORDERS)
    novelty = (1 - np.bincount(labels.classes, examples.firmness) / sizes).astype(np.float32)
    return _Components(unit_rows(sums), np.zeros(len(sizes), np.float32), borders.astype(np.float32), novelty)


def _moved(now: _Components, first: _Components, evidence: _Evidence, labels: Labels) -> _Components:
    """Halfway between the examples and the documents that the classes now hold: any further, and classes drift."""
    sums, sizes = np.zeros_like(now.centres), labels.sizes.astype(np.float32)
    for block in blocks(len(evidence.dense)):
        members = now.shares(evidence.take(block))[1]
        sums += members.T @ evidence.dense[block]
        sizes += members.sum(axis=0)
    log_priors = (_PRIOR_WEIGHT * np.log(sizes)).astype(np.float32)
    return replace(now, centres=unit_rows(first.centres + unit_rows(sums)), log_priors=log_priors)


def _sharpened(components: _Components, evidence: _Evidence, examples: _Evidence, labels: Labels) -> _Components:
    sample = evidence.take(slice(None, None, -(-len(evidence.dense) // _MAX_SORTED)))
    members = np.vstack([components.shares(sample)[1], membership(labels.classes).toarray()])
    scores = np.vstack([components.compared(some)[1] for some in (sample, examples)])
    return replace(components, discriminant=Discriminant.of(np.vstack([sample.dense, examples.dense]), members, scores))


def _kernel(dense: Floats, landmarks: Floats) -> Floats:
    return np.asarray(np.exp(_KERNEL_SHARPNESS * (dense @ landmarks.T - 1)), np.float32)
