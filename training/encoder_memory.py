"""Remembers an encoder's vectors during training, where the same texts recur in many bots."""

from collections.abc import Sequence

import numpy as np

from faqbot.encoder import Encoder, load_encoder
from faqbot.encoder.model import Role
from faqbot.settings import Settings


def remembering_encoder(settings: Settings) -> Encoder:
    """The process's one encoder, which every bot then shares."""
    encoder = load_encoder(settings.encoder, settings.cache_dir)
    pooled, known = encoder.pooled, dict[tuple[str, Role], np.ndarray]()

    def remembered(texts: Sequence[str], layers: Sequence[int], role: Role = "query") -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if (text, role) not in known]
        vectors = pooled(new, range(encoder.depth + 1), role)
        known.update(zip([(text, role) for text in new], vectors, strict=True))
        return np.stack([known[text, role][list(layers)] for text in texts])

    encoder.pooled = remembered  # type: ignore[method-assign]
    return encoder
