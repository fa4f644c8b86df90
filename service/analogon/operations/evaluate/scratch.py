"""Documents that are not stored, on which any method can be run as it would be on a collection of them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.categories import methods as category_methods
from analogon.categories.labels import Labels
from analogon.categories.lz78 import learn_lz78
from analogon.categories.mixture import learn_mixture
from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.model.options import ClusterOptions
from analogon.model.partitioning import Features, build_chosen_terms, partition
from analogon.pipeline.partitions import require_fields, terms_of
from analogon.pipeline.staging import in_batches
from analogon.terms.composite_terms import TermCounts
from analogon.terms.describing import describe
from analogon.terms.signatures import duplicate_groups, signatures
from analogon.terms.vocabulary import build_vocabulary
from analogon.vectors.features import METADATA, Batch, count_words
from analogon.vectors.pairwise import find_nearest
from analogon.vectors.projection import reproducible_blas
from analogon.vectors.similarity import rank_similar
from analogon.vectors.space import build_space

TEXTS_AT_ONCE = 200


class Trial:
    """Rows are the documents as given. In order of key, they get the results of a first import."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        groups = list(in_batches(documents))
        corpora = [analyse(group) for group in groups]
        vocabulary = build_vocabulary(corpora)
        self._batches = [Batch(group, vocabulary, corpus) for group, corpus in zip(groups, corpora, strict=True)]
        self.languages = [language for corpus in corpora for language in corpus.languages]
        every = [bag for corpus in corpora for bag in count_words(corpus, vocabulary)]
        copies = duplicate_groups([signature for corpus in corpora for signature in signatures(corpus)])
        self.space = build_space(every, copies, self.languages)
        self._kinds: dict[str, list[TermCounts]] = {}

    def clusters(self, options: ClusterOptions) -> Ints:
        return partition(self.space, self.features(options), options)

    def neighbours(self, options: ClusterOptions, rows: Longs, limit: int) -> list[list[int]]:
        """By find-similar itself, or by the similarity of the options' features. Copies of a row are left out."""
        space, groups = self.space, self.space.originals
        if not options.mixture:
            blocks = (space,)
            hits = (rank_similar(blocks, [int(row)], [], groups != groups[row], groups, limit) for row in rows)
            return [[hit.row for hit in line] for line in hits]
        terms = build_chosen_terms(space, self.features(options), options)
        places = np.flatnonzero(np.isin(terms.rows, groups[rows]))
        with reproducible_blas():
            nearest = find_nearest(terms.compare, places, limit)[0] if len(places) else np.empty((0, 0), np.int32)
        found = {terms.rows[place]: terms.rows[line[line >= 0]] for place, line in zip(places, nearest, strict=True)}
        return [list(found.get(original, ())) for original in groups[rows]]

    def categories(self, method: str, examples: Mapping[int, str], rows: Longs) -> list[str]:
        """The best guess for each of the rows, given the category of some others."""
        shown = np.array(sorted(examples), np.int32)
        labels = Labels.of([[examples[row]] for row in shown.tolist()])
        if method == category_methods.AUTO:
            guesses = learn_mixture(self.space, self.space.take(shown), labels).predict(self.space).guesses[rows]
        else:
            categoriser = learn_lz78(self._texts(shown), labels, method)
            some = (rows[start : start + TEXTS_AT_ONCE] for start in range(0, len(rows), TEXTS_AT_ONCE))
            guesses = np.concatenate([categoriser.predict(self._texts(block)).guesses for block in some])
        return [labels.names[guess] for guess in guesses]

    def keyphrases(self, method: str, limit: int) -> list[list[str]]:
        described = (one for batch in self._batches for one in describe(batch.corpus, batch.vocabulary, method, limit))
        return [[phrase.text for phrase in description.keyphrases] for description in described]

    def features(self, options: ClusterOptions) -> Features:
        """Each kind is read once."""
        options.check()
        options.check_size(len(self.documents))
        for kind in options.mixture.keys() - self._kinds.keys():
            if kind.startswith(METADATA):
                require_fields(self.documents, [kind.removeprefix(METADATA)])
            self._kinds[kind] = [counted for batch in self._batches for counted in terms_of(batch, kind)]
        return Features(self.languages, self._kinds)

    def _texts(self, rows: Iterable[int]) -> list[str]:
        return [self.documents[row].full_text for row in rows]
