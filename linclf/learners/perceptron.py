"""The perceptron, and two other ways to choose its final weights."""

from typing import Any, ClassVar

import numpy as np

from linclf.engine import loop
from linclf.learners.base import OnlineLearner
from linclf.learners.definition import learner
from linclf.learners.inputs import Parameter


def perceptron_step(margin: float, norm: float, weight: float, eta: float) -> float:
    return weight * eta if margin <= 0 else 0.0


@learner
class Perceptron(OnlineLearner):
    """After each mistake, add η·y·x to the weights.

    Rosenblatt (1958), "The perceptron", Psychological Review 65(6).

    >>> Perceptron(order="cyclic").fit([[2, 1], [-1, -2]], ["yes", "no"]).coef_
    array([[2., 1.]])
    """

    eta: float = 1.0

    name = "Perceptron"
    rule = perceptron_step
    parameters: ClassVar = {"eta": Parameter("η", "Learning rate: the size of each step")}
    formula = "({η} if {m} ≤ 0, else 0)"
    loss = "max(0, −{m})"
    margin_lines = False

    def symbols(self, margin: np.ndarray, norm: np.ndarray, step: np.ndarray) -> dict[str, Any]:
        return {"η": self.eta, "ℓ": np.maximum(0, -margin)}


class AveragedPerceptron(Perceptron):
    """Learn as the perceptron does, and predict with the mean of its weights after every step.

    Freund and Schapire (1999), "Large margin classification using the perceptron algorithm",
    Machine Learning 37(3).

    >>> AveragedPerceptron().partial_fit([[1, 0], [0, 1]], [1, -1]).coef_
    array([[ 1. , -0.5]])
    """

    name = "Averaged perceptron"
    keep = loop.AVERAGE


class PocketPerceptron(Perceptron):
    """Learn as the perceptron does, and predict with its weights that made the fewest errors.

    Gallant (1990), "Perceptron-based learning algorithms", IEEE Trans. Neural Networks 1(2).

    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 1, 1, 0]
    >>> PocketPerceptron().fit(X, y).score(X, y)
    0.8
    """

    name = "Pocket perceptron"
    keep = loop.POCKET
