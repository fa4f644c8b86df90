"""How both stores encode an entry: as bytes to keep, and as tokens to index.

Both index the same string of short ASCII tokens, so they match and rank alike.
"""

import base64
import string
from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np
import zstandard

from analogon.arrays import Hashes, pack, unpack
from analogon.documents import Document
from analogon.searching.query import Postings

# Zstandard without entropy coding, which gains nothing on hashes.
_QUICK_LEVEL = -1

PUNCTUATION = "!#$%&()*,-.:;<=>?@[]^_{|}~+/"
"""The characters of a token besides digits and small letters. They stand in for capitals, which FTS5 would fold."""
TITLE_BOOST = 3

_WITHOUT_CAPITALS = bytes.maketrans(string.ascii_uppercase.encode(), PUNCTUATION[:26].encode())
_HASH_BYTES = 6
_WIDTH = 8
# No term has this token, so no phrase matches across it.
_GAP = " 0 "


def encode_document(document: Document) -> bytes:
    """Without the text, which is kept apart so that the rest can be read cheaply. JSON holds integers of any size."""
    return msgspec.json.encode(replace(document, text=""))


def decode_document(data: bytes, text: str = "") -> Document:
    return replace(msgspec.json.decode(data, type=Document), text=text)


def encode_postings(postings: Postings) -> bytes:
    """Postings are most of an entry's size. Delta-encoded, their offsets compress to almost nothing."""
    steps = postings.starts.copy()
    steps[1:] -= postings.starts[:-1]
    return zstandard.compress(pack(replace(postings, starts=steps, ends=postings.ends - postings.starts)), _QUICK_LEVEL)


def decode_postings(data: bytes) -> Postings:
    relative = unpack(zstandard.decompress(data), Postings)
    starts = np.cumsum(relative.starts, dtype=np.int32)
    return replace(relative, starts=starts, ends=starts + relative.ends)


def render_terms(terms: Hashes | Sequence[int], separator: str = " ") -> str:
    """Eight characters for the low 48 bits of each term."""
    low_bytes = np.ascontiguousarray(terms, "<u8").view(np.uint8).reshape(-1, 8)[:, :_HASH_BYTES]
    letters = base64.b64encode(low_bytes.tobytes()).translate(_WITHOUT_CAPITALS)
    tokens = np.empty((len(terms), _WIDTH + len(separator)), np.uint8)
    tokens[:, :_WIDTH] = np.frombuffer(letters, np.uint8).reshape(-1, _WIDTH)
    tokens[:, _WIDTH:] = np.frombuffer(separator.encode(), np.uint8)
    return tokens.tobytes()[: -len(separator)].decode("ascii")


def searchable_text(postings: Postings) -> str:
    """The title, repeated to boost it, then the text, then the other lemmas of ambiguous words, each alone."""
    tokens, step = render_terms(postings.terms), _WIDTH + 1
    title_end, text_end = postings.title_size * step, (postings.title_size + postings.text_size) * step
    sections = [*[tokens[:title_end]] * TITLE_BOOST, tokens[title_end:text_end], tokens[text_end:].replace(" ", _GAP)]
    return _GAP.join(section for section in sections if section)
