"""Entries made from plain words, so that store tests need no language analysis."""

import numpy as np
import xxhash

from analogon.arrays import pack
from analogon.documents import Document, key_of
from analogon.model.profile import Profile
from analogon.searching.query import Postings, Query
from analogon.store.protocol import Entry, Selection
from analogon.terms.description import Description, KeyPhrase
from analogon.vectors.bag import Bag


def terms_of(words):
    return tuple(xxhash.xxh3_64_intdigest(word.encode()) for word in words.split())


def entry(id, text="", title="", *, readings="", revision=1, language="en", phrases=(), source="tests", metadata=None):
    terms = np.array(terms_of(f"{title} {text} {readings}"), np.uint64)
    places = np.arange(len(terms), dtype=np.int32)
    distinct, counts = np.unique(terms, return_counts=True)
    keyphrases = tuple(KeyPhrase(phrase, 0.5, 1, sum(terms_of(phrase)) % 2**64) for phrase in phrases)
    return Entry(
        Document(id, text, title, metadata or {}, source=source),
        Description(keyphrases, tuple(phrases[:1]), tuple(phrases[1:2]), ((0, len(text)),)),
        Postings(terms, places, places + 1, len(title.split()), len(text.split())),
        Profile(
            key_of(id), revision, language, Bag(distinct, counts.astype(np.float32)), distinct[:4], keyphrases, None
        ),
    )


def same(first, second):
    return (
        (first.document, first.description) == (second.document, second.description)
        and pack(first.postings) == pack(second.postings)
        and pack(first.profile) == pack(second.profile)
    )


def asking(*wanted, without=(), partial=False, **filters):
    """Each string is a clause, in which `|` parts alternative phrases."""

    def clauses(texts):
        return tuple(tuple(terms_of(phrase) for phrase in text.split("|")) for text in texts)

    return Selection(Query(clauses(wanted), clauses(without), partial), **filters)


def keys_of(*ids):
    return sorted(map(key_of, ids))


class Follower:
    """Knows a collection from `changes` alone."""

    def __init__(self, index):
        self.index, self.cursor, self.known = index, "", {}

    def revisions(self):
        changes = self.index.changes(self.cursor)
        self.cursor = changes.cursor
        self.known = {} if changes.complete else self.known
        self.known |= dict(zip(changes.keys.tolist(), changes.revisions.tolist(), strict=True))
        for key in changes.deleted.tolist():
            self.known.pop(key, None)
        return self.known
