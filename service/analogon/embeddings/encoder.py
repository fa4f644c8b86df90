"""A sentence-transformers model. Importing the library takes seconds, so it is loaded only to embed something."""

import threading
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from analogon.arrays import Floats
from analogon.documents import Span
from analogon.embeddings.passages import passages_of
from analogon.errors import UnavailableError

_MOST_TOKENS = 256
"""A longer passage would blur its subject, and be too long to show as a reason."""
_FILL = 0.9
_PROBE_CHARACTERS = 2000
_CPU_BATCH, _GPU_BATCH = 8, 128

_loading = threading.Lock()


class Encoder:
    """Its vectors have unit length."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._batch = _CPU_BATCH if model.device.type == "cpu" else _GPU_BATCH
        # A tokenizer that truncates cannot be shared between threads.
        self._lock = threading.Lock()

    def read(self, texts: Sequence[str]) -> list[tuple[list[Span], Floats]]:
        """Each text's passages and their vectors."""
        texts = list(map(_well_formed, texts))
        spans = [self.passages(text) for text in texts]
        passages = [text[start:end].strip() for text, own in zip(texts, spans, strict=True) for start, end in own]
        vectors = self.of_passages(passages) if passages else np.empty((0, 0), np.float32)
        return list(zip(spans, np.split(vectors, np.cumsum(list(map(len, spans)))), strict=False))

    def passages(self, text: str) -> list[Span]:
        """Each about as long as the model reads."""
        probe = text[:_PROBE_CHARACTERS]
        with self._lock:
            tokens = len(self._model.tokenizer.encode(probe))
        room = _FILL * min(self._model.max_seq_length or _MOST_TOKENS, _MOST_TOKENS)
        return passages_of(text, max(int(min(room * len(probe) / max(tokens, 1), 10 * room)), 1))

    def of_passages(self, texts: Sequence[str]) -> Floats:
        return self._encoded(self._model.encode_document, texts)

    def of_query(self, query: str) -> Floats:
        return np.asarray(self._encoded(self._model.encode_query, [_well_formed(query)])[0])

    def _encoded(self, encode: Any, texts: Sequence[str]) -> Floats:
        """On one core, as a job runs a process on each."""
        import torch

        with self._lock:
            threads = torch.get_num_threads()
            torch.set_num_threads(1)
            try:
                vectors = encode(
                    list(texts), batch_size=self._batch, normalize_embeddings=True, show_progress_bar=False
                )
            finally:
                torch.set_num_threads(threads)
        return np.asarray(vectors, np.float32)


def _well_formed(text: str) -> str:
    """Tokenizers refuse half of a surrogate pair."""
    return text.encode("utf-8", "replace").decode()


def require_library() -> None:
    if find_spec("sentence_transformers") is None:
        raise UnavailableError(
            "ANALOGON_EMBEDDING_MODEL is set, but the embeddings extra is not installed. "
            'Run `pip install ".[embeddings]"` in Analogon\'s folder, or unset it.'
        )


def load_encoder(name: str) -> Encoder:
    """Once for each process. The library takes a GPU where there is one."""
    with _loading:
        return _loaded(name)


@cache
def _loaded(name: str) -> Encoder:
    require_library()
    from sentence_transformers import SentenceTransformer
    from tqdm import tqdm
    from transformers.utils import logging

    # Its default is a semaphore, which a helper process that is stopped would leave behind with a warning.
    tqdm.set_lock(threading.RLock())
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return Encoder(SentenceTransformer(name))
    except (OSError, ValueError) as error:
        raise UnavailableError(
            "The embedding model %(name)s could not be loaded: %(error)s Check ANALOGON_EMBEDDING_MODEL. To fetch a"
            " model by hand, run `hf download NAME --local-dir FOLDER` where the hub can be reached, and set it to "
            "that folder.",
            name=repr(name),
            error=str(error).splitlines()[0],
        ) from error
