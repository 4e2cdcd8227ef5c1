"""Kernel ridge regression, whose leave-one-out scores come without fitting again."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.linalg import lapack

from faqbot.classify.sparse import Sparse

MANY_EXAMPLES = 3000  # so many bear a closer fit
_RIDGE, _RIDGE_OF_MANY = 0.1, 0.03


class Regression:
    def __init__(self, likeness: np.ndarray, targets: np.ndarray):
        """Overwrites `likeness`."""
        diagonal = slice(None, None, len(likeness) + 1)
        likeness.flat[diagonal] += _RIDGE_OF_MANY if len(likeness) > MANY_EXAMPLES else _RIDGE
        factor, _ = lapack.spotrf(likeness.T, overwrite_a=True)
        triangle, _ = lapack.spotri(factor, overwrite_c=True)
        self._inverse = triangle + triangle.T
        self._inverse.flat[diagonal] /= 2
        self._targets = targets
        self.weights = self._inverse @ targets

    def left_out(self, groups: Iterable[Sequence[int]]) -> np.ndarray:
        """Each example's scores had it, with its group if it has one, not been there."""
        errors = self.weights / self._inverse.diagonal()[:, None]
        for rows in groups:
            errors[rows] = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self.weights[rows])
        return self._targets - errors


def dot_products(rows: Sparse) -> np.ndarray:
    matrix = rows.to_scipy(rows.columns.max(initial=0) + 1).tocsc()
    # The few common features make most of the products, and BLAS is far faster at those.
    common = np.diff(matrix.indptr) > rows.height / 25
    dense, rare = matrix[:, common].toarray(), matrix[:, ~common].tocsr()
    return dense @ dense.T + (rare @ rare.T).toarray()
