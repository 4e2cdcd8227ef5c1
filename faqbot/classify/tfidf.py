"""TF-IDF over a phrase's stems, character n-grams and consonant n-grams, for every backend."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from faqbot.classify.sparse import Sparse
from faqbot.text.latin import latin_key
from faqbot.text.memo import Memo
from faqbot.text.phrases import Phrase

# A feature is a 64-bit hash whose lowest two bits give its kind.
_WORDS, _LETTERS, _CONSONANTS = range(3)
_KIND_BITS = 3
_SHARE_OF_KIND = np.array([0.25, 0.45, 0.3])
_GRAM_LENGTHS = (2, 3, 4)
_FEWEST_CONSONANTS = 2


class Vocabulary(NamedTuple):
    hashes: np.ndarray  # sorted
    idf: np.ndarray  # one longer: the last is that of a feature which no example has

    @classmethod
    def of(cls, phrases: Sequence[Phrase]) -> Self:
        present = np.concatenate([np.unique(_features(phrase)) for phrase in phrases])
        hashes, counts = np.unique(present, return_counts=True)
        idf = 1 + np.log((1 + len(phrases)) / (1 + np.append(counts, 0)))
        return cls(hashes, idf.astype(np.float32))

    @property
    def size(self) -> int:
        return len(self.hashes)

    def transform(self, phrases: Sequence[Phrase]) -> Sparse:
        return Sparse.of_rows([self.row(phrase) for phrase in phrases])

    def row(self, phrase: Phrase) -> tuple[np.ndarray, np.ndarray]:
        """Unknown features count in its norm, so strange text is a short vector."""
        hashes, counts = np.unique(_features(phrase), return_counts=True)
        places = np.searchsorted(self.hashes, hashes)
        known = self.hashes.take(places, mode="clip") == hashes
        weights = (1 + np.log(counts)) * self.idf[np.where(known, places, -1)]
        kinds = hashes & _KIND_BITS
        weights *= np.sqrt(_SHARE_OF_KIND[kinds] / np.bincount(kinds, weights * weights)[kinds])
        return places[known], weights[known].astype(np.float32)


def _features(phrase: Phrase) -> np.ndarray:
    words = [*phrase.terms, *map(" ".join, pairwise(phrase.terms))]
    packed = b"".join([*(_grams_of[token] for token in phrase.tokens), _hashed(words, _WORDS)])
    return np.frombuffer(packed, "<i8")


def _hashed(texts: Iterable[str], kind: int) -> bytes:
    start = bytes([kind])
    return b"".join(
        [start + blake2b(t.encode(errors="replace"), digest_size=7).digest() for t in texts]
    )


def _grams(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[at : at + n] for n in _GRAM_LENGTHS for at in range(len(padded) - n + 1)]


def _token_features(token: str) -> bytes:
    # Consonants alone see through the vowel changes of Amharic and Arabic, and many typing errors.
    # Too few of them would fit any word.
    key = latin_key(token)
    consonants = key if len(key) >= _FEWEST_CONSONANTS else token
    return _hashed(_grams(token), _LETTERS) + _hashed(_grams(consonants), _CONSONANTS)


_grams_of = Memo(_token_features)
