"""Classification by LZ78 substrings.

After A. V. Mordvinov, "Методика автоматической категоризации текстов", 2010. A text's spectrum is the set of its LZ78
substrings. Each class selects its most telling ones, which the paper calls its profile, by a weight that is rebuilt
from the paper's prose.

Departures:

- The paper sets its threshold by experiment. Here it is whatever leaves `SUBSTRINGS_PER_CLASS`.
- A document's vector is over the substrings of all classes, since masking it by its own would give the label away.
- A document with too few of its category's substrings gets no category.
- The paper names five classifiers and gives no settings, so those are ours. All but the tree get vectors of unit
  length, or a long document would look like every class.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from analogon.arrays import Floats, Ints, Longs
from analogon.categories.labels import Labels, Predictions, ramp, softmax
from analogon.clustering.partitions import one_hot
from analogon.grouping import top_rows
from analogon.vectors.lz78 import spectrum
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.sparse import Matrix, Sparse

SUBSTRINGS_PER_CLASS = 2500
MAX_SUBSTRINGS = 50_000
MAX_EXAMPLES = 1200
_COVERAGE_RAMP = 0.2, 0.6

Spectrum = dict[str, int]
Classifier = Callable[[Matrix], Floats]
"""Maps documents to their class probabilities."""

_HIDDEN_UNITS = 64
_MLP_STEPS = 60
_MLP_BATCH = 200
_MLP_GAIN = 10
"""Inputs are scaled up, or the biases would decide for documents that have few of the substrings."""
_PNN_WIDTH = 0.12
_RULE_CONTRAST = 10
_MARGIN_SCALE = 20


@dataclass(frozen=True, slots=True)
class ClassSubstrings:
    columns: dict[str, int]
    """The column of every substring that some class selected."""
    weights: Matrix
    """Classes by substrings."""
    typical_coverage: Floats
    """For each class, the share of an example's spectrum that its other examples put among the selected substrings."""

    def vectorise(self, spectra: Iterable[Spectrum]) -> Matrix:
        return _binary_matrix(spectra, self.columns)


@dataclass(frozen=True, slots=True)
class SubstringClassifier:
    selected: ClassSubstrings
    classifier: Classifier | None
    """None if there is only one class, or no substring was selected."""
    class_categories: Floats

    def predict(self, texts: Sequence[str]) -> Predictions:
        spectra = [spectrum(text) for text in texts]
        vectors, sizes = self.selected.vectorise(spectra), np.array([max(len(one), 1) for one in spectra], np.float32)
        coverage = (vectors @ self.selected.weights.sign().T).toarray() / sizes[:, None]
        uniform = np.full_like(coverage, 1 / coverage.shape[1])
        closed_set = self.classifier(vectors) if self.classifier and spectra else uniform
        open_set = closed_set * ramp(coverage / self.selected.typical_coverage, *_COVERAGE_RAMP)
        return Predictions.of(open_set @ self.class_categories, closed_set @ self.class_categories)

    def deciding_substrings(self, text: str, category: int, limit: int) -> list[str]:
        """The text's substrings that weigh most for the category. Of equal ones, the longest is first."""
        weights, columns = self.class_categories[:, category] @ self.selected.weights, self.selected.columns
        present = [one for one in spectrum(text) if one in columns and weights[columns[one]] > 0]
        present.sort(key=lambda one: (-weights[columns[one]], -len(one), one))
        return list(dict.fromkeys(one.strip() for one in present))[:limit]


def learn_lz78(texts: Iterable[str], labels: Labels, method: str) -> SubstringClassifier:
    """Beyond its even share of `MAX_EXAMPLES`, a class's later examples are not used."""
    is_used = np.zeros(len(labels.classes), np.bool_)
    quota = MAX_EXAMPLES // len(labels.class_categories)
    is_used[top_rows(labels.classes, np.zeros(len(is_used), np.float32), quota)] = True
    spectra, classes = [spectrum(text) for text in compress(texts, is_used)], labels.classes[is_used]
    selected = select_substrings(spectra, classes)
    is_trainable = len(labels.class_categories) > 1 and selected.columns
    classifier = CLASSIFIERS[method](selected.vectorise(spectra), classes) if is_trainable else None
    return SubstringClassifier(selected, classifier, labels.class_categories)


def select_substrings(spectra: Sequence[Spectrum], classes: Ints) -> ClassSubstrings:
    """A substring weighs `#(t, c) * log(examples / (1 + #(t, other classes)))`, counting the spectra that have it.

    Of equal weights, the longer substring is kept, and then the first in order.
    """
    substrings = sorted(set(chain.from_iterable(spectra)), key=lambda one: (-len(one), one))
    present = _binary_matrix(spectra, {one: column for column, one in enumerate(substrings)})
    counts = (one_hot(classes).T @ present).tocsr().sorted_indices().tocoo()
    elsewhere = counts.sum(axis=0)[counts.col] - counts.data
    weights = (counts.data * np.log(len(spectra) / (1 + elsewhere))).astype(np.float32)
    kept: Longs = top_rows(counts.row, weights, min(SUBSTRINGS_PER_CLASS, MAX_SUBSTRINGS // counts.shape[0]))
    kept = kept[weights[kept] > 0]
    union, columns = np.unique(counts.col[kept], return_inverse=True)
    table = csr_array((weights[kept], (counts.row[kept], columns)), shape=(counts.shape[0], len(union)))
    shared = np.bincount(counts.row[kept], counts.data[kept] * (counts.data[kept] > 1), counts.shape[0])
    typical_coverage = shared / np.maximum(np.bincount(classes, np.diff(present.indptr)), 1)
    return ClassSubstrings(
        {substrings[old]: new for new, old in enumerate(union.tolist())},
        table,
        np.maximum(typical_coverage, 0.01).astype(np.float32),
    )


def _binary_matrix(spectra: Iterable[Spectrum], columns: dict[str, int]) -> Matrix:
    rows = [sorted(columns[one] for one in substrings if one in columns) for substrings in spectra]
    bounds = np.cumsum([0, *map(len, rows)]).astype(np.int32)
    present = np.fromiter(chain.from_iterable(rows), np.int32)
    return Sparse(bounds, present, np.ones(len(present), np.float32), len(columns)).matrix


def fit_decision_tree(examples: Matrix, classes: Ints) -> Classifier:
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(examples, classes)
    return lambda documents: np.asarray(tree.predict_proba(documents), np.float32)


def fit_fuzzy_rules(examples: Matrix, classes: Ints) -> Classifier:
    """One rule per example (Wang and Mendel 1992): a document that has its substrings is of its class.

    Each substring is weighted by the share of the examples with it that are of the class. A rule's degree is its cosine
    with the document, and a class takes that of its best rule. The plain share of substrings present would favour the
    shortest example even more.
    """
    counts = (one_hot(classes).T @ examples).tocsr()
    certainties = normalize(counts, "l1", axis=0).tocsr()
    order = np.argsort(classes, kind="stable")
    rules = normalize(examples[order].multiply(certainties[classes[order]]))
    firsts = np.searchsorted(classes[order], np.arange(counts.shape[0]))

    def predict_proba(documents: Matrix) -> Floats:
        degrees = np.maximum.reduceat((normalize(documents) @ rules.T).toarray(), firsts, axis=1)
        return softmax(_RULE_CONTRAST * np.log(degrees + 1e-9))

    return predict_proba


def fit_perceptron(examples: Matrix, classes: Ints) -> Classifier:
    """One hidden layer, trained for a fixed number of steps so that many examples take no longer than few."""
    batch = min(len(classes), _MLP_BATCH)
    epochs = max(_MLP_STEPS * batch // len(classes), 1)
    network = MLPClassifier(
        (_HIDDEN_UNITS,),
        "tanh",
        solver="sgd",
        batch_size=batch,
        learning_rate_init=0.1,
        max_iter=epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), reproducible_blas():
        network.fit(_MLP_GAIN * normalize(examples), classes)
    return lambda documents: np.asarray(network.predict_proba(_MLP_GAIN * normalize(documents)), np.float32)


def fit_probabilistic_network(examples: Matrix, classes: Ints) -> Classifier:
    """Specht 1990: a class's density is the mean of Gaussians around its examples."""
    patterns, means = normalize(examples).T.tocsr(), normalize(one_hot(classes), "l1", axis=0)

    def predict_proba(documents: Matrix) -> Floats:
        cosines = (normalize(documents) @ patterns).toarray()
        return softmax(np.log(softmax((cosines - 1) / _PNN_WIDTH**2) @ means + 1e-30))

    return predict_proba


def fit_svm(examples: Matrix, classes: Ints) -> Classifier:
    machine = LinearSVC(fit_intercept=False, random_state=0).fit(normalize(examples), classes)

    def predict_proba(documents: Matrix) -> Floats:
        margins = machine.decision_function(normalize(documents))
        return softmax(_MARGIN_SCALE * (margins if margins.ndim == 2 else np.stack([-margins, margins], axis=1)))

    return predict_proba


CLASSIFIERS: dict[str, Callable[[Matrix, Ints], Classifier]] = {
    "lz78-tree": fit_decision_tree,
    "lz78-fuzzy": fit_fuzzy_rules,
    "lz78-mlp": fit_perceptron,
    "lz78-pnn": fit_probabilistic_network,
    "lz78-svm": fit_svm,
}
