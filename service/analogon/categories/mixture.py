"""The method `auto`: a semi-supervised mixture over the dense vectors, started from the examples and refined by EM.

After Nigam, McCallum, Thrun and Mitchell 2000, with von Mises-Fisher components. A document that is far from every
class moves none of them and gets no category. Kernel ridge regression then fits the errors on the examples, so that
correcting one document also corrects similar ones. scikit-learn's would add 0.9 s of imports to a cold command.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analogon.arrays import Floats, Hashes, Mask
from analogon.categories.labels import Labels, Predictions, ramp, slice_blocks, softmax
from analogon.clustering.partitions import one_hot
from analogon.vectors.bag import Bag
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.similarity import top_indices
from analogon.vectors.space import Blocks, Space, Vectors, sum_term_weights
from analogon.vectors.sparse import unit_rows

ROUNDS = 2
_TEMPERATURE = 0.1
_PRIOR_WEIGHT = 0.7
_BORDER_RATIO = 0.8
"""A class's border is at this share of the mean cosine among its examples."""
_BORDERS = 0.3, 0.75
_LONE_EXAMPLE_CLOSENESS = 0.6
_BORDER_WIDTH = 0.08
_TERM_SIMILARITY_RAMP = 0.1, 0.4
_KERNEL_SHARPNESS = 2
_RIDGE = 0.3
_FEW_EXAMPLES_RIDGE = 2
"""Small classes get a stronger ridge, because among few examples an odd one is probably noise."""
_MAX_LANDMARKS = 1000
_MAX_DISCRIMINANT_SAMPLE = 10_000
_DISCRIMINANT_SHARE = 0.5
_LONE_EXAMPLE_COSINE = 0.08
"""The typical cosine of two documents on one subject. It is used when no class has two examples."""
_EMBEDDING_COSINE_RANGE = 0.2, 0.5
"""The typical cosine of embeddings within a class is clipped to this range, as a few examples estimate it badly."""
_TINY = 1e-6


@dataclass(frozen=True, slots=True)
class TermCentroids:
    """The mean sparse vector of each class's examples."""

    terms: Hashes
    means: Floats
    """Terms by classes, scaled so that a typical member's product with its class is 1."""
    embedding_means: Floats | None
    """The same for a sentence model's vectors, which lets a document in another language match."""

    @classmethod
    def of(cls, examples: Vectors, labels: Labels) -> Self:
        terms, sizes, classes = examples.by_term.terms, labels.sizes, labels.classes
        matrix = examples.postings(terms).T.tocsr()
        sums = (one_hot(classes).T @ matrix).tocsr()
        own = np.bincount(classes, matrix.multiply(matrix).sum(axis=1))
        pairs, products = sizes * (sizes - 1.0), np.maximum(sums.multiply(sums).sum(axis=1) - own, 0)
        mutual = products / np.maximum(pairs, 1)
        pooled = float(mutual[pairs > 0].mean()) if (mutual > 1e-4).any() else _LONE_EXAMPLE_COSINE
        typical = np.minimum((products + 2 * pooled) / (pairs + 2), 2 * pooled)
        means = sums.multiply((1 / (sizes * typical)).astype(np.float32)[:, None]).T.toarray(order="C")
        return cls(terms, means, _mean_embeddings(examples.embeddings.vectors, labels) if examples.embeddings else None)

    def similarities(self, documents: Space | Vectors) -> Floats:
        """Each document's similarity to each class, where a typical member has 1."""
        by_terms: Floats = documents.postings(self.terms).T @ self.means
        similarities = by_terms[documents.originals] if isinstance(documents, Space) else by_terms
        if self.embedding_means is None or documents.embeddings is None:
            return similarities
        # Squared, because the embeddings of unrelated texts have some cosine by chance, while their terms have none.
        by_embedding = np.square(np.einsum("ij,kj->ik", documents.embeddings.vectors, self.embedding_means).clip(0))
        return np.asarray(np.maximum(similarities, by_embedding), np.float32)


def _mean_embeddings(vectors: Floats, labels: Labels) -> Floats:
    sums, sizes = one_hot(labels.classes).T @ vectors, labels.sizes
    mutual = (np.square(sums).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1.0), 1)
    return np.asarray(sums / (sizes * mutual.clip(*_EMBEDDING_COSINE_RANGE))[:, None], np.float32)


@dataclass(frozen=True, slots=True)
class Discriminant:
    """Linear discriminant analysis, which discounts the directions of variance within classes, such as style.

    scikit-learn's takes only hard labels, and these are the mixture's soft ones.
    """

    weights: Floats
    offsets: Floats

    @classmethod
    def of(cls, dense: Floats, members: Floats, scores: Floats) -> Self:
        """Fit to each document's share in each class, and scale to the spread of the given scores."""
        sizes = members.sum(axis=0, dtype=np.float64) + _TINY
        means = members.T @ dense / sizes[:, None]
        within = ((dense * members.sum(axis=1, keepdims=True)).T @ dense - means.T * sizes @ means) / sizes.sum()
        # Shrink the covariance halfway toward a multiple of the identity, because the classes are only predicted.
        shrinkage = np.trace(within) / max(len(within), 1) + _TINY
        weights = np.linalg.solve(within + shrinkage * np.eye(len(within)), means.T)
        offsets = -np.einsum("kd,dk->k", means, weights) / 2
        scale = _mean_deviation(scores) / max(_mean_deviation((dense @ weights + offsets).astype(np.float32)), _TINY)
        return cls((scale * weights).astype(np.float32), (scale * offsets).astype(np.float32))

    def scores(self, dense: Floats) -> Floats:
        """Documents by classes."""
        return dense @ self.weights + self.offsets


def _mean_deviation(scores: Floats) -> float:
    return float(np.sqrt(scores.var(axis=1).mean()))


@dataclass(frozen=True, slots=True)
class _Features:
    """Each array has one row per document."""

    dense: Floats
    reliability: Floats
    term_similarities: Floats

    def take(self, rows: Mask | slice) -> "_Features":
        return _Features(self.dense[rows], self.reliability[rows], self.term_similarities[rows])


@dataclass(frozen=True, slots=True)
class _Components:
    """Each array has one row per class."""

    centres: Floats
    log_priors: Floats
    borders: Floats
    novelty: Floats
    """From 0 to 1: how badly the Space represents the class's examples. Term similarity stands in to that degree."""
    discriminant: Discriminant | None = None

    def probabilities(self, features: _Features) -> tuple[Floats, Floats]:
        """Documents by classes: the probabilities if each must be in a class, and if it may be in none."""
        closeness, scores = self.compare(features)
        closed_set = softmax(scores)
        closeness *= np.maximum(features.reliability[:, None], self.novelty)
        inside = 1 / (1 + np.exp((self.borders - closeness) / _BORDER_WIDTH))
        return closed_set, closed_set * inside * ramp(features.term_similarities, *_TERM_SIMILARITY_RAMP)

    def compare(self, features: _Features) -> tuple[Floats, Floats]:
        """Documents by classes: the closeness to each centre, and the log-odds."""
        closeness = (1 - self.novelty) * (features.dense @ self.centres.T)
        closeness += self.novelty * np.minimum(features.term_similarities * self.borders / _BORDER_RATIO, 1)
        scores = np.asarray(closeness / _TEMPERATURE + self.log_priors, np.float32)
        if self.discriminant:
            share = _DISCRIMINANT_SHARE * (1 - self.novelty.max())
            scores += share * (self.discriminant.scores(features.dense) - scores)
        return closeness, scores


@dataclass(frozen=True, slots=True)
class Mixture:
    """It depends only on a Space and the examples, so documents added later do not affect each other's predictions."""

    space: Space
    fitted: _Features
    """The features of the documents that the Space was fitted on."""
    class_categories: Floats
    centroids: TermCentroids
    components: _Components
    landmarks: Floats
    residual_weights: tuple[Floats, Floats]
    """The kernel regression's weights, landmarks by categories, for closed-set and for open-set probabilities."""

    def predict(self, documents: Space | Vectors) -> Predictions:
        features = self.fitted if documents is self.space else _extract_features(self.space, self.centroids, documents)
        blocks = map(features.take, slice_blocks(len(documents)))
        return Predictions.concatenate([self._predict_block(block) for block in blocks])

    def _predict_block(self, features: _Features) -> Predictions:
        closed_set, open_set = self.components.probabilities(features)
        kernel = _rbf_kernel(features.dense, self.landmarks)
        related = features.reliability * ramp(features.term_similarities.max(axis=1), *_TERM_SIMILARITY_RAMP)
        confidences = open_set @ self.class_categories + related[:, None] * (kernel @ self.residual_weights[1])
        return Predictions.of(confidences, closed_set @ self.class_categories + kernel @ self.residual_weights[0])


def learn_mixture(space: Space, examples: Vectors, labels: Labels, rounds: int = ROUNDS) -> Mixture:
    centroids = TermCentroids.of(examples, labels)
    with reproducible_blas():
        training, fitted = _extract_features(space, centroids, examples), _extract_features(space, centroids, space)
        unlabelled = fitted.take(space.is_original)
        initial = components = _initialise_components(training, labels)
        for _ in range(rounds):
            components = _run_em_step(components, initial, unlabelled, labels)
        if rounds and len(unlabelled.dense):
            components = _add_discriminant(components, unlabelled, training, labels)

        stride = slice(None, None, -(-len(examples) // _MAX_LANDMARKS))
        landmarks = training.take(stride)
        ridges = np.maximum(_RIDGE, _FEW_EXAMPLES_RIDGE / np.maximum(labels.sizes, 3)[labels.classes[stride]])
        inverse = np.linalg.inv(_rbf_kernel(landmarks.dense, landmarks.dense) + np.diag(ridges))
        # A novel class's examples lie among documents of other subjects, so their errors must not spread.
        trust = 1 - components.novelty[labels.classes[stride], None]
        closed_fit, open_fit = (
            (inverse @ (trust * (labels.label_matrix[stride] - predicted @ labels.class_categories))).astype(np.float32)
            for predicted in components.probabilities(landmarks)
        )
    return Mixture(
        space, fitted, labels.class_categories, centroids, components, landmarks.dense, (closed_fit, open_fit)
    )


def _extract_features(space: Space, centroids: TermCentroids, documents: Space | Vectors) -> _Features:
    return _Features(documents.dense, space.reliability(documents.local_scale), centroids.similarities(documents))


def _initialise_components(examples: _Features, labels: Labels) -> _Components:
    dense, sizes = examples.dense, labels.sizes
    sums = np.zeros((len(sizes), dense.shape[1]), np.float32)
    np.add.at(sums, labels.classes, dense)
    to_others = np.einsum("ij,ij->i", unit_rows(sums[labels.classes] - dense), dense)
    closeness = np.bincount(labels.classes, to_others) / sizes
    pooled = closeness[sizes > 1].mean() if (sizes > 1).any() else _LONE_EXAMPLE_CLOSENESS
    borders = np.clip(_BORDER_RATIO * (np.where(sizes > 1, closeness, pooled) + pooled) / 2, *_BORDERS)
    novelty = (1 - np.bincount(labels.classes, examples.reliability) / sizes).astype(np.float32)
    return _Components(unit_rows(sums), np.zeros(len(sizes), np.float32), borders.astype(np.float32), novelty)


def _run_em_step(current: _Components, initial: _Components, features: _Features, labels: Labels) -> _Components:
    """Move each centre halfway from its examples to its predicted members. Any further, and the classes drift."""
    sums, sizes = np.zeros_like(current.centres), labels.sizes.astype(np.float32)
    for block in slice_blocks(len(features.dense)):
        members = current.probabilities(features.take(block))[1]
        sums += members.T @ features.dense[block]
        sizes += members.sum(axis=0)
    log_priors = (_PRIOR_WEIGHT * np.log(sizes)).astype(np.float32)
    return replace(current, centres=unit_rows(initial.centres + unit_rows(sums)), log_priors=log_priors)


def _add_discriminant(components: _Components, features: _Features, examples: _Features, labels: Labels) -> _Components:
    sample = features.take(slice(None, None, -(-len(features.dense) // _MAX_DISCRIMINANT_SAMPLE)))
    members = np.vstack([components.probabilities(sample)[1], one_hot(labels.classes).toarray()])
    scores = np.vstack([components.compare(some)[1] for some in (sample, examples)])
    return replace(components, discriminant=Discriminant.of(np.vstack([sample.dense, examples.dense]), members, scores))


def _rbf_kernel(dense: Floats, landmarks: Floats) -> Floats:
    return np.asarray(np.exp(_KERNEL_SHARPNESS * (dense @ landmarks.T - 1)), np.float32)


def deciding_terms(blocks: Blocks, members: Floats, bag: Bag, limit: int) -> list[int]:
    """Explain a prediction by the terms that weigh most in the document and set the category apart from the rest.

    `members` is each row's confidence in the category.
    """
    weighted = blocks[0].weights.weigh([bag])
    members = members / max(members.sum(), 1)
    others = (members == 0) / np.float32(max((members == 0).sum(), 1))
    apart = sum_term_weights(blocks, weighted.terms, members - others)
    return [int(term) for term in weighted.terms[top_indices(weighted.weights * apart, limit)]]
