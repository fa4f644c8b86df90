"""All that a model needs of one document, so that building one never reads a text."""

from dataclasses import dataclass, replace

from analogon.arrays import Hashes
from analogon.embeddings.embedding import Embedding
from analogon.terms.description import KeyPhrase
from analogon.vectors.bag import Bag, DocumentEmbedding
from analogon.vectors.sparse import unit_rows


@dataclass(frozen=True, slots=True)
class Profile:
    key: int
    revision: int
    language: str
    bag: Bag
    signature: Hashes
    """Near-duplicates share most of these hashes."""
    keyphrases: tuple[KeyPhrase, ...]
    date: float | None
    """Seconds since 1970, where the metadata has a date."""
    embedding: Embedding | None = None
    text_hash: int = 0
    """See `Document.text_hash`."""

    def embedding_by(self, encoder: str | None) -> Embedding | None:
        return self.embedding if self.embedding and self.embedding.encoder == encoder else None

    def bag_for(self, encoder: str | None) -> Bag:
        """Return the bag, with the mean of the passages' embeddings if this encoder made them."""
        embedding = self.embedding_by(encoder)
        if embedding is None or not len(embedding.spans) or not len(self.bag.terms):
            return self.bag
        (vector,) = unit_rows(embedding.passages.sum(axis=0, keepdims=True))
        return replace(self.bag, meaning=DocumentEmbedding(self.language, vector))
