"""The update of second-order learners: w += α·y·Σx, Σ −= β·(Σx)(Σx)ᵀ, and Σ += forgetting·I."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from linclf.engine.compiling import helper, part
from linclf.engine.parts import Direct, Visit
from linclf.engine.rules import Rule, ask
from linclf.engine.storage import cell, dot, span

# On data that no line separates, CW shrinks Σ geometrically until it underflows. So one step
# keeps at least MIN_KEPT of a row's variance, and never takes it below FLOOR · ‖x‖².
MIN_KEPT = 1e-12
FLOOR = 1e-20
_NEXT_TO_NOTHING = 1e-300  # forgotten, which marks a full Σ as being no root


@part(like=Direct)
class Covariance(NamedTuple):
    """Σ in one of three forms.

    A diagonal Σ is one row, less what has been forgotten, so that forgetting costs nothing.
    A full one is a root R, so that no rounding makes Σ = RᵀR indefinite; or, once forgetting
    has begun to see to that, Σ itself.
    """

    spread: np.ndarray
    forgotten: np.ndarray  # the sum of all that was added to the diagonal
    scratch: Any = None  # a full Σ's Rx and Σx for the row being visited
    shrink: Any = None  # the `Rule` that gives β
    forgetting: float = 0.0

    @classmethod
    def identity(cls, size: int, diagonal: bool) -> Covariance:
        return cls(np.ones((1, size)) if diagonal else np.eye(size), np.zeros(1))

    def matrix(self) -> np.ndarray:
        """Σ itself, or its diagonal if that is all there is."""
        if len(self.spread) == 1:
            return self.spread[0] + self.forgotten
        return self.spread.copy() if self.forgotten[0] else self.spread.T @ self.spread

    def with_settings(self, shrink: Rule, forgetting: float) -> Covariance:
        spread, forgotten = self.spread, self.forgotten
        if forgetting and not forgotten[0] and len(spread) > 1:
            spread, forgotten = self.matrix(), np.array([_NEXT_TO_NOTHING])
        return Covariance(spread, forgotten, np.empty((2, len(spread))), shrink, forgetting)

    def widened(self, more: int, diagonal: bool) -> Covariance:
        """With features that were 0 so far, before the bias."""
        places, spread = [-1] * more, self.spread
        if diagonal:
            row = spread[0] if len(spread) == 1 else self.matrix().diagonal() - self.forgotten
            return self._replace(spread=np.insert(row, places, 1.0)[None])
        new = np.arange(more) + len(spread) - 1
        spread = np.insert(np.insert(spread, places, 0.0, axis=0), places, 0.0, axis=1)
        spread[new, new] = 1 + self.forgotten
        return self._replace(spread=spread)

    def measure(self, visit: Visit) -> tuple[float, float]:
        return _variance(self, visit), visit.weight

    def apply(self, weights: Any, visit: Visit, step: float, v: float) -> bool:
        if step != 0:
            beta = ask(self.shrink, visit.margin, v, step)
            beta = max(0.0, min(beta, (1.0 - max(MIN_KEPT, FLOOR * visit.length / v)) / v))
            if len(self.spread) == 1:
                _diagonal_step(self, weights, visit, step * visit.y, beta)
            else:
                _full_step(self, weights, visit, step * visit.y, beta, v)
        if self.forgetting:
            self.forgotten[0] += self.forgetting
            for j in range(len(self.spread) if len(self.spread) > 1 else 0):
                self.spread[j, j] += self.forgetting
        return step != 0


@partial(helper, fastmath={"reassoc", "contract"})
def _variance(cov: Covariance, visit: Visit) -> float:
    """v = xᵀΣx. A full form leaves its product with x behind, for the step."""
    spread, size, product, forgotten = (
        cov.spread,
        cov.spread.shape[1],
        cov.scratch[0],
        cov.forgotten[0],
    )
    start, stop = span(visit.X, visit.i)
    if len(spread) == 1:
        total = spread[0, size - 1] * visit.one
        for k in range(start, stop):
            j, x = cell(visit.X, visit.i, k)
            total += spread[0, j] * x * x
        return total + forgotten * visit.length
    total = 0.0
    for a in range(size):
        entry = spread[a, size - 1] * visit.one
        for k in range(start, stop):
            j, x = cell(visit.X, visit.i, k)
            entry += spread[a, j] * x
        product[a] = entry
        total += entry * entry
    return (
        dot(visit.X, visit.i, product)[0] - (1 - visit.one) * product[size - 1]
        if forgotten
        else total
    )


@helper
def _diagonal_step(cov: Covariance, weights: Any, visit: Visit, amount: float, beta: float) -> None:
    (start, stop), variances, forgotten = span(visit.X, visit.i), cov.spread[0], cov.forgotten[0]
    for k in range(start, stop):
        j, x = cell(visit.X, visit.i, k)
        direction = (variances[j] + forgotten) * x
        weights.shift(j, amount * direction, visit.steps)
        variances[j] -= beta * direction * direction
    j = np.uint64(len(variances) - 1)
    direction = (variances[j] + forgotten) * visit.one
    weights.shift(j, amount * direction, visit.steps)
    variances[j] -= beta * direction * direction


@helper
def _full_step(
    cov: Covariance, weights: Any, visit: Visit, amount: float, beta: float, v: float
) -> None:
    spread, size, product = cov.spread, np.uint64(len(cov.spread)), cov.scratch[0]
    Sx = cov.scratch[0 if cov.forgotten[0] else 1]
    if not cov.forgotten[0]:  # the product is Rx, and the same shrink is applied to R
        beta /= 1.0 + math.sqrt(1.0 - beta * v)
        for b in range(size):
            Sx[b] = 0.0
        for a in range(size):
            entry = product[a]
            for b in range(size):
                Sx[b] += entry * spread[a, b]
    for a in range(size):
        weights.shift(a, amount * Sx[a], visit.steps)
        entry = beta * product[a]
        for b in range(size):
            spread[a, b] -= entry * Sx[b]
