"""The Gram matrix Kᵢⱼ = k(xᵢ, xⱼ) of a long table, in pieces. Whole, 20,000 rows take 3.2 GB."""

from functools import lru_cache

import numpy as np

from mllib.arrays import Floats
from mllib.errors import ConvergenceWarning, warn
from mllib.kernels.functions import Kernel
from mllib.numerics.matrices import gram, row_blocks
from mllib.numerics.solving import conjugate_gradients

MAX_KEPT = 20_000_000  # entries of K, which is 160 MB


class GramRows:
    """Acts as K in `K[i]` and `K.diagonal()`. A row is made when it is asked for, and kept."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.kernel, self.X = kernel, X
        self.row = lru_cache(max(2, MAX_KEPT // len(X)))(lambda i: kernel(X[i : i + 1], X)[0])

    def __getitem__(self, i: int) -> Floats:
        return self.row(i)

    def diagonal(self) -> Floats:
        blocks = (self.X[start : start + 128] for start in range(0, len(self.X), 128))
        return np.concatenate([self.kernel(block, block).diagonal().copy() for block in blocks])


def kernel_times(kernel: Kernel, X: Floats, Z: Floats, coefficients: Floats) -> Floats:
    """Σⱼ cⱼ k(x, zⱼ) for each row x, which is `kernel(X, Z) @ coefficients` in blocks of rows."""
    blocks = row_blocks(len(X), len(Z), at_least=32)
    return np.concatenate([kernel(X[rows], Z) @ coefficients for rows in blocks])


def low_rank_factor(K: GramRows, penalty: Floats) -> tuple[Floats, bool]:
    """A few rows L with LᵀL ≈ K, and whether what they miss is negligible beside the penalty.

    This is Cholesky's method, which here always takes the row that is explained worst so far.
    """
    missed = K.diagonal()
    n, rounding = len(missed), 1e-14 * missed.max()
    L = np.empty((min(n // 8, MAX_KEPT // n) + 1, n))
    for rank in range(len(L)):
        i = int(missed.argmax())
        if missed[i] <= rounding or (missed / penalty).sum() < 1e-7:
            return L[:rank], True
        L[rank] = (K.kernel(K.X[i : i + 1], K.X)[0] - L[:rank, i] @ L[:rank]) / np.sqrt(missed[i])
        missed = np.maximum(missed - L[rank] ** 2, 0)
    return L, False


def solve_in_blocks(K: GramRows, y: Floats, penalty: Floats) -> Floats:
    """a = (K + λI)⁻¹ y. Solve with LᵀL in the place of K, and then correct that answer."""
    L, is_exact = low_rank_factor(K, penalty)
    inner = np.eye(len(L)) + gram(L.T, 1 / penalty)

    def solve_roughly(v: Floats) -> Floats:  # (LᵀL + λI)⁻¹ v, by Woodbury's identity
        return (v - np.linalg.solve(inner, L @ (v / penalty)) @ L) / penalty

    if is_exact:
        return solve_roughly(y)
    a, converged = conjugate_gradients(
        lambda v: kernel_times(K.kernel, K.X, K.X, v) + penalty * v, solve_roughly, y, 1e-14, 500
    )
    if not converged:
        warn("KernelRidge had not converged after 500 steps. Raise alpha.", ConvergenceWarning)
    return a
