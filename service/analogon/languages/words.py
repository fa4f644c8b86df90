"""What each language's module is given and gives back."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Codes, Ints, Mask
from analogon.languages.corpus import Gap, Tag


class Word(NamedTuple):
    """A spelling, analysed with no regard to its neighbours."""

    lemma: str
    tag: Tag
    stop: bool = False
    traits: int = 0
    readings: tuple[str, ...] = ()
    """Other lemmas that the spelling may belong to."""


@dataclass(frozen=True, slots=True)
class Context:
    """A batch's tokens as one grammar's rules see them: the words of other grammars have no tag and no traits."""

    tags: Codes
    traits: Ints
    gaps: Codes

    def tagged(self, *tags: Tag) -> Mask:
        wanted = np.zeros(len(Tag), np.bool_)
        wanted[list(tags)] = True
        return wanted.take(self.tags)

    def has(self, traits: int) -> Mask:
        return (self.traits & int(traits)).astype(np.bool_)

    def previous(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each token, the value of the one before it; zero where punctuation parts them."""
        shifted = np.zeros_like(values)
        shifted[1:] = values[:-1] * (self.gaps[1:] <= Gap.HYPHEN.value)
        return shifted

    def following(self, values: NDArray[Any]) -> NDArray[Any]:
        shifted = np.zeros_like(values)
        shifted[:-1] = values[1:] * (self.gaps[1:] <= Gap.HYPHEN.value)
        return shifted


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of a file in data/, in which lines that begin with # are comments."""
    lines = files("analogon.languages").joinpath("data", f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
