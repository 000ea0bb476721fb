"""The accuracy and losses of many sets of weights, on the same rows."""

from typing import Any

import numpy as np

from linclf.engine.compiling import kernel
from linclf.engine.storage import NARROW, Matrix

_TILE = 512


def _add_losses(margins: Any, count: int, unit: float, totals: Any, k: int) -> None:
    right, hinge, squared = 0, 0.0, 0.0
    for i in range(count):
        gap = 1.0 - unit * margins[i]
        right += margins[i] > 0
        hinge += gap if gap > 0 else 0.0
        squared += gap * gap
    totals[k, 0] += right
    totals[k, 1] += hinge
    totals[k, 2] += squared / 2


_tally = kernel(_add_losses, fastmath={"reassoc"})


@kernel
def _tally_narrow(signed: Any, W: Any, unit: float, totals: Any, margins: Any) -> None:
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
            _tally(margins, count, unit, totals, k)


def losses(X: Matrix, signs: np.ndarray, W: np.ndarray, unit: float) -> np.ndarray:
    """Accuracy, summed hinge loss and J = ½Σ(1 − m)², for each row of `unit` · W."""
    n, width = X.shape
    totals = np.zeros((len(W), 3))
    if isinstance(X, np.ndarray) and width < NARROW:
        signed = np.ascontiguousarray(np.vstack([X.T * signs, signs]))
        _tally_narrow(signed, np.ascontiguousarray(W), unit, totals, np.empty(_TILE))
    else:
        size = max(1, (1 << 20) // n)
        for first in range(0, len(W), size):
            part = W[first : first + size]
            margins = np.ascontiguousarray(part[:, :-1] @ X.T)
            margins += part[:, -1:]
            margins *= signs
            for k, row in enumerate(margins, first):
                _tally(row, n, unit, totals, k)
    totals[:, 0] /= n
    return totals
