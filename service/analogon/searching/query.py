"""A parsed query, in terms that any store can run."""

from dataclasses import dataclass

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
