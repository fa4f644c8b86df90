"""A parsed query and the postings that it is matched with, in terms that any store can run."""

from dataclasses import dataclass

from analogon.arrays import Hashes, Ints

Phrase = tuple[int, ...]
"""Terms that must stand next to each other, in this order. A word is a phrase of one."""
Clause = tuple[Phrase, ...]
"""Matches a document that has any one of these phrases."""


@dataclass(frozen=True, slots=True)
class Query:
    """With no wanted clause it matches every document that is not excluded."""

    wanted: tuple[Clause, ...] = ()
    excluded: tuple[Clause, ...] = ()
    partial: bool = False
    """One wanted clause is enough, instead of all."""


@dataclass(frozen=True, slots=True)
class Postings:
    """Terms with their places in the document's `full_text`: the title's, the text's, then alternative lemmas.

    Title and text are in the order of their words, so phrases match in them. Only single words match an alternative,
    such as «сталь» beside «стать» for «стали», or the stem of a German word.
    """

    terms: Hashes
    starts: Ints
    ends: Ints
    title_size: int
    text_size: int
