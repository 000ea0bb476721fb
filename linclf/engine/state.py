"""Everything that training has left behind, and the weights that are lent out for editing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from linclf.engine import scoring
from linclf.engine.loop import BUDGET, DIVERGED
from linclf.engine.parts import COUNTS

STATUS = ("budget", "converged", "diverged")


@dataclass(eq=False)
class Run:
    """One class against the rest."""

    weights: Any
    update: Any = None  # until the first rows arrive
    counts: np.ndarray = field(default_factory=lambda: np.zeros(1, COUNTS))
    status: int = BUDGET

    def count(self, name: str) -> int:
        return self.counts[name].item()


def in_units(w: np.ndarray, unit: float) -> tuple[Any, bool]:
    """w / unit, and whether that is in round numbers, as 0.3 / 0.1 is meant to be."""
    shares = w / unit
    rounded = np.round(shares * 1024) / 1024
    is_round = bool((abs(shares - rounded) <= 1e-15 * abs(shares)).all())
    return rounded if is_round and unit != 1 else shares, is_round


class State:
    """One run for two classes, or one a class. Their weights count in units of `unit`."""

    def __init__(self, runs: list[Run], unit: float) -> None:
        self.runs, self.unit, self.width = runs, unit, len(runs[0].weights.w) - 1
        self.bias = True  # whether it learns one
        self.heaviest: float | None = 0.0  # the largest weight of a row so far; None: not kept
        self.values: dict[str, float] = {}  # the rule's parameters, as last used
        self.lent: tuple[np.ndarray, np.ndarray] | None = None  # coef and intercept
        self.version = 0  # raised after every change of the weights
        self._served: tuple[float, Any] = -1, None  # with its version
        self._classifier: tuple[float, Any, Any] = -1, None, None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_served": (-1, None), "_classifier": (-1, None, None)}

    @classmethod
    def starting_at(cls, start: np.ndarray, unit: float, keep: Any) -> State:
        """In units of a learning rate, whole-number rows get whole margins, so a tie is a tie."""
        shares, is_round = (
            in_units(start, unit) if 1e-50 < unit < 1e50 and unit != 1 else (start, False)
        )
        runs = [Run(keep.start(w.copy())) for w in (shares if is_round else start)]
        return cls(runs, unit if is_round else 1.0)

    @property
    def status(self) -> str:
        """With several classes, the worst of their endings."""
        endings = {run.status for run in self.runs}
        return STATUS[DIVERGED if DIVERGED in endings else min(endings)]

    def serving(self) -> tuple[np.ndarray, np.ndarray, float]:
        """What predicts: rows that begin with each run's coefficients, intercepts, their unit."""
        if (lent := self.lent) and (self.unit == 1 or self.edited().any()):
            return *lent, 1.0
        return self._own()

    def classifier(self) -> Callable[[np.ndarray], int]:
        """From one row of contiguous doubles to its class, or to −1 if it cannot be scored."""
        version, lent, classify = self._classifier
        if version < self.version or lent is not self.lent:
            version, lent, (W, intercept, _) = self.version, self.lent, self.serving()
            classify = partial(scoring.class_of(), self.width, W, intercept)
            if not lent or self.unit == 1:  # or else an edit changes which arrays predict
                self._classifier = np.inf if self._served[0] == np.inf else version, lent, classify
        return classify

    def _own(self) -> tuple[np.ndarray, np.ndarray, float]:
        if (served := self._served)[0] < (version := self.version):
            rows = [run.weights.served(slice(None), run.count("steps")) for run in self.runs]
            W = rows[0][None] if len(rows) == 1 else np.array(rows)
            is_view = len(rows) == 1 and rows[0].base is not None  # which never goes out of date
            weights = W, np.ascontiguousarray(W[:, -1]), self.unit
            self._served = served = np.inf if is_view else version, weights
        return served[1]

    def lend(self) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients and intercepts. Until `take_back`, an edit to them is the model's."""
        if (lent := self.lent) is None:
            W, intercept, unit = self._own()
            self.lent = lent = W[:, :-1] * unit, intercept * unit
        return lent

    def edited(self) -> np.ndarray:
        """For each run, whether its lent weights have been changed."""
        (coef, intercept), (W, biases, unit) = self.lend(), self._own()
        return (coef != W[:, :-1] * unit).any(axis=1) | (intercept != biases * unit)

    def take_back(self) -> None:
        """Go on from any edited weights. The lent arrays are left as a read-only snapshot."""
        if (lent := self.lent) is None:
            return
        for k in np.flatnonzero(self.edited()):
            self.check_lent()
            self.runs[k].weights.w[:] = in_units(np.append(lent[0][k], lent[1][k]), self.unit)[0]
            self.runs[k].weights.restart()
        self.lent, self.version = None, self.version + 1
        for array in lent:
            array.setflags(write=False)

    def check_width(self, X: Any) -> None:
        """Compiled code trusts this, so it is asked of the very state that will be used."""
        if X.shape[1] != self.width:
            raise ValueError(f"X has {X.shape[1]} features, but the weights have {self.width}.")

    def check_classes(self, classes: Any) -> None:
        if len(self.runs) != (1 if len(classes) == 2 else len(classes)):
            raise ValueError(f"{len(classes)} classes do not fit {len(self.runs)} rows of weights.")

    def check_lent(self) -> None:
        if not all(np.isfinite(array).all() for array in self.lent or ()):
            raise ValueError("coef_ and intercept_ must be finite, and one has been edited.")
