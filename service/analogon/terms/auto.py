"""The default key phrases: a linear score over the evidence of all the other methods.

The weights in weights.json are fitted by benchmarks/fit_keyphrases.py. Most hold for any text. The rest hold for one
kind of text, so that what is peculiar to one training set stays there.
"""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from analogon.arrays import Floats
from analogon.terms.evidence import Evidence
from analogon.terms.features import features
from analogon.terms.nesting import outranked, second_names

Weights = dict[str, dict[str, float]]
"""For each kind of text, the weight of each feature."""

_SHORT_TO_LONG = (200, 600)
"""In tokens. A text between the two is partly of each kind."""
_ARTICLE_TO_PAPER = (1200, 2400)
"""The long training texts are news, whose liking for names and opening lines is not carried over to papers."""
_MANY = 30
"""Few training phrases occur more often. Beyond this, as in a book, the odds also grow in step with the count."""
_ECHO = 1.2
"""Taken from the log-odds of a phrase that only repeats a better one; twice that in a long text."""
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
    scores += np.maximum(np.log(evidence.counts / _MANY), 0)
    echoes = outranked(evidence, scores) | second_names(evidence, scores)
    scores -= np.float32(_ECHO) * (1 + shares["long"][owners]) * echoes
    best = np.full(len(evidence.corpus), -np.inf, np.float32)
    np.maximum.at(best, owners, scores)
    odds: Floats = np.exp(np.maximum(scores - best[owners], _LOWEST))
    return odds


def kinds_of_text(evidence: Evidence) -> dict[str, Floats]:
    """How far each document is of each kind, from 0 to 1."""
    corpus = evidence.corpus
    sizes = np.diff(corpus.bounds)
    long, paper = (np.interp(sizes, ends, (0, 1)).astype(np.float32) for ends in (_SHORT_TO_LONG, _ARTICLE_TO_PAPER))
    languages = np.array(corpus.languages, str)
    return {
        "any": np.ones_like(long),
        "short": 1 - long,
        "long": long,
        "article": long - paper,
        "short English": (languages == "en") * (1 - long),
        "short Chinese": (languages == "zh") * (1 - long),
        "Chinese": (languages == "zh").astype(np.float32),
        "Russian article": (languages == "ru") * (long - paper),
    }


@cache
def fitted_weights() -> Weights:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Weights)
