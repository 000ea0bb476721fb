"""The covariance Σ of second-order learners.

A diagonal Σ is one row of variances. A full Σ is kept as a square root R with Σ = RᵀR, so that
rounding can never make it indefinite; two more rows after R are working space.
"""

import math
from typing import Any

import numpy as np

from linclf.engine.compiling import helper
from linclf.engine.storage import cell, span

# On data that no line separates, CW shrinks Σ geometrically until it underflows. So one step
# keeps at least MIN_KEPT of a row's variance, and never takes it below FLOOR · ‖x‖².
MIN_KEPT = 1e-12
FLOOR = 1e-20


def identity(size: int, diagonal: bool) -> np.ndarray:
    return np.ones((1, size)) if diagonal else np.eye(size + 2, size)


def as_matrix(cov: Any) -> np.ndarray:
    """Σ itself, or its diagonal if that is all there is."""
    return cov[0].copy() if len(cov) == 1 else cov[:-2].T @ cov[:-2]


def _variance(cov: Any, X: Any, i: Any, one: float) -> float:
    """xᵀΣx for row i. A full Σ leaves Rx in its working space, for `update`."""
    size = cov.shape[1]
    start, stop = span(X, i)
    if len(cov) == 1:
        total = cov[0, size - 1] * one
        for k in range(start, stop):
            j, x = cell(X, i, k)
            total += cov[0, j] * x * x
        return total
    total = 0.0
    for a in range(size):
        entry = cov[a, size - 1] * one
        for k in range(start, stop):
            j, x = cell(X, i, k)
            entry += cov[a, j] * x
        cov[size, a] = entry
        total += entry * entry
    return total


variance = helper(_variance, fastmath={"reassoc", "contract"})


@helper
def limit_shrink(beta: float, v: float, norm: float) -> float:
    """β, held to what keeps Σ positive."""
    return max(0.0, min(beta, (1.0 - max(MIN_KEPT, FLOOR * norm / v)) / v))


@helper
def update(
    w: Any, cov: Any, amount: float, beta: float, v: float, X: Any, i: Any, one: float
) -> None:
    """w += amount · Σx, then Σ −= β(Σx)(Σx)ᵀ. `variance` has just given v for this row."""
    size = cov.shape[1]
    if len(cov) == 1:
        start, stop = span(X, i)
        for k in range(start, stop):
            j, x = cell(X, i, k)
            direction = cov[0, j] * x
            w[j] += amount * direction
            cov[0, j] -= beta * direction * direction
        direction = cov[0, size - 1] * one
        w[size - 1] += amount * direction
        cov[0, size - 1] -= beta * direction * direction
        return
    Rx, Sx = cov[size], cov[size + 1]
    for b in range(size):
        Sx[b] = 0.0
    for a in range(size):
        entry = Rx[a]
        for b in range(size):
            Sx[b] += entry * cov[a, b]
    root_beta = beta / (1.0 + math.sqrt(1.0 - beta * v))  # the same shrink, applied to R
    for a in range(size):
        w[a] += amount * Sx[a]
        entry = root_beta * Rx[a]
        for b in range(size):
            cov[a, b] -= entry * Sx[b]
