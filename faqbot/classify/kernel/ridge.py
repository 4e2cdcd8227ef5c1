"""Kernel ridge regression, whose leave-one-out scores come without fitting again."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.linalg import lapack

from faqbot.classify.sparse import Sparse

MANY_EXAMPLES = 3000  # so many bear a closer fit
_RIDGE, _RIDGE_OF_MANY = 0.1, 0.03


class KernelRidge:
    def __init__(self, similarity: np.ndarray, targets: np.ndarray):
        """Overwrites `similarity`."""
        similarity.flat[:: len(similarity) + 1] += (
            _RIDGE_OF_MANY if len(similarity) > MANY_EXAMPLES else _RIDGE
        )
        factor, _ = lapack.spotrf(similarity.T, lower=True, overwrite_a=True)
        self._targets = targets
        self.weights = np.ascontiguousarray(lapack.spotrs(factor, targets, lower=True)[0])
        # The dot products of its rows are the inverse of `similarity`, of which little is needed.
        self._root = lapack.strtri(factor, lower=True, overwrite_c=True)[0].T

    def left_out(self, groups: Iterable[Sequence[int]]) -> np.ndarray:
        """Each example's scores had it, with its group if it has one, not been there."""
        errors = self.weights / np.einsum("ij,ij->i", self._root, self._root)[:, None]
        for rows in groups:
            root = self._root[rows]
            errors[rows] = np.linalg.solve(root @ root.T, self.weights[rows])
        return self._targets - errors


def dot_products(rows: Sparse) -> np.ndarray:
    matrix = rows.to_scipy(rows.columns.max(initial=0) + 1).tocsc()
    # The few common features make most of the products, and BLAS is far faster at those.
    common = np.diff(matrix.indptr) > rows.height / 25
    dense, rare = matrix[:, common].toarray(), matrix[:, ~common].tocsr()
    products = (rare @ rare.T).toarray()
    products += dense @ dense.T
    return products
