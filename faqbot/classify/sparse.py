"""The little of a sparse matrix that serving needs. SciPy would add a fifth to its memory."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class Sparse(NamedTuple):
    """Row `r` has `values` in `columns`, both from `starts[r]` up to `starts[r + 1]`."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of_rows(cls, rows: Sequence[tuple[np.ndarray, np.ndarray]]) -> Self:
        columns, values = zip(*rows, strict=True)
        return cls(
            np.cumsum([0, *map(len, columns)]),
            np.concatenate(columns).astype(np.int32),
            np.concatenate(values).astype(np.float32),
        )

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def row(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        start, end = self.starts[number : number + 2]
        return self.columns[start:end], self.values[start:end]

    def rows(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return map(self.row, range(self.height))

    def take(self, rows: np.ndarray) -> "Sparse":
        lengths, columns, values = self.entries(rows)
        return Sparse(np.append(0, lengths.cumsum()), columns, values)

    def entries(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The length of each of `rows`, and then their columns and their values, end to end."""
        ends = self.starts[1:].take(rows)
        lengths = ends - self.starts.take(rows)
        places = (ends - lengths.cumsum()).repeat(lengths)
        places += np.arange(len(places))
        return lengths, self.columns.take(places), self.values.take(places)

    def transposed(self, width: int) -> "Sparse":
        order = np.argsort(self.columns, kind="stable")
        rows = np.repeat(np.arange(self.height, dtype=np.int32), np.diff(self.starts))
        starts = np.concatenate([[0], np.cumsum(np.bincount(self.columns, minlength=width))])
        return Sparse(starts, rows[order], self.values[order])

    def times(self, other: "Sparse", width: int) -> np.ndarray:
        """The dense product with `other`, which has `width` columns."""
        return np.stack([other.sum_of_rows(*row, width) for row in self.rows()])

    def sum_of_rows(self, rows: np.ndarray, weights: np.ndarray, width: int) -> np.ndarray:
        lengths, columns, values = self.entries(rows)
        return np.bincount(columns, values * weights.repeat(lengths), width).astype(np.float32)

    def to_scipy(self, width: int) -> "csr_matrix":
        from scipy.sparse import csr_matrix

        return csr_matrix((self.values, self.columns, self.starts), (self.height, width))
