"""ADALINE: gradient descent on the cost J = ½Σ(y − w·x − b)².

Widrow and Hoff (1960), "Adaptive switching circuits", IRE WESCON Convention Record 4.
"""

from typing import Any, ClassVar

import numpy as np

from linclf.engine import loop, measure
from linclf.engine.run import Data, Rule, Run
from linclf.learners import inputs
from linclf.learners.base import Learner, OnlineLearner
from linclf.learners.definition import learner
from linclf.learners.inputs import Parameter

AUTO_SHARE = 0.05  # stochastic "auto": η is this over the largest ‖x‖² so far
FLAT = 1e-10  # batch: converged when the gradient is this small beside its largest size at w = 0


def adaline_step(margin: float, norm: float, weight: float, eta: float) -> float:
    return weight * eta * (1 - margin)


@learner
class _Adaline(Learner):
    eta: float | str = "auto"

    rule = adaline_step
    parameters: ClassVar = {"eta": Parameter("η", "Learning rate: too large diverges", auto=True)}
    formula = "{η}·(1 − {m})"
    loss = "(1 − {m})² / 2"
    cost = "squared_error"

    def symbols(self, margin: np.ndarray, norm: np.ndarray, step: np.ndarray) -> dict[str, Any]:
        """η is the one in force at each step, which "auto" may change."""
        gap = 1 - margin
        eta = np.divide(step, gap, out=np.full(len(gap), self.eta_), where=step != 0)
        return {"η": eta, "ℓ": gap**2 / 2}

    @property
    def eta_(self) -> float:
        """The learning rate in force."""
        book = self._fitted()[0].book
        return float(book[loop.FIRST] / (book[loop.RELATIVE] * book[loop.LARGEST] or 1))


class AdalineGD(_Adaline):
    """Batch ADALINE: sum every row's step from the same weights, and apply them once an epoch.

    It converges if η < 2/λmax(XᵀX), and "auto" is half of that limit.

    >>> AdalineGD().fit([[0], [1]], [-1, 1]).coef_.round(6)
    array([[2.]])
    """

    name = "Batch ADALINE"
    keep = loop.BATCH

    def _rule(self, data: Data) -> Rule:
        inputs.check_values(data.X)
        eta = self.eta
        if isinstance(eta, str):
            eta = 1 / (measure.largest_eigenvalue(data, self.fit_intercept) or 1)
        total = len(data.codes) if data.weights is None else data.weights.sum()
        flat = FLAT * eta * np.sqrt(measure.gram_diagonal(data, self.fit_intercept) * total)
        return Rule(adaline_step, (eta,), keep=loop.BATCH, flat=flat)

    def _why_diverged(self, run: Run, data: Data, start: np.ndarray) -> str | None:
        if self.eta != "auto" and run.status != loop.CONVERGED and data.epoch:
            curvature = measure.largest_eigenvalue(data, self.fit_intercept)
            if self.eta_ * curvature > 2:
                return f"η = {self.eta:g} is above this data's limit of {2 / curvature:.4g}."
        return super()._why_diverged(run, data, start)


@learner
class AdalineSGD(_Adaline, OnlineLearner):
    """Stochastic ADALINE, also called LMS: take each row's step at once.

    No step overshoots while η < 2/‖x‖². "auto" is 0.05 over the largest ‖x‖² seen so far.

    >>> AdalineSGD(eta=0.1).partial_fit([[2]], [1], classes=[-1, 1]).coef_
    array([[0.2]])
    """

    name = "Stochastic ADALINE"

    def _rule(self, data: Data) -> Rule:
        if self.eta == "auto":
            return Rule(adaline_step, (AUTO_SHARE,), relative=True)
        return super()._rule(data)

    def _why_diverged(self, run: Run, data: Data, start: np.ndarray) -> str | None:
        """Diverged if steps overshoot and the cost has ended far above where it began."""
        largest = run.book[loop.LARGEST]

        def cost(w: np.ndarray) -> float:
            return measure.mean_squared_error(data, run.book[loop.POSITIVE], w)

        if (
            data.epoch
            and self.eta_ * largest > 2
            and (run.status == loop.DIVERGED or cost(run.w) > 100 * max(cost(start), 1))
        ):
            return f"η = {self.eta:g} is above this data's safe limit of {2 / largest:.4g}."
        return super()._why_diverged(run, data, start)
