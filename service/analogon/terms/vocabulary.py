"""What a collection knows of its terms: how common each is, how it is spelt, and which text does not count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analogon.arrays import Floats, Hashes, Ints, Longs, Mask
from analogon.languages.corpus import Corpus
from analogon.terms.boilerplate import learn_boilerplate
from analogon.terms.candidates import Candidates
from analogon.terms.grouping import heads, rows_in
from analogon.terms.reading import Exclusions, Reading
from analogon.terms.rules import PhraseList, WordRules
from analogon.terms.semantic_strings import collection_strings
from analogon.terms.signatures import duplicate_groups, signatures
from analogon.terms.spelling import Spellings, spelling_hashes
from analogon.terms.tallies import DOCUMENTS, IN_TITLES, OCCURRENCES, WHOLE, Tally, added_up

__all__ = ["Vocabulary", "WordRules", "build_vocabulary"]

_NO_RULES = WordRules()


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Its terms are the semantic strings, and the words and phrases that several documents hold.

    It spells only the latter. A group of near-duplicates counts as one document throughout.
    """

    documents: int
    rules: WordRules
    exclusions: Exclusions
    terms: Hashes
    """In rising order. Each array below has one item per term."""
    holders: Ints
    """The number of documents that hold it."""
    counts: Ints
    title_counts: Ints
    whole_counts: Ints
    """How often it is not part of a longer phrase."""
    entropies: Floats
    """The adjacency entropy of a semantic string; 0 for any other term."""
    spellings: Spellings

    def content(self, corpus: Corpus) -> Mask:
        """The tokens that count: no stop word of the language or the user, and no boilerplate."""
        return Reading.of(corpus, self.exclusions).content

    def rows(self, terms: Hashes) -> Longs:
        """Each term's row, or -1."""
        return rows_in(self.terms, terms)

    def spell(self, term: int) -> str | None:
        """The term as a person would write it, or None unless several documents hold it."""
        return self.spell_all(np.array([term], np.uint64))[0]

    def spell_all(self, terms: Hashes) -> list[str | None]:
        rows = self.rows(terms)
        known = rows >= 0
        known[known] = self.spellings.has(rows[known])
        written = iter(self.spellings.written(rows[known]))
        texts = [next(written) if found else None for found in known.tolist()]
        protected = self.exclusions.protected
        entries = rows_in(protected.terms, terms)
        for place in np.flatnonzero(entries >= 0).tolist():
            texts[place] = protected.texts[entries[place]]
        return texts


def build_vocabulary(corpora: Sequence[Corpus], rules: WordRules = _NO_RULES) -> Vocabulary:
    """The result does not depend on the order of the documents, or on how they are divided among the corpora."""
    spellings = [spelling_hashes(corpus.lexicon.spellings) for corpus in corpora]
    counted = _originals(corpora, spellings)
    languages = sorted({language for corpus in corpora for language in corpus.languages})
    stop_words, protected = (PhraseList.of(texts, languages) for texts in (rules.stop_words, rules.protected_phrases))
    exclusions = Exclusions(learn_boilerplate(corpora, counted), stop_words, protected)

    tallies, links, first_token = [], [], 0
    for corpus, hashes, mask in zip(corpora, spellings, counted, strict=True):
        reading = Reading.of(corpus, exclusions)
        candidates = Candidates.of(reading)
        tallies.append(Tally.of(reading, candidates, hashes, mask, first_token))
        links.append(candidates.links)
        first_token += len(corpus.words)
    strings, string_entropies = collection_strings(corpora, counted, links)
    total = added_up(tallies, strings)
    del tallies, links

    entropies = np.append(string_entropies, np.float32(0))[rows_in(strings, total.terms)]
    return Vocabulary(
        documents=sum(int(mask.sum()) for mask in counted),
        rules=rules,
        exclusions=exclusions,
        terms=total.terms,
        holders=total.sums[:, DOCUMENTS].copy(),
        counts=total.sums[:, OCCURRENCES].copy(),
        title_counts=total.sums[:, IN_TITLES].copy(),
        whole_counts=total.sums[:, WHOLE].copy(),
        entropies=entropies,
        spellings=Spellings.of(corpora, total.starts, total.sizes * (total.sums[:, DOCUMENTS] > 1)),
    )


def _originals(corpora: Sequence[Corpus], spellings: Sequence[Hashes]) -> list[Mask]:
    """Marks one document of each group of duplicates, chosen by its text alone."""
    if not corpora:
        return []
    groups = duplicate_groups([signature for corpus in corpora for signature in signatures(corpus)])
    sizes = np.concatenate([np.diff(corpus.bounds) for corpus in corpora])
    order = np.lexsort((np.concatenate(list(map(_fingerprints, corpora, spellings))), -sizes, groups))
    chosen = np.zeros(len(groups), bool)
    chosen[order[heads(groups[order])]] = True
    return np.split(chosen, np.cumsum([len(corpus) for corpus in corpora])[:-1])


def _fingerprints(corpus: Corpus, spellings: Hashes) -> Hashes:
    written = spellings[corpus.words]
    written *= (corpus.starts * 32 + corpus.gaps * 2 + 1).astype(np.uint64)
    sums: Hashes = np.diff(np.append(np.uint64(0), np.cumsum(written))[corpus.bounds])
    return sums
