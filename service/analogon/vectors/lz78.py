"""A text as the dictionary that LZ78 builds while compressing it.

After A. V. Mordvinov, "Методика автоматической категоризации текстов", 2010. Departures: `spectrum` folds case
and white space, takes at most `MAX_CHARACTERS`, and joins the spectra of several lengths, so that one setting serves
alphabets and Chinese characters alike.
"""

from collections.abc import Container

import numpy as np

from analogon.languages.corpus import term_of
from analogon.vectors.bag import Bag

MAX_CHARACTERS = 200_000
LENGTHS = range(1, 9)


def trie(text: str) -> dict[str, int]:
    """Each substring in the dictionary, weighing 1 + the number of nodes below it. Its parent is `substring[:-1]`."""
    weights: dict[str, int] = {}
    substring = ""
    for character in text:
        substring += character
        if substring not in weights:
            weights[substring] = 1
            substring = ""
    # A node is added after its parent, so going backwards finishes every subtree before its root.
    for substring in reversed(weights):
        if len(substring) > 1:
            weights[substring[:-1]] += weights[substring]
    return weights


def spectrum(text: str, lengths: Container[int] = LENGTHS) -> dict[str, int]:
    """The substrings of these lengths in the trie of the folded text, with their weights."""
    folded = " ".join(text[:MAX_CHARACTERS].lower().split())
    return {substring: weight for substring, weight in trie(folded).items() if len(substring) in lengths}


def substring_bag(text: str, lengths: Container[int] = LENGTHS) -> Bag:
    """The spectrum with each substring hashed by `term_of`."""
    weights = spectrum(text, lengths)
    terms, firsts = np.unique(np.fromiter(map(term_of, weights), np.uint64, len(weights)), return_index=True)
    return Bag(terms, np.fromiter(weights.values(), np.float32, len(weights))[firsts])
