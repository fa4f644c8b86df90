"""The default key phrases: a linear score over the evidence of all the other methods.

The weights in weights.json are fitted by benchmarks/fit_keyphrases.py. Most hold for any text. The rest hold for one
kind of text, so that what is peculiar to one training set stays there.
"""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from analogon.arrays import Floats, Mask
from analogon.terms.evidence import Evidence
from analogon.terms.features import features

Weights = dict[str, dict[str, float]]
"""For each kind of text, the weight of each feature."""

_SHORT, _LONG = 200, 600
"""In tokens. A text between the two is partly of each kind."""
_ECHO = 3.0
"""Taken from the log-odds of a phrase that occurs only inside better ones."""
_LOWEST = -13.0


def auto(evidence: Evidence, weights: Weights | None = None) -> Floats:
    """Each candidate's odds of being a key phrase, as a share of the best odds in its document."""
    weights = weights or fitted_weights()
    owners, shares = evidence.phrases.owners, kinds_of_text(evidence)
    sums = {kind: np.zeros(len(owners), np.float32) for kind in weights if shares[kind].any()}
    # No matrix product: how that rounds depends on a row's place in the batch.
    for name, values in features(evidence):
        for kind, total in sums.items():
            if name in weights[kind]:
                total += np.float32(weights[kind][name]) * values
    scores = np.zeros(len(owners), np.float32)
    for kind, total in sums.items():
        scores += shares[kind][owners] * total
    scores -= np.float32(_ECHO) * _echoes(evidence, scores)
    best = np.full(len(evidence.corpus), -np.inf, np.float32)
    np.maximum.at(best, owners, scores)
    odds: Floats = np.exp(np.maximum(scores - best[owners], _LOWEST))
    return odds


def kinds_of_text(evidence: Evidence) -> dict[str, Floats]:
    """How far each document is of each kind, from 0 to 1."""
    corpus = evidence.corpus
    sizes = np.clip(np.diff(corpus.bounds), _SHORT, _LONG)
    long = (np.log(sizes / _SHORT) / np.log(_LONG / _SHORT)).astype(np.float32)
    languages = np.array(corpus.languages, str)
    return {
        "any": np.ones_like(long),
        "short": 1 - long,
        "long": long,
        "short English": (languages == "en") * (1 - long),
        "short Chinese": (languages == "zh") * (1 - long),
        "long Russian": (languages == "ru") * long,
    }


@cache
def fitted_weights() -> Weights:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Weights)


def _echoes(evidence: Evidence, scores: Floats) -> Mask:
    """Whether each phrase stands inside a better one wherever it occurs."""
    phrases, spans = evidence.phrases, evidence.phrases.occurrences
    own = np.repeat(scores, phrases.counts)
    free = np.zeros(len(spans), bool)
    # For each start, the best score of the spans of the size at hand and of all that lie around them.
    best = np.full(len(evidence.corpus.words), -np.inf, np.float32)
    for size in range(int(spans.sizes.max(initial=0)), 0, -1):
        best[1:] = np.maximum(best[1:], best[:-1])
        rows = np.flatnonzero(spans.sizes == size)
        around = best[spans.starts[rows]]
        free[rows] = own[rows] > around
        best[spans.starts[rows]] = np.maximum(around, own[rows])
    echoes: Mask = phrases.count(free) == 0
    return echoes
