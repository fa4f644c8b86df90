"""A temporary collection, built by the ordinary import, on which methods are tried side by side."""

import sys
import tempfile
from collections.abc import Iterable, Mapping

import numpy as np

from analogon.arrays import Ints, Longs
from analogon.categories import methods as category_methods
from analogon.categories.labels import Labels
from analogon.categories.lz78 import learn_lz78
from analogon.categories.mixture import learn_mixture
from analogon.chunks import chunks
from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.model.options import ClusterOptions
from analogon.model.partitioning import Features, build_chosen_terms, partition
from analogon.operations.admin.jobs import job_remarks
from analogon.operations.ingest.importing import import_items
from analogon.operations.opening import open_library
from analogon.pipeline.control import wait
from analogon.pipeline.partitions import require_fields, terms_of
from analogon.pipeline.staging import in_batches
from analogon.readers.items import Found
from analogon.settings import Settings
from analogon.terms.composite_terms import TermCounts
from analogon.terms.describing import describe
from analogon.vectors.features import METADATA, Batch
from analogon.vectors.pairwise import find_nearest
from analogon.vectors.projection import reproducible_blas

TEXTS_AT_ONCE = 200


class ScratchCollection:
    """A row is a place in `documents`, which are in order of key. Its files are removed once it is built."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.documents = sorted(documents, key=lambda document: document.key)
        with tempfile.TemporaryDirectory(prefix="analogon-", ignore_cleanup_errors=True) as folder:
            # The methods compare every document, so the model must not be fitted on a sample.
            collection = open_library(Settings(data=folder, sample_words=sys.maxsize)).collection()
            job = wait(collection, import_items(collection, (Found(one, one.source) for one in self.documents)))
            if job.failure or job.report.rejected:
                raise InvalidInputError(job.failure or str(job_remarks(collection, job.id).rejections[0]))
            self._view, vocabulary = collection.view(), collection.vocabulary()
            self.languages = [profile.language for profile in collection.profiles(self._view.keys)]
        self.space = self._view.model.space
        self._batches = [Batch(group, vocabulary) for group in in_batches(self.documents)]
        self._kinds: dict[str, list[TermCounts]] = {}

    def clusters(self, options: ClusterOptions) -> Ints:
        return partition(self.space, self.features(options), options)

    def neighbours(self, options: ClusterOptions, rows: Longs, limit: int) -> list[list[int]]:
        """By find-similar itself, or by the similarity of the options' features. Copies of a row are left out."""
        view, space, groups = self._view, self.space, self.space.originals
        if not options.mixture:
            hits = (view.similar([key], [], limit, fold_versions=True) for key in view.keys[rows].tolist())
            return [view.rows.find([hit.key for hit in line]).tolist() for line in hits]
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
            classifier = learn_lz78(self._texts(shown), labels, method)
            blocks = map(self._texts, chunks(rows, TEXTS_AT_ONCE))
            guesses = np.concatenate([classifier.predict(texts).guesses for texts in blocks])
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
