"""Terms as a person would write them."""

from collections.abc import Sequence

import numpy as np

from analogon.collection.library import Collection
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus
from analogon.terms.spelling import find_spellings


def spell(
    collection: Collection, terms: set[int], keys: Sequence[int], corpora: Sequence[Corpus] = ()
) -> dict[int, str]:
    """Spell terms by the vocabulary. Those that it lacks are sought in the texts of the documents with these keys."""
    ordered = sorted(terms)
    known = collection.vocabulary(as_viewed=True).spell_all(np.array(ordered, np.uint64))
    spellings = {term: text for term, text in zip(ordered, known, strict=True) if text}
    if unknown := [term for term in ordered if term not in spellings]:
        for corpus in (*corpora, analyse(list(collection.index.documents(keys).values()))):
            spellings = find_spellings(corpus, unknown) | spellings
    return spellings
