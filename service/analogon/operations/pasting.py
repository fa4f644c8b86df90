"""A file as a text to find similar documents to. Nothing is stored."""

from analogon.documents import Rejection
from analogon.errors import InvalidInputError
from analogon.operations.similar import MAX_TEXT_CHARACTERS
from analogon.readers.items import Found, InputFile, ReadOptions
from analogon.readers.reading import read_files
from analogon.settings import Settings


def text_of_file(file: InputFile, settings: Settings) -> str:
    """Its documents end to end, as far as a pasted text may go."""
    texts, size, problem = [], 0, f"{file.name} has no text."
    for item in read_files([file], ReadOptions(), settings):
        if isinstance(item, Rejection):
            problem = str(item)
        elif isinstance(item, Found):
            texts.append(item.document.full_text.strip())
            size += len(texts[-1])
            if size >= MAX_TEXT_CHARACTERS:
                break
    if not texts:
        raise InvalidInputError(problem)
    return "\n\n".join(texts)[:MAX_TEXT_CHARACTERS]
