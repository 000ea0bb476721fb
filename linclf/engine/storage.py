"""Reading one row. Dense and sparse data differ only in the overloaded functions here.

In compiled code, X is a C-ordered array or a CSR matrix's (data, indices, indptr).
A weight vector has one entry a feature and then the bias.
"""

from typing import Any

import numpy as np
from numba import types, uint64
from numba.extending import overload

from linclf.engine.compiling import helper, prefetch, variant

Matrix = Any  # a dense array or a CSR matrix
NARROW = 8  # shorter rows are summed in order, which gives the same bits on every machine
_INLINE = {"forceinline": True, "_nrt": False}


def unpack(X: Matrix) -> Any:
    """X in the form that compiled code takes."""
    return X if isinstance(X, np.ndarray) else (X.data, X.indices, X.indptr)


def is_dense(X: Any) -> Any:
    """A constant in compiled code."""


def span(X: Any, i: Any) -> Any:
    """The range of positions that hold row i."""


def cell(X: Any, i: Any, k: Any) -> Any:
    """The column and the value at position k of row i."""


def fetch(X: Any, i: Any) -> Any:
    """Start loading row i, which is about to be visited."""


@overload(is_dense, jit_options=_INLINE, strict=False)
def _is_dense(X: Any) -> Any:
    answer = isinstance(X, types.Array)
    return lambda X: answer


@overload(span, jit_options=_INLINE, strict=False)
def _span(X: Any, i: Any) -> Any:
    if isinstance(X, types.Array):
        return lambda X, i: (uint64(0), uint64(X.shape[1]))
    return lambda X, i: (uint64(X[2][i]), uint64(X[2][i + uint64(1)]))


@overload(cell, jit_options=_INLINE, strict=False)
def _cell(X: Any, i: Any, k: Any) -> Any:
    if isinstance(X, types.Array):
        return lambda X, i, k: (k, np.float64(X[i, k]))
    return lambda X, i, k: (uint64(np.uint32(X[1][k])), np.float64(X[0][k]))


@overload(fetch, jit_options=_INLINE, strict=False)
def _fetch(X: Any, i: Any) -> Any:
    def dense(X: Any, i: Any) -> None:
        width = X.shape[1]
        for k in range(0, min(width, 128), 8):
            prefetch(X, i * width + k)
        prefetch(X, i * width + width - 1)

    def sparse(X: Any, i: Any) -> None:
        start = X[2][i]
        for k in range(start, min(X[2][i + 1], start + 128), 8):
            prefetch(X[0], k)
            prefetch(X[1], k)

    return dense if isinstance(X, types.Array) else sparse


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


@helper
def dot(X: Any, i: Any, w: Any) -> tuple[float, float]:
    """The score w·x + b of row i, and the squared norm of its features."""
    if len(w) <= NARROW:
        score, norm = _sum_in_order(X, i, w)
    elif is_dense(X):
        score, norm = _sum_in_any_order(X, i, w)
    else:
        score, norm = _sum_in_pairs(X, i, w)
    return score + w[uint64(len(w) - 1)], norm


@helper
def add(w: Any, amount: float, X: Any, i: Any, one: float) -> None:
    """w += amount · (row i, one), where `one` is 1 with a bias and 0 without."""
    start, stop = span(X, i)
    while not is_dense(X) and start + uint64(1) < stop:  # two loads need not wait for a store
        (j, x), (j2, x2) = cell(X, i, start), cell(X, i, start + uint64(1))
        w[j], w[j2] = w[j] + amount * x, w[j2] + amount * x2
        start += uint64(2)
    for k in range(start, stop):
        j, x = cell(X, i, k)
        w[j] += amount * x
    w[uint64(len(w) - 1)] += amount * one
