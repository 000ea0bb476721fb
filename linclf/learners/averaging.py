"""Predicting with the mean of the weights after every step."""

from typing import Any, NamedTuple

import numpy as np

from linclf.engine.compiling import part
from linclf.engine.parts import Last, Visit
from linclf.engine.storage import dot


@part(like=Last)
class Averaged(NamedTuple):
    """The mean is w less the share of each change that came too late, so a passive step is free."""

    w: np.ndarray
    late: np.ndarray  # the sum of each change times the steps that were made before it
    in_reserve: bool = False  # whether w predicts for now, and the mean only if a fit settles on it

    @classmethod
    def start(cls, w: np.ndarray) -> Averaged:
        return cls(w, np.zeros(len(w)))

    def shift(self, j: Any, change: float, steps: int) -> None:
        self.w[j] += change
        self.late[j] += change * steps

    def served(self, j: Any, steps: int) -> Any:
        return self.w[j] - self.late[j] / max(steps, 1)

    def score(self, visit: Visit) -> float:
        if self.in_reserve:
            return visit.y * visit.margin
        return visit.y * visit.margin - dot(visit.X, visit.i, self.late)[0] / max(visit.steps, 1)

    def restart(self) -> None:
        self.late[:] = 0

    def vectors(self) -> tuple[str, ...]:
        return "w", "late"
