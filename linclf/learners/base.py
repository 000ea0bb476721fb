"""The base classes of the learners, and `fit`."""

from dataclasses import KW_ONLY
from typing import Any, Self

import numpy as np

from linclf.engine import loop, orders
from linclf.engine.run import TOLERANCE, Data, Run, advance_together
from linclf.learners import inputs
from linclf.learners.definition import learner
from linclf.learners.streaming import Streaming


class Learner(Streaming):
    """A scikit-learn classifier that checks its input and hands its rule to the loop."""

    def fit(
        self, X: Any, y: Any, coef_init: Any = None, intercept_init: Any = None,
        sample_weight: Any = None,
    ) -> Self:  # fmt: skip
        """Learn from scratch, until the run converges, diverges or has used `max_epochs`."""
        with self._all_or_nothing():
            data, start = self._start(X, y, coef_init, intercept_init, sample_weight, TOLERANCE)
            active, epoch, runs = data.active, data.epoch, self._runs
            seed = inputs.as_seed(self.random_state)
            for block in orders.blocks(self._order, epoch, seed, self._epochs(data)):
                advance_together(runs, data, block if active is None else active[block])
                if all(run.status != loop.BUDGET for run in runs):
                    break
            reasons = [self._finish(run, data, w) for run, w in zip(runs, start, strict=True)]
            self.n_iter_ = max(-(-int(run.book[loop.STEPS]) // epoch) for run in runs)
        self._warn(reasons)
        return self

    def _start(
        self, X: Any, y: Any, coef: Any, intercept: Any, sample_weight: Any, tolerance: float
    ) -> tuple[Data, np.ndarray]:
        """Check a whole data set and set up new runs on it. Returns it and their weights."""
        self._check_parameters()
        X = inputs.features(self, X, reset=True)
        self.classes_, codes = inputs.find_classes(inputs.labels(y, X.shape[0]))
        weights = inputs.row_weights(sample_weight, self.class_weight, self.classes_, codes)
        data = Data(X, codes, weights)
        if data.epoch == 0:
            raise ValueError("All weights are zero: at least one row must weigh more than that.")
        if self._order == "random" or data.epoch < len(codes):
            inputs.check_values(X)  # otherwise the loop meets every row, and stops at a bad one
        rule = self._rule(data)
        start = self._new_runs(rule, coef, intercept)
        for run in self._runs:
            run.begin(rule, data, self._order, tolerance)
        return data, start

    def _finish(self, run: Run, data: Data, start: np.ndarray) -> str | None:
        """Settle a run's status, and return the reason if it diverged."""
        if run.status == loop.DIVERGED:
            inputs.check_values(data.X)
        run.finish(data)
        if reason := self._why_diverged(run, data, start):
            run.status = loop.DIVERGED
        return reason

    def _epochs(self, data: Data) -> int:
        """For "auto": a million visits, or fewer where each costs more, in 5 to 5,000 epochs."""
        if self.max_epochs != "auto":
            return int(self.max_epochs)
        visits = min(1_000_000, int(2e7 / self._runs[0].work(data.X.shape[1])))
        return min(max(visits // data.epoch, 5), 5000)


@learner
class OnlineLearner(Learner):
    """A learner that updates after each row, so that their order matters."""

    _: KW_ONLY
    order: str = "shuffle"
