"""The table of word vectors: most of an encoder's size, of which a bot uses a few rows."""

import os
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

_FILE = "words.int8"


def _row_type(width: int) -> np.dtype:
    return np.dtype([("values", "i1", width), ("scale", "<f4", 1)])


def save_words(parts: Iterable[tuple[np.ndarray, np.ndarray]], folder: Path) -> None:
    """Each part is some int8 rows and their scales."""
    with (folder / _FILE).open("wb") as file:
        for values, scales in parts:
            rows = np.empty(len(values), _row_type(values.shape[1]))
            rows["values"], rows["scale"] = values, scales[:, None]
            file.write(rows.tobytes())


class WordTable:
    """Reads rows as they are needed. A memory map would keep 64 KB resident around each."""

    def __init__(self, folder: Path, width: int):
        self._row = _row_type(width)
        self._file = os.open(folder / _FILE, os.O_RDONLY)
        weakref.finalize(self, os.close, self._file)

    def vectors(self, ids: Sequence[int]) -> np.ndarray:
        size = self._row.itemsize
        data = b"".join([os.pread(self._file, size, number * size) for number in ids])
        rows = np.frombuffer(data, self._row)
        return rows["values"] * rows["scale"]
