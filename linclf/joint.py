"""Several classes learnt together: a step moves the row's own class and its strongest rival.

The learner's rule is asked as for two classes. Its margin is the lead of the own score over the
rival's, and its norm is 2‖x‖², as x is added to one class's weights and taken from another's.
For the perceptron this is Kesler's construction (Duda, Hart and Stork, 2001, section 5.12), and
for the PAs it is the multiclass form of Crammer et al. (2006).
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from linclf.engine.loop import BUDGET, CONVERGED
from linclf.learners import PA, PA1, PA2, Learner, Perceptron, inputs
from linclf.learners.perceptron import ROUNDING, TIES
from linclf.learners.trainer import TOLERANCE, Trainer
from linclf.progress import each
from linclf.trace import Trace

JOINT_LEARNERS = Perceptron, PA, PA1, PA2
WINNERS = {"first": 1, "last": -1, "none": 0}  # of a tie between classes
MAX_STEPS = 200_000  # which Python takes one at a time


def contest(scores: np.ndarray, own: Any, near: Any, winner: str) -> tuple[np.ndarray, np.ndarray]:
    """The rival of the class `own`, and the lead over it. Scores within `near` are equal.

    `scores` has the classes on its last axis. A tie that has a winner is a lead of next to 0.
    """
    is_own = np.arange(scores.shape[-1]) == np.asarray(own)[..., None]
    others = np.where(is_own, -np.inf, scores)
    is_top = others >= (others.max(axis=-1) - near)[..., None]
    rival = is_top.argmax(axis=-1)
    if winner == "last":
        rival = scores.shape[-1] - 1 - is_top[..., ::-1].argmax(axis=-1)
    lead = (scores * is_own).sum(axis=-1) - others.max(axis=-1)
    tie = np.sign(rival - own) * WINNERS[winner] * TIES["positive"]
    return rival, np.where(abs(lead) <= near, tie, lead)


class JointTrace(Trace):
    """Every class has the step's one margin, and only the two that move have its size."""

    def __init__(
        self, model: Learner, *args: Any, winner: str, classes: Any, mistakes_only: bool
    ) -> None:
        inputs.check_choice("winner", winner, tuple(WINNERS))
        if type(model) not in JOINT_LEARNERS:
            raise ValueError(f"{model.name} cannot learn classes jointly: use Perceptron or a PA.")
        for name in ("ties", "targets", "class_weight", "average"):
            if getattr(model, name, None) not in (None, False, "auto"):
                raise ValueError(f"{name} does not apply when classes are learnt jointly.")
        self.winner, self._classes, self.mistakes_only = winner, classes, mistakes_only
        super().__init__(model, *args)

    def with_ones(self, X: Any) -> np.ndarray:
        X = X if isinstance(X, np.ndarray) else X.toarray()
        return np.c_[X, np.full(len(X), float(self.model.fit_intercept))]

    def near(self, X: np.ndarray) -> np.ndarray:
        """For rows `with_ones`, what rounding may add to a score: a speck of one step's effect."""
        effects = [self._size(0.0, norm) * norm for norm in _norms(X)]
        return ROUNDING * self._unit * np.array(effects)

    def _size(self, margin: float, norm: float) -> float:
        if not norm or (self.mistakes_only and margin > 0):
            return 0.0
        return type(self.model).rule(margin, norm, 1.0, *self._first.rule.values)

    def _train(self, trainer: Trainer, visits: np.ndarray) -> None:
        if len(runs := trainer.state.runs) == 1:
            raise ValueError("Two classes need only one set of weights: use record.")
        X, codes = self.with_ones(self.data.X), self.data.codes.astype(int)
        W = np.array([run.weights.w for run in runs])
        norms, near, status = _norms(X), self.near(X) / self._unit, BUDGET

        def rests() -> bool:
            leads = contest(X @ W.T, codes, near, self.winner)[1]
            sizes = map(self._size, leads + TOLERANCE, norms, strict=True)
            return bool((leads > 0).all()) and not any(sizes)

        visits[:, 2] = 0
        for t, i in enumerate(each(self.rows.tolist())):
            rival, margin = contest(W @ X[i], codes[i], near[i], self.winner)
            visits[:, 0, t], visits[:, 1, t] = margin, norms[i]
            if size := self._size(float(margin), norms[i]):
                visits[[codes[i], rival], 2, t] = size
                W[codes[i]] += size * X[i]
                W[rival] -= size * X[i]
            is_clean = (t + 1) % self.epoch == 0 and visits[
                0, 0, t + 1 - self.epoch : t + 1
            ].min() > 0
            if (is_clean or t + 1 == len(self.rows)) and rests():
                status = CONVERGED
                break
        for run, w, (margins, _, sizes) in zip(runs, W, visits[..., : t + 1], strict=True):
            run.weights.w[:], run.status, count = w, status, run.counts[0]
            count["steps"], count["updates"] = t + 1, np.count_nonzero(sizes)
            count["mistakes"] = np.count_nonzero(margins <= 0)
        trainer.state.version += 1
        self.model.n_iter_, self.reason = -(-(t + 1) // self.epoch), None

    def leads(self, X: Any, codes: np.ndarray, W: np.ndarray) -> Iterator[np.ndarray]:
        """Each row's lead over its rival under each of the tables W, a few tables at a time."""
        X, size = self.with_ones(X), max(1, (1 << 18) // (len(codes) * W.shape[1]))
        near, codes = self.near(X), codes.astype(int)
        for first in each(range(0, len(W), size)):
            yield contest(X @ W[first : first + size].mT, codes, near, self.winner)[1]

    def _measure(self, X: Any, codes: np.ndarray, W: np.ndarray) -> np.ndarray:
        return np.concatenate([
            np.c_[(m > 0).mean(1), (1 - m).clip(0).sum(1), ((1 - m) ** 2).sum(1) / 2]
            for m in self.leads(X, codes, W * self._unit)
        ])  # fmt: skip


def _norms(X: np.ndarray) -> np.ndarray:
    return 2 * np.einsum("ij,ij->i", X, X)


def record_joint(
    model: Learner, X: Any, y: Any, steps: int, coef_init: Any = None, intercept_init: Any = None,
    *, winner: str = "first", classes: Any = None, mistakes_only: bool = False,
) -> JointTrace:  # fmt: skip
    """`record`, for the multiclass perceptron or PA.

    `winner` says which of two classes with equal scores is predicted: "first", "last" or "none".
    `classes` is needed if y lacks some. With `mistakes_only`, a PA leaves a right row alone,
    however small its lead.

    >>> model = Perceptron(fit_intercept=False)
    >>> record_joint(model, [[2, 1]], ["b"], 1, classes=["a", "b", "c"]).coef.tolist()
    [[-2.0, -1.0], [2.0, 1.0], [0.0, 0.0]]
    """
    inputs.check_count("steps", steps)
    if steps > MAX_STEPS:
        raise ValueError(f"A joint recording takes at most {MAX_STEPS:,} steps.")
    return JointTrace(
        model, X, y, steps, coef_init, intercept_init,
        winner=winner, classes=classes, mistakes_only=mistakes_only,
    )  # fmt: skip
