"""The bytes in which both stores keep the parts of an entry."""

from dataclasses import replace

import msgspec
import numpy as np
import zstandard

from analogon.arrays import pack, unpack
from analogon.documents import Document
from analogon.searching.postings import Postings

# Zstandard without entropy coding, which gains nothing on hashes.
_QUICK_LEVEL = -1


def encode_document(document: Document) -> bytes:
    """Without the text, which is kept apart so that the rest can be read cheaply. JSON holds integers of any size."""
    return msgspec.json.encode(replace(document, text=""))


def decode_document(data: bytes, text: str = "") -> Document:
    return replace(msgspec.json.decode(data, type=Document), text=text)


def encode_postings(postings: Postings) -> bytes:
    """They are most of an entry's size. As steps and lengths, the offsets compress to almost nothing."""
    steps = postings.starts.copy()
    steps[1:] -= postings.starts[:-1]
    return zstandard.compress(pack(replace(postings, starts=steps, ends=postings.ends - postings.starts)), _QUICK_LEVEL)


def decode_postings(data: bytes) -> Postings:
    relative = unpack(zstandard.decompress(data), Postings)
    starts = np.cumsum(relative.starts, dtype=np.int32)
    return replace(relative, starts=starts, ends=starts + relative.ends)
