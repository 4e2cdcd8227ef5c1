"""A BM25 index in memory-mapped arrays. bm25s computes it; reading it takes NumPy alone."""

import logging
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import numpy as np

from faqbot.artifacts.arrays import load_arrays, save_arrays

# In a small collection every word looks common, so it is taken for a sample of a larger one.
_IMAGINED_PASSAGES = 30
_LEAST_TO_GO_ON = 0.5


def term_keys(terms: Iterable[str], language: str) -> list[int]:
    """Hashes stand for terms, so that the vocabulary is one sorted array."""
    seed = crc32(language.encode())
    return [crc32(term.encode(errors="replace"), seed) for term in terms]


def write_postings(passages: Iterable[list[int]], folder: Path) -> None:
    """Indexes the term keys of each passage."""
    import bm25s

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # importing it sets DEBUG
    numbers: dict[int, int] = {0: 0}
    corpus = [[numbers.setdefault(key, len(numbers)) for key in keys] or [0] for keys in passages]
    index = bm25s.BM25(k1=0.9, b=0.4, csc_backend="scipy")
    index.index((corpus, numbers), create_empty_token=False, show_progress=False)
    keys = np.fromiter(numbers, np.uint32)
    order = np.argsort(keys).astype(np.uint32)
    arrays = {name: index.scores[name] for name in ("data", "indices", "indptr")}
    folder.mkdir()
    save_arrays(arrays | {"keys": keys[order], "columns": order}, folder)


class Postings:
    def __init__(self, folder: Path, size: int):
        self._size, arrays = size, load_arrays(folder)
        self._keys, self._columns, self._starts, self._passages, self._weights = (
            arrays[name] for name in ("keys", "columns", "indptr", "indices", "data")
        )

    def idf(self, keys: list[int]) -> np.ndarray:
        """Inverse document frequency, as a share of that of a term that occurs nowhere."""
        starts, ends = self._ranges(keys)
        return self._idf(ends - starts)

    def add_scores(self, keys: list[int], weights: list[float], scores: np.ndarray) -> None:
        """Adds to each passage about the share of the question's rare terms that it holds."""
        starts, ends = self._ranges(keys)
        counts = ends - starts
        # bm25s has weighted each term by Lucene's IDF, which is replaced by `idf`.
        lucene = np.log1p((self._size - counts + 0.5) / (counts + 0.5))
        idf = self._idf(counts) * weights
        factors = (2 * idf / lucene / max(idf.sum(), _LEAST_TO_GO_ON)).astype(np.float32)
        places = (ends - counts.cumsum()).repeat(counts) + np.arange(counts.sum())
        np.add.at(scores, self._passages[places], self._weights[places] * factors.repeat(counts))

    def _idf(self, counts: np.ndarray) -> np.ndarray:
        size = self._size + _IMAGINED_PASSAGES
        return np.log(size / (counts + 0.5)) / np.log(size / 0.5)

    def _ranges(self, keys: list[int]) -> tuple[np.ndarray, np.ndarray]:
        wanted = np.array(keys, np.uint32)
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        columns = self._columns[places]
        starts = self._starts[columns]
        return starts, np.where(self._keys[places] == wanted, self._starts[columns + 1], starts)
