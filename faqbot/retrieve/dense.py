"""Dense retrieval: unit-length embeddings, and their cosine similarity."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from faqbot.artifacts.arrays import unit
from faqbot.encoder import Encoder
from faqbot.encoder.embedding_cache import cached_embeddings
from faqbot.retrieve.passage import Passage
from faqbot.text import script_of

_USUAL_COSINE = 0.4
# The default encoder was not taught Amharic sentences, and finds them all alike.
_TRUST = {"Ethiopic": 0.25}


def encoder_weight(question: str) -> float:
    return _TRUST.get(script_of(question) or "", 1.0)


def dense_similarity(cosines: np.ndarray, question: str) -> np.ndarray:
    """Cosines, shifted so that 0 says nothing either way."""
    return encoder_weight(question) * (cosines - _USUAL_COSINE)


def unit_vectors(encoder: Encoder, texts: list[str]) -> np.ndarray:
    return unit(encoder.pooled(texts, [encoder.depth])[:, 0])


def passage_vectors(
    encoder: Encoder, passages: Iterable[Passage], cache_dir: Path | None = None
) -> np.ndarray:
    texts = [f"{passage.label}: {passage.text}".removeprefix(": ") for passage in passages]
    if cache_dir is None:
        return unit_vectors(encoder, texts)
    return unit(cached_embeddings(encoder, texts, [encoder.depth], cache_dir, np.float32)[:, 0])


def text_similarity(encoder: Encoder | None, question: str, text: str) -> float:
    if encoder is None:
        return 0.0
    return float(
        dense_similarity(text_vector(encoder, question) @ text_vector(encoder, text), question)
    )


@lru_cache(maxsize=512)
def text_vector(encoder: Encoder, text: str) -> np.ndarray:
    return unit_vectors(encoder, [text])[0]
