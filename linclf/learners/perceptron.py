"""The perceptron, and two other ways to choose its final weights."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from linclf.engine.compiling import helper, part
from linclf.engine.parts import Last, Problem, Visit, look
from linclf.engine.storage import dot
from linclf.learners.averaging import Averaged
from linclf.learners.base import OnlineLearner
from linclf.learners.definition import Theorem, learner
from linclf.learners.inputs import Parameter

POCKET_EXACT = 2000  # up to this many rows the pocket judges every update, above it 32 an epoch


def perceptron_step(margin: float, norm: float, weight: float, eta: float) -> float:
    return weight * eta if margin <= 0 else 0.0


@learner
class Perceptron(OnlineLearner):
    """After each mistake, add η·y·x to the weights.

    Rosenblatt (1958), "The perceptron", Psychological Review 65(6). Its bound is from
    Novikoff (1962), "On convergence proofs for perceptrons".

    >>> Perceptron(order="cyclic").fit([[2, 1], [-1, -2]], ["yes", "no"]).coef_
    array([[2., 1.]])
    """

    eta: float = 1.0

    name = "Perceptron"
    rule = perceptron_step
    parameters: ClassVar = {"eta": Parameter("η", "Learning rate: the size of each step")}
    unit = "eta"
    bound = Theorem("Novikoff", "updates", "(R/γ)²")
    margin_lines = False
    formula = "({η} if {m} ≤ 0, else 0)"
    loss = "max(0, −{m})"


class AveragedPerceptron(Perceptron):
    """Learn as the perceptron does, and predict with the mean of its weights after every step.

    Freund and Schapire (1999), "Large margin classification using the perceptron algorithm",
    Machine Learning 37(3).

    >>> AveragedPerceptron().partial_fit([[1, 0], [0, 1]], [1, -1]).coef_
    array([[ 1. , -0.5]])
    """

    name = "Averaged perceptron"
    keep = Averaged
    rests = False
    served_as = "mean so far"


@helper
def _errors(problem: Problem, w: Any, count: Any, enough: float) -> float:
    """The weight of the rows that w gets wrong, counted until it reaches `enough`."""
    errors = 0.0
    for row in range(len(problem.codes)):
        visit = look(problem, np.uint32(row), w, count)
        errors += (visit.margin <= 0) * visit.weight
        if errors >= enough:
            break
    return errors


@part(like=Last)
class Pocket(NamedTuple):
    w: np.ndarray
    best: np.ndarray
    errors: np.ndarray  # those of `best`; below 0 until they are counted on these rows
    judged: np.ndarray  # the number of updates when w was last held against it

    @classmethod
    def start(cls, w: np.ndarray) -> "Pocket":
        return cls(w, w.copy(), np.array([-1.0]), np.array([-1]))

    def review(self, problem: Problem, count: Any) -> None:
        epoch = problem.epoch
        if count.updates == self.judged[0]:
            return
        if epoch > POCKET_EXACT and (epoch - count.place) % (epoch // 32):
            return
        self.judged[0] = count.updates
        if self.errors[0] < 0:
            self.errors[0] = _errors(problem, self.best, count, np.inf)
        errors = _errors(problem, self.w, count, self.errors[0])
        if errors < self.errors[0]:
            self.errors[0] = errors
            for j in range(len(self.w)):
                self.best[j] = self.w[j]

    def served(self, j: Any, steps: int) -> Any:
        return self.best[j]

    def score(self, visit: Visit) -> float:
        return dot(visit.X, visit.i, self.best)[0]

    def restart(self) -> None:
        self.best[:] = self.w

    def begin(self) -> None:
        self.errors[0] = self.judged[0] = -1


class PocketPerceptron(Perceptron):
    """Learn as the perceptron does, and predict with its weights that made the fewest errors.

    Gallant (1990), "Perceptron-based learning algorithms", IEEE Trans. Neural Networks 1(2).

    >>> X, y = [[0], [1], [2], [3], [4]], [0, 0, 1, 1, 0]
    >>> PocketPerceptron().fit(X, y).score(X, y)
    0.8
    """

    name = "Pocket perceptron"
    keep = Pocket
    row_by_row = rests = False
    served_as = "in the pocket"

    def work(self, cells: float, epoch: int) -> float:
        return cells * max(epoch / 2 if epoch <= POCKET_EXACT else 32, 1)
