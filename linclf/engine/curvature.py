"""The curvature XᵀX of a sum of squares, with the rows' weights and the column of ones."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from linclf.engine.compiling import kernel
from linclf.engine.storage import NARROW, Data, cell, dot, span, unpack


@kernel
def _sweep(X: Any, n: int, weights: Any, one: float, v: Any, out: Any) -> None:
    """Add XᵀX·v to `out` or, if v is empty, the diagonal of XᵀX."""
    for row in range(n):
        i = np.uint32(row)
        amount = weights[i] if len(weights) else 1.0
        if len(v):
            amount *= dot(X, i, v)[0]
        start, stop = span(X, i)
        for k in range(start, stop):
            j, x = cell(X, i, k)
            out[j] += amount * x if len(v) else amount * x * x
        out[-1] += amount * one


def _swept(data: Data, bias: bool, v: np.ndarray) -> np.ndarray:
    out = np.zeros(data.X.shape[1] + 1)
    v[-1:] *= bias
    _sweep(unpack(data.X), len(data.codes), data.weights, float(bias), v, out)
    return out


def diagonal(data: Data, bias: bool) -> np.ndarray:
    return _swept(data, bias, np.empty(0))


def largest_eigenvalue(data: Data, bias: bool) -> float:
    """λmax of XᵀX, which is never formed."""
    trace, size = float(diagonal(data, bias).sum()), data.X.shape[1] + 1
    if not 0 < trace < np.inf or len(data.codes) == 1:
        return trace

    def times(v: np.ndarray) -> np.ndarray:
        return _swept(data, bias, v.ravel() / trace)

    if size <= NARROW:
        return trace * float(np.linalg.eigvalsh([times(v) for v in np.eye(size)])[-1])
    gram = LinearOperator((size, size), times, dtype=float)
    start = np.random.RandomState(0).normal(size=size)
    return trace * float(eigsh(gram, 1, v0=start, ncv=8, tol=1e-4, return_eigenvectors=False)[0])
