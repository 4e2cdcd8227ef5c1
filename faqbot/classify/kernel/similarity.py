"""The kernel: a weighted sum of TF-IDF cosine and of RBF kernels on the encoder's layers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from faqbot.artifacts.arrays import unit
from faqbot.classify.sparse import Sparse
from faqbot.text.characters import encoder_text
from faqbot.text.phrases import Phrase

_SHARPNESS = 2
_SKETCH_WIDTH = 512


class KernelWeights(NamedTuple):
    """The weight of each encoder layer in the kernel. The rest goes to the lexical part."""

    layers: Sequence[int] = ()
    shares: Sequence[float] = ()
    quadratic_share: float = 0  # of the lexical part: squared, to favour close matches

    @property
    def lexical(self) -> float:
        return 1 - sum(self.shares)


def weightings(depth: int) -> list[KernelWeights]:
    """The choices, from least to most weight on the encoder. The first runs half its layers."""
    middle, late = (max(1, round(depth * part)) for part in (1 / 2, 2 / 3))
    return [
        KernelWeights((middle,), (0.35,)),
        KernelWeights((middle, late, depth), (0.15, 0.15, 0.22)),
        KernelWeights((middle, late, depth), (0.13, 0.17, 0.42)),
        KernelWeights((middle, late, depth), (0.1, 0.1, 0.62)),
    ]


class Vectors(NamedTuple):
    lexical: Sparse
    dense: np.ndarray  # layer, phrase, width: centred, of length 1

    @classmethod
    def of_lexical(cls, lexical: Sparse) -> "Vectors":
        return cls(lexical, np.zeros((0, lexical.height, 0), np.float32))

    def take(self, rows: np.ndarray) -> "Vectors":
        return Vectors(self.lexical.take(rows), self.dense[:, rows])

    def sketch(self, weighting: KernelWeights) -> np.ndarray:
        """Dense rows of length 1, whose dot product stands in for their similarity."""
        folded = np.zeros((self.lexical.height, _SKETCH_WIDTH), np.float32)
        for row, (columns, values) in enumerate(self.lexical.rows()):
            signs = 1 - 2 * (columns // _SKETCH_WIDTH % 2)
            folded[row] = np.bincount(columns % _SKETCH_WIDTH, values * signs, _SKETCH_WIDTH)
        parts = zip((weighting.lexical, *weighting.shares), (folded, *self.dense), strict=True)
        return unit(np.hstack([part * share**0.5 for share, part in parts]))


def encoder_texts(phrases: Sequence[Phrase]) -> list[str]:
    return [encoder_text(phrase.text) or phrase.key for phrase in phrases]


def kernel_matrix(
    weighting: KernelWeights, lexical: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """Works in place where it can: in training, each of these arrays may take 200 MB."""
    similarity = (weighting.lexical * weighting.quadratic_share) * lexical
    similarity += weighting.lexical * (1 - weighting.quadratic_share)
    similarity *= lexical
    dense = np.empty_like(similarity)
    for layer, share in enumerate(weighting.shares):
        # share * exp(sharpness * (cosine - 1))
        np.matmul(ours[layer], theirs[layer].T, out=dense)
        dense *= _SHARPNESS
        dense += math.log(share) - _SHARPNESS
        similarity += np.exp(dense, out=dense)
    return similarity
