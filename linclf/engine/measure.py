"""Passes over the data that learn nothing: scores, losses and curvature."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from linclf.engine.compiling import kernel
from linclf.engine.run import Data
from linclf.engine.storage import NARROW, Matrix, add, cell, dot, span, unpack

_TILE = 512


@kernel
def scores(X: Any, w: Any, out: Any) -> bool:
    """Write each row's w·x + b to `out`, and say whether they are all finite."""
    poison = 0.0
    for i in range(len(out)):
        out[i] = score = dot(X, np.uint32(i), w)[0]
        poison += score - score
    return poison == 0


@kernel
def side_of(x: Any, w: Any) -> int:
    """1 if one row's score is above 0 and 0 if not, or −1 if the row cannot be scored."""
    if len(x) != len(w) - 1:
        return -1
    score = dot(x[None, :], np.uint32(0), w)[0]
    return int(score > 0) if score - score == 0 else -1


def _add_losses(margins: Any, count: int, totals: Any, k: int) -> None:
    right, hinge, squared = 0, 0.0, 0.0
    for i in range(count):
        gap = 1.0 - margins[i]
        right += margins[i] > 0
        hinge += gap if gap > 0 else 0.0
        squared += gap * gap
    totals[k, 0] += right
    totals[k, 1] += hinge
    totals[k, 2] += squared / 2


_tally = kernel(_add_losses, fastmath={"reassoc"})


@kernel
def _tally_narrow(signed: Any, W: Any, totals: Any, margins: Any) -> None:
    """`signed` is y·(x, 1) with one column a row. Sums run in the loop's order, to the bit."""
    size, n = signed.shape
    for start in range(0, n, _TILE):
        first, count = np.uint64(start), np.uint64(min(_TILE, n - start))
        for k in range(len(W)):
            a, b = W[k, 0], W[k, 1]
            for i in range(count):
                margins[i] = a * signed[0, first + i] + b * signed[1, first + i]
            for j in range(2, size):
                a = W[k, j]
                for i in range(count):
                    margins[i] += a * signed[j, first + i]
            _tally(margins, count, totals, k)


def losses(X: Matrix, signs: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Accuracy, summed hinge loss and J = ½Σ(1 − m)², for each row of weights in W."""
    n, width = X.shape
    totals = np.zeros((len(W), 3))
    if isinstance(X, np.ndarray) and width < NARROW:
        signed = np.ascontiguousarray(np.vstack([X.T * signs, signs]))
        _tally_narrow(signed, np.ascontiguousarray(W), totals, np.empty(_TILE))
    else:
        size = max(1, (1 << 20) // n)
        for first in range(0, len(W), size):
            part = W[first : first + size]
            margins = np.ascontiguousarray(part[:, :-1] @ X.T)
            margins += part[:, -1:]
            margins *= signs
            for k, row in enumerate(margins, first):
                _tally(row, n, totals, k)
    totals[:, 0] /= n
    return totals


def mean_squared_error(data: Data, positive: int, w: np.ndarray) -> float:
    errors = np.empty(len(data.codes))
    scores(unpack(data.X), w, errors)
    errors -= np.where(data.codes == positive, 1, -1)
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.average(errors**2, weights=data.weights))


@kernel
def _gram_diagonal(X: Any, n: int, weights: Any, one: float, out: Any) -> None:
    for row in range(n):
        i = np.uint32(row)
        weight = 1.0 if weights is None else weights[i]
        start, stop = span(X, i)
        for k in range(start, stop):
            j, x = cell(X, i, k)
            out[j] += weight * x * x
        out[-1] += weight * one


@kernel
def _gram_times(X: Any, n: int, weights: Any, one: float, v: Any, out: Any) -> None:
    v[-1] *= one
    for row in range(n):
        i = np.uint32(row)
        add(out, dot(X, i, v)[0] * (1.0 if weights is None else weights[i]), X, i, one)


def gram_diagonal(data: Data, bias: bool) -> np.ndarray:
    """The diagonal of XᵀX, with the rows' weights and the column of ones."""
    out = np.zeros(data.X.shape[1] + 1)
    _gram_diagonal(unpack(data.X), len(data.codes), data.weights, float(bias), out)
    return out


def largest_eigenvalue(data: Data, bias: bool) -> float:
    """λmax of that XᵀX, which is never formed."""
    diagonal = gram_diagonal(data, bias)
    trace, size = float(diagonal.sum()), len(diagonal)
    if not 0 < trace < np.inf or len(data.codes) == 1:
        return trace

    def times(v: np.ndarray) -> np.ndarray:
        out = np.zeros(size)
        _gram_times(
            unpack(data.X), len(data.codes), data.weights, float(bias), v.ravel() / trace, out
        )
        return out

    if size <= NARROW:
        return trace * float(np.linalg.eigvalsh([times(v) for v in np.eye(size)])[-1])
    gram = LinearOperator((size, size), times, dtype=float)
    start = np.random.RandomState(0).normal(size=size)
    return trace * float(eigsh(gram, 1, v0=start, ncv=8, tol=1e-4, return_eigenvectors=False)[0])
