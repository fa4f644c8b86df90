"""Reading the evaluation sets, for the scripts in this folder."""

import json
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus

BATCH_CHARACTERS = 1_500_000


def records_of(path: Path) -> list[dict]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def documents_of(records: Sequence[dict]) -> list[Document]:
    return [Document(record["id"], record["text"], record["title"]) for record in records]


def analysed(documents: Sequence[Document]) -> Iterator[Corpus]:
    """In batches of the size that an import uses."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS:
            yield analyse(batch)
            batch, size = [], 0
    if batch:
        yield analyse(batch)


def name_of(path: Path) -> str:
    return path.name.partition(".")[0]
