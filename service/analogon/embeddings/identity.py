"""Telling one model from another, and which languages it knows, by how it reads a few sentences."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from analogon.embeddings.encoder import Encoder

_MARK_SIZE = 32
_MARK_TOLERANCE = 2e-3
"""Above the rounding in which processors differ."""
_LEAST_GRASP = 0.8
"""Of the model's best language. One that it grasps less does better by its terms alone."""


@dataclass(frozen=True, slots=True)
class EncoderInfo:
    id: str
    name: str
    mark: tuple[float, ...]
    """The start of one sentence's vector. A name says too little: a folder's files, or a hub's, can change."""
    languages: tuple[str, ...]
    """Those that it knows, of the ones that can be tried."""

    def knows(self, language: str) -> bool:
        """A model that knows several is trusted with the languages that cannot be tried."""
        return language in self.languages if language in _paraphrases() else len(self.languages) > 1

    def is_of(self, encoder: Encoder) -> bool:
        mark = mark_of(encoder)
        return len(mark) == len(self.mark) and np.allclose(mark, self.mark, rtol=0, atol=_MARK_TOLERANCE)


@cache
def mark_of(encoder: Encoder) -> tuple[float, ...]:
    return tuple(encoder.of_passages([_paraphrases()["en"][0][0]])[0, :_MARK_SIZE].tolist())


def known_languages(encoder: Encoder) -> tuple[str, ...]:
    grasps = grasps_of(encoder)
    return tuple(language for language, grasp in grasps.items() if grasp >= _LEAST_GRASP * max(grasps.values()))


def grasps_of(encoder: Encoder) -> dict[str, float]:
    """By language, the mean cosine of sentences that are on one matter but share no word, so spelling cannot help."""
    grasps = {}
    for language, pairs in _paraphrases().items():
        vectors = encoder.of_passages([sentence for pair in pairs for sentence in pair])
        vectors -= vectors.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        grasps[language] = float((vectors[::2] * vectors[1::2]).sum(axis=1).mean())
    return grasps


@cache
def _paraphrases() -> dict[str, list[list[str]]]:
    pairs: dict[str, list[list[str]]] = json.loads(files(__package__).joinpath("paraphrases.json").read_text("utf-8"))
    return pairs
