"""Reading one row. Dense and sparse data differ only in the functions here.

In compiled code, X is a C-ordered array or a CSR matrix's (data, indices, indptr).
A weight vector has one entry a feature and then the bias.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import types, uint64
from numba.extending import overload

from linclf.engine.compiling import INLINED, helper, prefetch, variant

Matrix = Any  # a dense array or a CSR matrix
NARROW = 8  # shorter rows are summed in order, which gives the same bits on every machine


class Data(NamedTuple):
    """Rows that have been checked, with their labels."""

    X: Matrix
    codes: np.ndarray  # each row's class, as an index into the classes
    weights: np.ndarray  # each row's weight, or empty if all are 1

    @property
    def active(self) -> np.ndarray | None:
        """The rows that count, or None if all do."""
        return None if self.epoch == len(self.codes) else np.flatnonzero(self.weights).astype("u4")

    @property
    def epoch(self) -> int:
        return int(np.count_nonzero(self.weights)) if len(self.weights) else len(self.codes)


def unpack(X: Matrix) -> Any:
    """X as compiled code takes it. It is always read-only, or there would be two compilations."""
    if not isinstance(X, np.ndarray):
        return unpack(X.data), unpack(X.indices), unpack(X.indptr)
    view = X.view()
    view.setflags(write=False)
    return view


def _either(dense: Callable[..., Any], sparse: Callable[..., Any]) -> Any:
    """A function for compiled code, which is the one of these two that suits its X."""

    def function(*arguments: Any) -> Any:
        return dense if isinstance(arguments[0], types.Array) else sparse

    overload(function, **INLINED)(function)
    return function


def _fetch_dense(X: Any, i: Any) -> None:
    width = X.shape[1]
    for k in range(0, min(width, 128), 8):
        prefetch(X, i * width + k)
    prefetch(X, i * width + width - 1)


def _fetch_sparse(X: Any, i: Any) -> None:
    start = X[2][i]
    for k in range(start, min(X[2][i + 1], start + 128), 8):
        prefetch(X[0], k)
        prefetch(X[1], k)


fetch = _either(_fetch_dense, _fetch_sparse)  # start loading row i, which is about to be visited
span = _either(  # the range of positions that hold row i
    lambda X, i: (uint64(0), uint64(X.shape[1])),
    lambda X, i: (uint64(X[2][i]), uint64(X[2][i + uint64(1)])),
)
cell = _either(  # the column and the value at position k of row i
    lambda X, i, k: (k, np.float64(X[i, k])),
    lambda X, i, k: (uint64(np.uint32(X[1][k])), np.float64(X[0][k])),
)


@helper
def _sum_in_order(X: Any, i: Any, w: Any) -> tuple[float, float]:
    score = norm = 0.0
    start, stop = span(X, i)
    for k in range(start, stop):
        j, x = cell(X, i, k)
        score += w[j] * x
        norm += x * x
    return score, norm


# The same code again, with leave to add in any order and so to use vector instructions.
_sum_in_any_order = helper(
    variant(_sum_in_order, "_sum_in_any_order"), fastmath={"reassoc", "contract"}
)


@helper
def _sum_in_pairs(X: Any, i: Any, w: Any) -> tuple[float, float]:
    """Scattered columns do not vectorise, but two running sums need not wait for each other."""
    score = norm = score2 = norm2 = 0.0
    k, stop = span(X, i)
    while k + uint64(1) < stop:
        (j, x), (j2, x2) = cell(X, i, k), cell(X, i, k + uint64(1))
        score, score2 = score + w[j] * x, score2 + w[j2] * x2
        norm, norm2 = norm + x * x, norm2 + x2 * x2
        k += uint64(2)
    if k < stop:
        j, x = cell(X, i, k)
        score, norm = score + w[j] * x, norm + x * x
    return score + score2, norm + norm2


_sum_wide = _either(
    lambda X, i, w: _sum_in_any_order(X, i, w), lambda X, i, w: _sum_in_pairs(X, i, w)
)


@helper
def products(X: Any, i: Any, w: Any, width: int) -> tuple[float, float]:
    """w·x and ‖x‖² for row i, with no bias in either."""
    return _sum_in_order(X, i, w) if width < NARROW else _sum_wide(X, i, w)


@helper
def dot(X: Any, i: Any, w: Any) -> tuple[float, float]:
    """The score w·x + b of row i, and the squared norm of its features."""
    score, norm = products(X, i, w, len(w) - 1)
    return score + w[uint64(len(w) - 1)], norm
