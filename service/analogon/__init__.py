"""Analogon makes a pile of documents explorable."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analogon.notebook import Analogon
    from analogon.operations.documents.keyphrases import ScoredPhrase


def open(collection: str | None = None, *, data: str | Path | None = None) -> "Analogon":
    """A collection, in the data folder given or else where the settings say. The first import makes it."""
    from analogon.notebook import Analogon
    from analogon.operations.opening import open_library
    from analogon.settings import load_settings

    return Analogon(open_library(load_settings(collection=collection, data=data and str(data))))


def keyphrases(text: str, *, method: str = "auto", limit: int = 15) -> "list[ScoredPhrase]":
    """The key phrases of a text, with no collection."""
    from analogon.documents import Document
    from analogon.operations.documents.keyphrases import keyphrases as find_keyphrases

    return find_keyphrases([Document("", text)], None, method, limit).keyphrases
