"""Profiles of made-up documents, whose words are numbers, for testing models without any text."""

import numpy as np

from analogon.documents import key_of
from analogon.model.building import build_model
from analogon.model.options import ClusterOptions
from analogon.model.profile import Profile
from analogon.model.view import View
from analogon.terms.description import KeyPhrase
from analogon.terms.signatures import SignatureIndex
from analogon.vectors.bag import Bag

NO_KEYS = np.empty(0, np.int64)
SIGNATURE_SIZE = SignatureIndex.of([]).signatures.shape[1]


def profile(subject, number, *, name=None, revision=1, words=20):
    """Two with the same subject and number are duplicates, whatever their names."""
    chance = np.random.default_rng([subject, number])
    own, common = chance.integers(0, 80, words) + 1000 * (subject + 1), chance.integers(1, 200, words // 4)
    terms = np.unique(np.append(own, common)).astype(np.uint64)
    signature = chance.integers(1, 2**62, SIGNATURE_SIZE).astype(np.uint64)
    phrases = tuple(KeyPhrase(f"{term}", 1, 1, term) for term in dict.fromkeys(own[:8].tolist()))
    bag = Bag(terms, np.ones(len(terms), np.float32))
    return Profile(key_of(name or f"{subject}-{number}"), revision, "en", bag, signature, phrases, None)


def profiles(subjects, each, start=0):
    return [profile(subject, number) for subject in subjects for number in range(start, start + each)]


def built(documents, previous=None, *, grain=1.0, **how):
    first_id = previous.model.next_id if previous else 1
    return View.of(build_model(documents, previous, ClusterOptions(grain=grain), first_id, **how))


def tops(view, documents):
    return view.top_clusters([document.key for document in documents]).tolist()


def cluster_of(view, subject):
    return tops(view, [profile(subject, 0)])[0]


def everything(clusters):
    for cluster in clusters:
        yield cluster
        yield from everything(cluster.children)


def assert_adds_up(view):
    for cluster in everything(view.clusters()):
        assert len(view.members(cluster.id)) == cluster.size
        assert (
            not cluster.children
            or view.hidden_clusters()
            or sum(part.size for part in cluster.children) == cluster.size
        )
