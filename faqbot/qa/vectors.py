"""Unit vectors of texts, for the search by meaning."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from faqbot.encoder import Encoder
from faqbot.qa.document import Passage


def unit_vectors(encoder: Encoder, texts: list[str]) -> np.ndarray:
    vectors = encoder.pooled(texts, [encoder.depth])[:, 0]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def passage_vectors(encoder: Encoder, passages: Iterable[Passage]) -> np.ndarray:
    return unit_vectors(encoder, [f"{p.label}: {p.text}".removeprefix(": ") for p in passages])


@lru_cache(maxsize=256)
def text_vector(encoder: Encoder, text: str) -> np.ndarray:
    return unit_vectors(encoder, [text])[0]
