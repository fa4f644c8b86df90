"""The five general classifiers of Mordvinov's paper, on binary vectors.

The paper names them and gives no settings, so these are ours. All but the tree see vectors of unit
length, or a long document would look like every class.
"""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from analogon.arrays import Floats, Ints
from analogon.categories.labels import membership, softmax
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.sparse import Matrix

Classifier = Callable[[Matrix], Floats]
"""Documents to their probabilities by class."""

_HIDDEN_UNITS = 64
_MLP_STEPS = 60
_MLP_BATCH = 200
_MLP_GAIN = 10
"""Inputs this much larger keep the biases from deciding for documents that have few of the substrings."""
_PNN_WIDTH = 0.12
_RULE_CONTRAST = 10
_MARGIN_SCALE = 20


def decision_tree(examples: Matrix, classes: Ints) -> Classifier:
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(examples, classes)
    return lambda documents: np.asarray(tree.predict_proba(documents), np.float32)


def fuzzy_rules(examples: Matrix, classes: Ints) -> Classifier:
    """One rule per example (Wang and Mendel 1992): a document that has its substrings is of its class.

    A condition counts by its certainty, the share of the examples meeting it that are of the class. A rule holds to the
    degree that its conditions and the document agree, by their cosine, and a class to that of its truest rule. The mere
    share of conditions met would favour the shortest example even more.
    """
    counts = (membership(classes).T @ examples).tocsr()
    certainties = normalize(counts, "l1", axis=0).tocsr()
    order = np.argsort(classes, kind="stable")
    rules = normalize(examples[order].multiply(certainties[classes[order]]))
    firsts = np.searchsorted(classes[order], np.arange(counts.shape[0]))

    def classify(documents: Matrix) -> Floats:
        degrees = np.maximum.reduceat((normalize(documents) @ rules.T).toarray(), firsts, axis=1)
        return softmax(_RULE_CONTRAST * np.log(degrees + 1e-9))

    return classify


def perceptron(examples: Matrix, classes: Ints) -> Classifier:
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


def probabilistic_network(examples: Matrix, classes: Ints) -> Classifier:
    """Specht 1990: a class's density is the mean of Gaussians around its examples."""
    patterns, means = normalize(examples).T.tocsr(), normalize(membership(classes), "l1", axis=0)

    def classify(documents: Matrix) -> Floats:
        cosines = (normalize(documents) @ patterns).toarray()
        return softmax(np.log(softmax((cosines - 1) / _PNN_WIDTH**2) @ means + 1e-30))

    return classify


def support_vectors(examples: Matrix, classes: Ints) -> Classifier:
    machine = LinearSVC(fit_intercept=False, random_state=0).fit(normalize(examples), classes)

    def classify(documents: Matrix) -> Floats:
        margins = machine.decision_function(normalize(documents))
        return softmax(_MARGIN_SCALE * (margins if margins.ndim == 2 else np.stack([-margins, margins], axis=1)))

    return classify


CLASSIFIERS: dict[str, Callable[[Matrix, Ints], Classifier]] = {
    "lz78-tree": decision_tree,
    "lz78-fuzzy": fuzzy_rules,
    "lz78-mlp": perceptron,
    "lz78-pnn": probabilistic_network,
    "lz78-svm": support_vectors,
}
