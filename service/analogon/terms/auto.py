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
from analogon.terms.phrases import outranked

Weights = dict[str, dict[str, float]]
"""For each kind of text, the weight of each feature."""

_SHORT_TO_LONG = (200, 600)
"""In tokens. A text between the two is partly of each kind."""
_ARTICLE_TO_PAPER = (1200, 2400)
"""The long training texts are news, whose liking for names and opening lines is not carried over to papers."""
_MANY = 30
"""Few phrases of the training texts occur more often."""
_PHRASE_IN_PAPER = np.float32(1.5)
_FRONT_MATTER = np.float32(3)
_FRONT_PART = 10
"""Front matter stands in the first tenth of a text."""
_ECHO = 2.4
"""Taken from the log-odds of a phrase that only repeats another; half in Chinese abstracts, whose keys often nest."""
_LOWEST = -13.0
"""Keeps every score above 0, which would leave its phrase out."""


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
    scores += _beyond_training(evidence, (shares["long"] - shares["article"])[owners])
    pieces = (evidence.counts > 1) & ~evidence.standing
    scores -= _ECHO * shares["long"][owners] * pieces
    echoes = outranked(evidence.phrases, scores, share=0.75) | _second_names(evidence, scores)
    scores -= _ECHO * (1 - shares["short Chinese"][owners] / 2) * echoes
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


def _beyond_training(evidence: Evidence, paper: Floats) -> Floats:
    """Log-odds that are set by reading results and not fitted, as the training sets hold no whole paper or book.

    A paper, like its abstract, is named by phrases more than by words, and not by what only its first pages hold.
    Where counts run past those of the training texts, the odds grow in step with them.
    """
    phrases, bounds = evidence.phrases, evidence.corpus.bounds
    lasts = phrases.occurrences.starts[phrases.offsets + phrases.counts - 1]
    front_ends = (bounds[:-1] + np.diff(bounds) // _FRONT_PART)[phrases.owners]
    front_matter = (lasts < front_ends) & ~evidence.reading.title[phrases.firsts.starts]
    odds: Floats = paper * (_PHRASE_IN_PAPER * (evidence.word_counts > 1) - _FRONT_MATTER * front_matter)
    odds += np.maximum(np.log(evidence.counts / _MANY), 0)
    return odds


@cache
def fitted_weights() -> Weights:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Weights)


def _second_names(evidence: Evidence, scores: Floats) -> Mask:
    """Of names that end alike, such as "Marie Curie" and "Curie", all but the one with the highest score."""
    rows = np.flatnonzero(evidence.names)
    nodes = evidence.nodes.of_tokens[evidence.phrases.firsts.ends[rows] - 1]
    rows, nodes = rows[nodes >= 0], nodes[nodes >= 0]
    best = np.full(len(evidence.nodes.rows), -np.inf, np.float32)
    np.maximum.at(best, nodes, scores[rows])
    seconds = np.zeros(len(scores), bool)
    seconds[rows] = scores[rows] < best[nodes]
    return seconds
