"""Tokens that are no part of the prose: e-mail and web addresses, the names beside them, and codes."""

import re

import numpy as np

from analogon.arrays import Mask
from analogon.languages.corpus import Corpus, Gap, Grammar
from analogon.terms.grouping import ranges

_MIN_JOINTS = 2
"""As in "ann@example.org"; "input/output" has one."""
_BESIDE = 4
_CODE = re.compile(r"(?=.*\d)[!-~]{9}|[!-~]{30}|(?:\D+\d+){3}")
"""Long with a digit, very long, or changing often between letters and digits."""


def debris(corpus: Corpus) -> Mask:
    lexicon = corpus.lexicon
    codes = [not (len(word) < 30 and word.isalpha()) and _CODE.match(word) is not None for word in lexicon.spellings]
    found: Mask = np.array(codes, bool)[corpus.words]

    # A joint is one punctuation mark with no space around it. In Chinese that is how any list is written.
    at = np.flatnonzero(corpus.gaps == Gap.PUNCTUATION.value)
    at = at[corpus.starts[at] - corpus.ends[at - 1] == 1]
    grammars = lexicon.grammars[corpus.words[np.stack([at - 1, at])]]
    words = np.array(
        [word[0].isalpha() for word in map(lexicon.spellings.__getitem__, corpus.words[at].tolist())], bool
    )
    chinese = np.array([language == "zh" for language in corpus.languages], bool)
    at = at[(grammars <= Grammar.ENGLISH.value).all(axis=0) & words & ~chinese[np.searchsorted(corpus.bounds, at) - 1]]

    more = _MIN_JOINTS - 1
    chained = np.flatnonzero(at[more:] - at[:-more] == more)
    firsts, lasts = at[chained] - 1, at[chained + more]
    bounds = np.append(np.flatnonzero(corpus.gaps >= Gap.SENTENCE.value), len(found))
    sentences = np.searchsorted(bounds, firsts, side="right")
    starts = np.maximum(firsts - _BESIDE, bounds[sentences - 1])
    found[ranges(starts, np.minimum(lasts + 1 + _BESIDE, bounds[sentences]) - starts)] = True
    return found
