"""Passive-Aggressive learners: rest at a margin of 1 or more, and otherwise step towards it.

Crammer, Dekel, Keshet, Shalev-Shwartz and Singer (2006), "Online passive-aggressive algorithms",
JMLR 7. `norm` is ‖x‖² with the bias's constant 1 in it.
"""

from typing import ClassVar

from linclf.learners.base import OnlineLearner
from linclf.learners.definition import Theorem, learner
from linclf.learners.inputs import Parameter

AGGRESSIVENESS = Parameter("C", "Aggressiveness: a smaller C lets one row move the line less")


def pa_step(margin: float, norm: float, weight: float) -> float:
    if margin >= 1:
        return 0.0
    return min(weight, 1.0) * (1 - margin) / norm


@learner
class PA(OnlineLearner):
    """Take the smallest step that gives the row a margin of 1, however large that is.

    >>> PA(fit_intercept=False).partial_fit([[3, 4]], [1], classes=[-1, 1]).coef_
    array([[0.12, 0.16]])
    """

    name = "PA"
    rule = pa_step
    saturates = True
    bound = Theorem("Crammer et al., Theorem 2", "Σℓ²", "‖u‖²R²")
    formula = "{ℓ} / {‖x‖²}"


def pa1_step(margin: float, norm: float, weight: float, C: float) -> float:
    if margin >= 1:
        return 0.0
    return min(weight * C, (1 - margin) / norm)


@learner
class PA1(OnlineLearner):
    """PA with its step capped at C.

    >>> PA1(C=0.01, fit_intercept=False).partial_fit([[3, 4]], [1], classes=[-1, 1]).coef_
    array([[0.03, 0.04]])
    """

    C: float = 1.0

    name = "PA-I"
    rule = pa1_step
    saturates = True
    parameters: ClassVar = {"C": AGGRESSIVENESS}
    bound = Theorem(
        "Crammer et al., Theorem 4", "mistakes", "max(R², 1/C)·(‖u‖² + 2CΣℓ*)",
        lambda pa, R2, rival: max(R2, 1 / pa.C) * rival(pa.C, 1),
    )  # fmt: skip
    cap = "C"
    formula = "min({C}, {ℓ} / {‖x‖²})"


def pa2_step(margin: float, norm: float, weight: float, C: float) -> float:
    if margin >= 1:
        return 0.0
    return (1 - margin) / (norm + 1 / (2 * weight * C))


@learner
class PA2(OnlineLearner):
    """PA with its step damped by 1/(2C).

    >>> PA2(C=0.02, fit_intercept=False).partial_fit([[3, 4]], [1], classes=[-1, 1]).coef_
    array([[0.06, 0.08]])
    """

    C: float = 1.0

    name = "PA-II"
    rule = pa2_step
    saturates = True
    parameters: ClassVar = {"C": AGGRESSIVENESS}
    bound = Theorem(
        "Crammer et al., Theorem 5", "Σℓ²", "(R² + 1/(2C))·(‖u‖² + 2CΣℓ*²)",
        lambda pa, R2, rival: (R2 + 1 / (2 * pa.C)) * rival(pa.C, 2),
    )  # fmt: skip
    formula = "{ℓ} / ({‖x‖²} + 1 / (2·{C}))"
