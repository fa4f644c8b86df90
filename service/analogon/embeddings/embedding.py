"""A document's passage vectors. They are stored with the document, so that no text is encoded twice."""

from dataclasses import dataclass

import numpy as np
import xxhash
from numpy.typing import NDArray

from analogon.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Embedding:
    """It has no passages if the text is blank, or in a language that the sentence model does not know."""

    encoder: str
    """The encoder's id. Vectors of two encoders are never compared."""
    digest: str
    spans: Ints
    """The start and end of each passage in the document's `full_text`."""
    vectors: NDArray[np.float16]

    @property
    def passages(self) -> Floats:
        return self.vectors.astype(np.float32)


def digest_of(full_text: str, language: str) -> str:
    return xxhash.xxh3_128_hexdigest(f"{language}\0{full_text}".encode("utf-8", "surrogatepass"))
