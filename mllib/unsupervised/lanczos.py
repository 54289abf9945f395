"""The leading eigenvectors of a large covariance, without the cost of finding all the others."""

import numpy as np

from mllib.arrays import Floats


def leading_axes(covariance: Floats, k: int) -> tuple[Floats, Floats] | None:
    """The k largest λ of Σv = λv, and their v in rows; None if finding all would be as quick.

    Multiplying by Σ again and again brings out the leading directions of any start V. The block
    Lanczos method solves the small eigenproblem in the span of V, ΣV, Σ²V, …, and widens that span
    until ‖Σv − λv‖ is only rounding. V has k rows or more, so that no repeat of a λ is missed.
    """
    d, width = len(covariance), max(k, 8)
    steps = min(d // (3 * width), 45)
    if steps < 12:
        return None
    scale = covariance.diagonal().max() or 1.0
    basis, images = np.empty((2, steps * width, d))  # orthonormal rows Q, and QΣ
    block, check = np.random.default_rng(0).normal(size=(width, d)), 6
    for step in range(1, steps + 1):
        Q, new = basis[: (step - 1) * width], slice((step - 1) * width, step * width)
        for _ in range(2):  # the second time removes what rounding left of Q
            block = np.linalg.qr((block - block @ Q.T @ Q).T)[0].T
        basis[new] = block
        images[new] = block = block @ covariance / scale
        if step in (check, steps):
            Q, image, check = basis[: new.stop], images[: new.stop], check * 3 // 2
            if np.abs(Q @ Q.T - np.eye(len(Q))).max() > 1e-12:  # Σ had no new direction to give
                return None
            values, mixtures = np.linalg.eigh(image @ Q.T)
            values, mixtures = values[: -k - 1 : -1], mixtures.T[: -k - 1 : -1]
            errors = np.linalg.norm(mixtures @ image - values[:, None] * (mixtures @ Q), axis=1)
            if (errors <= 1e-12 * values + 2e-15 * values[0]).all():
                return np.maximum(values, 0) * scale, mixtures @ Q
            if errors.max() > values[0] * 1e-12 ** ((step / steps) ** 1.2):
                return None  # too slow to arrive in time
    return None
