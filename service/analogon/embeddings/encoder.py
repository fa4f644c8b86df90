"""The sentence model: encoding text, recognising the same encoder again, and probing which languages it knows.

Importing sentence-transformers takes seconds, so that happens only when something is to be embedded.
"""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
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
_MARK_SIZE = 32
_MARK_TOLERANCE = 2e-3
"""Larger than the differences in rounding between processors."""
_MIN_LANGUAGE_SCORE = 0.8
"""As a share of the encoder's best language. A language that scores less is served better by terms alone."""


class Encoder:
    """Its vectors have unit length."""

    def __init__(self, transformer: Any) -> None:
        self._transformer = transformer
        self._batch = _CPU_BATCH if transformer.device.type == "cpu" else _GPU_BATCH
        # A tokenizer that truncates cannot be shared between threads.
        self._lock = threading.Lock()

    def read(self, texts: Sequence[str]) -> list[tuple[list[Span], Floats]]:
        """Each text's passages and their vectors."""
        texts = list(map(_replace_surrogates, texts))
        spans = [self.passages(text) for text in texts]
        passages = [text[start:end].strip() for text, own in zip(texts, spans, strict=True) for start, end in own]
        vectors = self.encode_passages(passages) if passages else np.empty((0, 0), np.float32)
        return list(zip(spans, np.split(vectors, np.cumsum(list(map(len, spans)))), strict=False))

    def passages(self, text: str) -> list[Span]:
        """Cut the text into passages of about as many tokens as the encoder takes."""
        probe = text[:_PROBE_CHARACTERS]
        with self._lock:
            tokens = len(self._transformer.tokenizer.encode(probe))
        room = _FILL * min(self._transformer.max_seq_length or _MOST_TOKENS, _MOST_TOKENS)
        return passages_of(text, max(int(min(room * len(probe) / max(tokens, 1), 10 * room)), 1))

    def encode_passages(self, texts: Sequence[str]) -> Floats:
        return self._run_on_one_core(self._transformer.encode_document, texts)

    def encode_query(self, query: str) -> Floats:
        return np.asarray(self._run_on_one_core(self._transformer.encode_query, [_replace_surrogates(query)])[0])

    def _run_on_one_core(self, encode: Any, texts: Sequence[str]) -> Floats:
        """A job already runs one process on each core, so more threads would only compete."""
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


def _replace_surrogates(text: str) -> str:
    """Tokenizers refuse half of a surrogate pair."""
    return text.encode("utf-8", "replace").decode()


def require_library() -> None:
    if find_spec("sentence_transformers") is None:
        raise UnavailableError(
            "ANALOGON_EMBEDDING_MODEL is set, but the embeddings extra is not installed. "
            'Run `pip install ".[embeddings]"` in Analogon\'s folder, or unset it.'
        )


def load_encoder(name: str) -> Encoder:
    """Load the sentence model, once for each process. The library takes a GPU if there is one."""
    with _loading:
        return cached_encoder(name)


@cache
def cached_encoder(name: str) -> Encoder:
    require_library()
    from sentence_transformers import SentenceTransformer
    from tqdm import tqdm
    from transformers.utils import logging

    # tqdm's default lock is a semaphore, which a stopped helper process would leak with a warning.
    tqdm.set_lock(threading.RLock())
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return Encoder(SentenceTransformer(name))
    except (OSError, ValueError) as error:
        raise UnavailableError(
            "The embedding model %(name)s could not be loaded: %(reason)s Check ANALOGON_EMBEDDING_MODEL. To fetch a"
            " model by hand, run `hf download NAME --local-dir FOLDER` where the hub can be reached, and set it to "
            "that folder.",
            name=repr(name),
            reason=str(error).splitlines()[0],
        ) from error


@dataclass(frozen=True, slots=True)
class EncoderInfo:
    id: str
    name: str
    mark: tuple[float, ...]
    """A fingerprint: the start of one fixed sentence's vector. The name is not enough, as its files can change."""
    languages: tuple[str, ...]
    """The languages that it knows, among those that paraphrases.json can test."""

    def knows(self, language: str) -> bool:
        """A multilingual encoder is trusted with the languages that cannot be tested."""
        return language in self.languages if language in _load_paraphrases() else len(self.languages) > 1

    def matches_encoder(self, encoder: Encoder) -> bool:
        mark = take_fingerprint(encoder)
        return len(mark) == len(self.mark) and np.allclose(mark, self.mark, rtol=0, atol=_MARK_TOLERANCE)


@cache
def take_fingerprint(encoder: Encoder) -> tuple[float, ...]:
    return tuple(encoder.encode_passages([_load_paraphrases()["en"][0][0]])[0, :_MARK_SIZE].tolist())


def known_languages(encoder: Encoder) -> tuple[str, ...]:
    scores = _score_languages(encoder)
    return tuple(language for language, score in scores.items() if score >= _MIN_LANGUAGE_SCORE * max(scores.values()))


def _score_languages(encoder: Encoder) -> dict[str, float]:
    """Score each language by the mean cosine of paraphrases. They share no word, so spelling cannot help."""
    scores = {}
    for language, pairs in _load_paraphrases().items():
        vectors = encoder.encode_passages([sentence for pair in pairs for sentence in pair])
        vectors -= vectors.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        scores[language] = float((vectors[::2] * vectors[1::2]).sum(axis=1).mean())
    return scores


@cache
def _load_paraphrases() -> dict[str, list[list[str]]]:
    pairs: dict[str, list[list[str]]] = json.loads(files(__package__).joinpath("paraphrases.json").read_text("utf-8"))
    return pairs
