"""Dense search over one field of text, on a scale that means the same under any encoder.

Unrelated texts have a cosine of 0.1 under one encoder and 0.8 under another, and it differs by
language too. So cosines are rescaled by those among a language's off-topic examples: 0 is what
unrelated questions reach, and 1 is the same text.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays, unit
from faqbot.encoder import Encoder
from faqbot.encoder.embedding_cache import cached_embeddings
from faqbot.encoder.model import Role
from faqbot.text.characters import encoder_text
from faqbot.text.languages import off_topic_examples

# A scale spans at least this many deviations of unrelated cosines, or noise would pass for a match.
_LEAST_DEVIATIONS = 8


def write_vectors(
    texts: Sequence[tuple[str, str]], role: Role, encoder: Encoder, folder: Path, cache_dir: Path
) -> None:
    """Each text comes with its language."""

    def embedded(some: Sequence[str], role: Role) -> np.ndarray:
        plain = [encoder_text(text) for text in some]
        halves = cached_embeddings(encoder, plain, [encoder.depth], cache_dir, role)
        return unit(halves[:, 0].astype(np.float32))

    scales = {}
    for language in {language for _, language in texts}:
        unrelated = off_topic_examples(language) or off_topic_examples("en")
        cosines = embedded(unrelated, "query") @ embedded(unrelated, role).T
        cosines = cosines[~np.eye(len(unrelated), dtype=bool)]
        span = max(1 - cosines.mean(), _LEAST_DEVIATIONS * cosines.std(), 1e-6)
        scales[language] = cosines.mean(), span
    zeros, spans = np.array([scales[language] for _, language in texts], np.float32).T
    vectors = embedded([text for text, _ in texts], role)
    save_arrays({"vectors": vectors, "zeros": zeros, "spans": spans}, folder)


class DenseField:
    def __init__(self, folder: Path, size: int):
        self._size, self._arrays = size, load_arrays(folder)

    def __bool__(self) -> bool:
        return bool(self._arrays)

    def scores(self, vector: np.ndarray | None) -> np.ndarray:
        """All 0 without vectors."""
        if vector is None or not self:
            return np.zeros(self._size, np.float32)
        # einsum, because a matrix product would wake BLAS's threads.
        cosines = np.einsum("tw,w->t", self._arrays["vectors"], vector)
        return (cosines - self._arrays["zeros"]) / self._arrays["spans"]
