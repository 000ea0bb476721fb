"""Learners that keep a covariance Σ: w += α·y·Σx, then Σ −= β·(Σx)(Σx)ᵀ.

Each has a rule for α and one for β. `v` is the row's variance xᵀΣx.
"""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from scipy.special import ndtri

from linclf.engine import rules
from linclf.engine.compiling import helper
from linclf.engine.storage import Data
from linclf.learners import inputs
from linclf.learners.base import OnlineLearner
from linclf.learners.covariance import Covariance
from linclf.learners.definition import learner
from linclf.learners.inputs import Parameter
from linclf.learners.passive_aggressive import AGGRESSIVENESS

FULL_WIDTH = 256  # "auto" keeps only the diagonal of Σ above this many features
FULL_LIMIT = 10_000  # a full Σ for more features than this would take over 800 MB
PHI = {"φ": "Φ⁻¹({confidence})"}
CONFIDENCE = Parameter(
    "confidence", "The chance of being right that each row asks for", 0.5, 1.0,
    passed_as="phi", convert=ndtri,
)  # fmt: skip


@learner
class SecondOrder(OnlineLearner):
    _: KW_ONLY
    covariance: str = "auto"
    forgetting: float = 0.0

    update = Covariance
    enough_epochs = 8
    shrink: ClassVar[Callable[..., float]]  # (margin, v, α, *parameters) -> β

    @property
    def title(self) -> str:
        return super().title + f", forgetting {self.forgetting:g}" * bool(self.forgetting)

    @property
    def rests(self) -> bool:  # type: ignore[override]
        return not self.forgetting

    def check_parameters(self) -> None:
        super().check_parameters()
        inputs.check_choice("covariance", self.covariance, ("auto", "full", "diagonal"))
        share = self.forgetting
        if share is True or not (isinstance(share, Real) and 0 <= float(share) < 1e6):
            raise ValueError(f"forgetting must be a number from 0 to below 1e6, not {share!r}.")

    def make_update(self, data: Data, values: dict[str, float], old: Any) -> Covariance:
        old = old or Covariance.identity(data.X.shape[1] + 1, self._is_diagonal(data.X.shape[1]))
        if (diagonal := self._is_diagonal(data.X.shape[1])) != (len(old.spread) == 1):
            raise inputs.changed_in_mid_stream("covariance", "full" if diagonal else "diagonal")
        return old.with_settings(rules.bind(type(self).shrink, values), float(self.forgetting))

    def _is_diagonal(self, width: int) -> bool:
        diagonal = width > FULL_WIDTH if self.covariance == "auto" else self.covariance != "full"
        if not diagonal and width > FULL_LIMIT:
            raise ValueError(
                f"A full covariance takes at most {FULL_LIMIT:,} features, and X has {width:,}. "
                'Use covariance="diagonal".'
            )
        return diagonal

    def widened(self, update: Covariance, more: int) -> Covariance:
        return update.widened(more, self._is_diagonal(update.spread.shape[1] - 1 + more))

    def work(self, cells: float, epoch: int) -> float:
        update = self._state.runs[0].update
        return 3 * (cells if len(update.spread) == 1 else update.spread.size + update.scratch.size)

    @property
    def covariance_(self) -> np.ndarray:
        """Σ, or its diagonal, for each row of `coef_`. The bias comes last, if there is one."""
        state = self._known()
        stack = np.array([run.update.matrix() for run in state.runs])
        stack.setflags(write=False)  # an edit to this copy would be lost
        return stack if state.bias else stack[:, *[slice(-1)] * (stack.ndim - 1)]


def arow_step(margin: float, v: float, weight: float, r: float) -> float:
    return max(0.0, 1 - margin) / (v + r / weight)


def arow_shrink(margin: float, v: float, alpha: float) -> float:
    return alpha / (1 - margin)  # 1 / (v + r), with the row's weight in it


@learner
class AROW(SecondOrder):
    """Adaptive regularisation of weights: soft steps, largest along uncertain directions.

    Crammer, Kulesza and Dredze (2009), "Adaptive regularization of weight vectors", NIPS 22.

    >>> AROW(r=1, fit_intercept=False).partial_fit([[1]], [1], classes=[-1, 1]).covariance_
    array([[[0.5]]])
    """

    r: float = 1.0

    name = "AROW"
    rule = arow_step
    shrink = arow_shrink
    parameters: ClassVar = {"r": Parameter("r", "Regularisation: a larger r takes smaller steps")}
    formula = "{ℓ} / ({v} + {r})"
    shrink_formula = "1 / ({v} + {r})"


@helper
def _cw_alpha(m: float, v: float, phi: float) -> float:
    if m >= phi * math.sqrt(v):
        return 0.0
    psi, zeta = 1 + phi**2 / 2, 1 + phi**2
    return max(0.0, (-m * psi + math.sqrt(m**2 * phi**4 / 4 + v * phi**2 * zeta)) / (v * zeta))


def cw_step(margin: float, v: float, weight: float, phi: float) -> float:
    return min(weight, 1.0) * _cw_alpha(margin, v, phi)


def cw_shrink(margin: float, v: float, alpha: float, phi: float) -> float:
    pull = alpha * v * phi
    root_u = 2 * v / (pull + math.sqrt(pull**2 + 4 * v))  # ½(√(pull² + 4v) − pull), but stable
    return alpha * phi / (root_u + pull)


@learner
class CW(SecondOrder):
    """Confidence-weighted learning: the least change that gets the row right with a set chance.

    Crammer, Dredze and Pereira (2008), "Exact convex confidence-weighted learning", NIPS 21.

    >>> CW(0.9, fit_intercept=False).partial_fit([[1]], [1], classes=[-1, 1]).coef_.round(4)
    array([[0.7884]])
    """

    confidence: float = 0.9

    name = "CW"
    rule = cw_step
    shrink = cw_shrink
    saturates = True
    parameters: ClassVar = {"confidence": CONFIDENCE}
    margin_lines = False  # the margin that it asks for, φ√v, differs from row to row
    terms: ClassVar = PHI | {"ψ": "1 + {φ}² / 2", "ζ": "1 + {φ}²"}
    loss = "max(0, {φ}·√{v} − {m})"
    shrink_formula = "2·{α}·{φ} / ({α}·{v}·{φ} + √(({α}·{v}·{φ})² + 4·{v}))"
    formula = "max(0, (√({m}²·{φ}⁴ / 4 + {v}·{φ}²·{ζ}) − {m}·{ψ}) / ({v}·{ζ}))"


def scw1_step(margin: float, v: float, weight: float, phi: float, C: float) -> float:
    return min(weight * C, _cw_alpha(margin, v, phi))


@learner
class SCW1(SecondOrder):
    """Soft confidence-weighted learning: CW with its step capped at C.

    Wang, Zhao and Hoi (2012), "Exact soft confidence-weighted learning", ICML 29.

    >>> SCW1(0.5, 0.9, fit_intercept=False).partial_fit([[1]], [1], classes=[-1, 1]).coef_
    array([[0.5]])
    """

    C: float = 1.0
    confidence: float = 0.9

    name = "SCW-I"
    rule = scw1_step
    shrink = cw_shrink
    saturates = True
    parameters: ClassVar = {"C": AGGRESSIVENESS, "confidence": CONFIDENCE}
    margin_lines, cap = False, "C"
    terms, loss, shrink_formula = CW.terms, CW.loss, CW.shrink_formula
    formula = f"min({{C}}, {CW.formula})"


def scw2_step(margin: float, v: float, weight: float, phi: float, C: float) -> float:
    if margin >= phi * math.sqrt(v):
        return 0.0
    n = v + 1 / (2 * weight * C)
    gamma = phi * math.sqrt(phi**2 * margin**2 * v**2 + 4 * n * v * (n + v * phi**2))
    return max(0.0, (gamma - 2 * margin * n - phi**2 * margin * v) / (2 * (n**2 + n * v * phi**2)))


@learner
class SCW2(SecondOrder):
    """Soft confidence-weighted learning: CW with its step damped by 1/(2C).

    Wang, Zhao and Hoi (2012), "Exact soft confidence-weighted learning", ICML 29.

    >>> model = SCW2(0.5, 0.9, fit_intercept=False).partial_fit([[1]], [1], classes=[-1, 1])
    >>> model.coef_.round(4)
    array([[0.4748]])
    """

    C: float = 1.0
    confidence: float = 0.9

    name = "SCW-II"
    rule = scw2_step
    shrink = cw_shrink
    saturates = True
    parameters: ClassVar = {"C": AGGRESSIVENESS, "confidence": CONFIDENCE}
    margin_lines, loss, shrink_formula = False, CW.loss, CW.shrink_formula
    terms: ClassVar = PHI | {
        "n": "{v} + 1 / (2·{C})",
        "γ": "{φ}·√(({φ}·{m}·{v})² + 4·{n}·{v}·({n} + {v}·{φ}²))",
    }
    formula = "max(0, ({γ} − {m}·(2·{n} + {φ}²·{v})) / (2·{n}·({n} + {v}·{φ}²)))"
