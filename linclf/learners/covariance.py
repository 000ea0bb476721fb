"""The update of second-order learners: w += α·y·Σx, then Σ −= β·(Σx)(Σx)ᵀ."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from linclf.engine.compiling import helper, part
from linclf.engine.parts import Direct, Visit
from linclf.engine.rules import Rule, ask
from linclf.engine.storage import cell, span

# On data that no line separates, CW shrinks Σ geometrically until it underflows. So one step
# keeps at least MIN_KEPT of a row's variance, and never takes it below FLOOR · ‖x‖².
MIN_KEPT = 1e-12
FLOOR = 1e-20


@part(like=Direct)
class Covariance(NamedTuple):
    """A diagonal Σ is one row. A full one is a root R, so no rounding makes Σ = RᵀR indefinite."""

    spread: np.ndarray  # that row, or R
    scratch: np.ndarray  # a full Σ's Rx and Σx for the row being visited
    shrink: Rule  # gives β

    def measure(self, visit: Visit) -> tuple[float, float]:
        return _variance(self.spread, self.scratch[0], visit), visit.weight

    def apply(self, weights: Any, visit: Visit, step: float, v: float) -> bool:
        if step == 0:
            return False
        beta = ask(self.shrink, visit.margin, v, step)
        beta = max(0.0, min(beta, (1.0 - max(MIN_KEPT, FLOOR * visit.length / v)) / v))
        if len(self.spread) == 1:
            _diagonal_step(self.spread[0], weights, visit, step * visit.y, beta)
        else:
            root_beta = beta / (1.0 + math.sqrt(1.0 - beta * v))  # the same shrink, applied to R
            _full_step(self.spread, self.scratch, weights, visit, step * visit.y, root_beta)
        return True


@partial(helper, fastmath={"reassoc", "contract"})
def _variance(spread: Any, Rx: Any, visit: Visit) -> float:
    """v = xᵀΣx. A full Σ leaves Rx behind, for its step."""
    size = spread.shape[1]
    start, stop = span(visit.X, visit.i)
    if len(spread) == 1:
        total = spread[0, size - 1] * visit.one
        for k in range(start, stop):
            j, x = cell(visit.X, visit.i, k)
            total += spread[0, j] * x * x
        return total
    total = 0.0
    for a in range(size):
        entry = spread[a, size - 1] * visit.one
        for k in range(start, stop):
            j, x = cell(visit.X, visit.i, k)
            entry += spread[a, j] * x
        Rx[a] = entry
        total += entry * entry
    return total


@helper
def _diagonal_step(variances: Any, weights: Any, visit: Visit, amount: float, beta: float) -> None:
    start, stop = span(visit.X, visit.i)
    for k in range(start, stop):
        j, x = cell(visit.X, visit.i, k)
        direction = variances[j] * x
        weights.shift(j, amount * direction, visit.steps)
        variances[j] -= beta * direction * direction
    j = np.uint64(len(variances) - 1)
    direction = variances[j] * visit.one
    weights.shift(j, amount * direction, visit.steps)
    variances[j] -= beta * direction * direction


@helper
def _full_step(
    R: Any, scratch: Any, weights: Any, visit: Visit, amount: float, beta: float
) -> None:
    size, Rx, Sx = np.uint64(len(R)), scratch[0], scratch[1]
    for b in range(size):
        Sx[b] = 0.0
    for a in range(size):
        entry = Rx[a]
        for b in range(size):
            Sx[b] += entry * R[a, b]
    for a in range(size):
        weights.shift(a, amount * Sx[a], visit.steps)
        entry = beta * Rx[a]
        for b in range(size):
            R[a, b] -= entry * Sx[b]
