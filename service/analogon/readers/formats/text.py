"""Plain text."""

from pathlib import Path

from analogon.readers.decoding import read_text
from analogon.readers.extract import Extract, headline
from analogon.readers.items import ReadOptions
from analogon.settings import Settings


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    text = read_text(path, options, settings).strip("\n").rstrip()
    return Extract(text, headline(text))
