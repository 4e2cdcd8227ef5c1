"""How alike two phrases are: in wording by TF-IDF, and in meaning by the encoder's layers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from faqbot.arrays import unit
from faqbot.classify.phrases import Phrase
from faqbot.classify.sparse import Sparse
from faqbot.text.characters import plain

_SHARPNESS = 2
_SKETCH_WIDTH = 512
# Arabic vowel marks and tatweel, and end marks, which authors type and askers do not.
_DECORATION = regex.compile(r"[\u0640\u064b-\u065f]|(?<![\s.?!؟።])[\s.?!؟።]+$")


class Mix(NamedTuple):
    """The share of each encoder layer in a likeness. The rest is wording's."""

    layers: Sequence[int] = ()
    shares: Sequence[float] = ()
    bend: float = 0  # the part of wording's likeness that is squared, to favour close matches

    @property
    def wording(self) -> float:
        return 1 - sum(self.shares)


def mixes(depth: int) -> list[Mix]:
    """From the cheapest, for languages that the encoder barely knows, to the most trusting."""
    inner, middle, late = (max(1, round(depth * part)) for part in (1 / 3, 1 / 2, 3 / 4))
    return [
        Mix((inner,), (0.35,)),
        Mix((inner, middle, late, depth), (0.12, 0.13, 0.1, 0.15)),
        Mix((inner, middle, late, depth), (0.1, 0.15, 0.15, 0.27)),
        Mix((middle, late, depth), (0.18, 0.22, 0.42)),
    ]


class Points(NamedTuple):
    wording: Sparse
    meaning: np.ndarray  # layer, phrase, width: centred, of length 1

    @classmethod
    def of_wording(cls, wording: Sparse) -> "Points":
        return cls(wording, np.zeros((0, wording.height, 0), np.float32))

    def take(self, rows: np.ndarray) -> "Points":
        return Points(self.wording.take(rows), self.meaning[:, rows])

    def sketch(self, mix: Mix) -> np.ndarray:
        """Dense rows of length 1, whose dot product stands in for their likeness."""
        folded = np.zeros((self.wording.height, _SKETCH_WIDTH), np.float32)
        for row, (columns, values) in enumerate(self.wording.rows()):
            signs = 1 - 2 * (columns // _SKETCH_WIDTH % 2)
            folded[row] = np.bincount(columns % _SKETCH_WIDTH, values * signs, _SKETCH_WIDTH)
        parts = zip((mix.wording, *mix.shares), (folded, *self.meaning), strict=True)
        return unit(np.hstack([part * share**0.5 for share, part in parts]))


def encoder_texts(phrases: Sequence[Phrase]) -> list[str]:
    """Not the packs' normal form: the encoder knows words as they are usually spelt."""
    return [_DECORATION.sub("", plain(phrase.text)) or phrase.key for phrase in phrases]


def mixed(mix: Mix, wording: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Works in place where it can: in training, each of these arrays may take 200 MB."""
    likeness = (mix.wording * mix.bend) * wording
    likeness += mix.wording * (1 - mix.bend)
    likeness *= wording
    meaning = np.empty_like(likeness)
    for layer, share in enumerate(mix.shares):
        # share * exp(sharpness * (cosine - 1))
        np.matmul(ours[layer], theirs[layer].T, out=meaning)
        meaning *= _SHARPNESS
        meaning += math.log(share) - _SHARPNESS
        likeness += np.exp(meaning, out=meaning)
    return likeness
