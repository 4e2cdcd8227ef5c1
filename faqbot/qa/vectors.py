"""Unit vectors of texts, for the search by meaning."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from faqbot.arrays import unit
from faqbot.encoder import Encoder
from faqbot.qa.document import Passage
from faqbot.text import script_of

_USUAL_COSINE = 0.4
# The default encoder was not taught Amharic sentences, and finds them all alike.
_TRUST = {"Ethiopic": 0.25}


def trust_in(question: str) -> float:
    return _TRUST.get(script_of(question) or "", 1.0)


def nearness(cosines: np.ndarray, question: str) -> np.ndarray:
    """Cosines, shifted so that 0 says nothing either way."""
    return trust_in(question) * (cosines - _USUAL_COSINE)


def unit_vectors(encoder: Encoder, texts: list[str]) -> np.ndarray:
    return unit(encoder.pooled(texts, [encoder.depth])[:, 0])


def passage_vectors(encoder: Encoder, passages: Iterable[Passage]) -> np.ndarray:
    return unit_vectors(encoder, [f"{p.label}: {p.text}".removeprefix(": ") for p in passages])


def text_nearness(encoder: Encoder | None, question: str, text: str) -> float:
    if encoder is None:
        return 0.0
    return float(nearness(text_vector(encoder, question) @ text_vector(encoder, text), question))


@lru_cache(maxsize=512)
def text_vector(encoder: Encoder, text: str) -> np.ndarray:
    return unit_vectors(encoder, [text])[0]
