"""What search can match in one document."""

from dataclasses import dataclass

from analogon.arrays import Hashes, Ints


@dataclass(frozen=True, slots=True)
class Postings:
    """Terms with their places in the document's `full_text`: the title's, the text's, then further readings.

    Title and text are in reading order, so phrases match in them. A further reading is another lemma of an
    ambiguous form, such as «сталь» beside «стать» for «стали»; only single words match there.
    """

    terms: Hashes
    starts: Ints
    ends: Ints
    title_size: int
    text_size: int
