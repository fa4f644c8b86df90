"""Terms as short ASCII tokens. Both stores index the same string, so they match and rank alike."""

import base64
import string
from collections.abc import Sequence

import numpy as np

from analogon.arrays import Hashes
from analogon.searching.postings import Postings

PUNCTUATION = "!#$%&()*,-.:;<=>?@[]^_{|}~+/"
"""The characters of a token besides digits and small letters. They stand in for capitals, which FTS5 would fold."""
TITLE_BOOST = 3

_WITHOUT_CAPITALS = bytes.maketrans(string.ascii_uppercase.encode(), PUNCTUATION[:26].encode())
_HASH_BYTES = 6
_WIDTH = 8
# No term is spelt so, and therefore no phrase matches across it.
_GAP = " 0 "


def render(terms: Hashes | Sequence[int], separator: str = " ") -> str:
    """Eight characters for the low 48 bits of each term."""
    low_bytes = np.ascontiguousarray(terms, "<u8").view(np.uint8).reshape(-1, 8)[:, :_HASH_BYTES]
    letters = base64.b64encode(low_bytes.tobytes()).translate(_WITHOUT_CAPITALS)
    tokens = np.empty((len(terms), _WIDTH + len(separator)), np.uint8)
    tokens[:, :_WIDTH] = np.frombuffer(letters, np.uint8).reshape(-1, _WIDTH)
    tokens[:, _WIDTH:] = np.frombuffer(separator.encode(), np.uint8)
    return tokens.tobytes()[: -len(separator)].decode("ascii")


def searchable_text(postings: Postings) -> str:
    """The title, repeated to boost it, then the text, then each further reading on its own."""
    tokens, step = render(postings.terms), _WIDTH + 1
    title_end, text_end = postings.title_size * step, (postings.title_size + postings.text_size) * step
    parts = [*[tokens[:title_end]] * TITLE_BOOST, tokens[title_end:text_end], tokens[text_end:].replace(" ", _GAP)]
    return _GAP.join(part for part in parts if part)
