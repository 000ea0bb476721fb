"""Training, as every learner does it: check the input, then hand the rule to the loop."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from linclf.engine import loop, orders
from linclf.engine.run import TOLERANCE, Data, Rule, Run
from linclf.learners import inputs
from linclf.learners.inputs import Parameter
from linclf.learners.linear import LinearModel

T = TypeVar("T")
_FIRST_ROW = np.zeros(1, np.uint32)
_NO_MARKS: dict[str, Any] = {"marks": np.empty(0, np.int64), "snapshots": np.empty((0, 2, 0))}


@dataclass_transform()
def learner(cls: type[T]) -> type[T]:
    """Give a class an `__init__` that stores its annotated parameters, as scikit-learn expects."""
    return dataclass(repr=False, eq=False)(cls)


class DivergenceWarning(ConvergenceWarning):
    """The weights grew without bound. `status_` is "diverged"."""


@learner
class Learner(LinearModel):
    """A rule, and the parameters that all rules share."""

    _: KW_ONLY
    max_epochs: int | str = "auto"
    fit_intercept: bool = True
    class_weight: dict[Any, float] | str | None = None
    random_state: Any = 0

    name: ClassVar[str]
    rule: ClassVar[Callable[..., float]]  # (margin, norm, row's weight, *parameters) -> step
    parameters: ClassVar[dict[str, Parameter]] = {}
    keep: ClassVar[int] = loop.LAST

    # What a reader is shown. A symbol in braces can be replaced by its value at a step.
    formula: ClassVar[str]  # the step
    loss: ClassVar[str] = "max(0, 1 − {m})"
    terms: ClassVar[dict[str, str]] = {}  # the formulas of any other symbols in it
    margin_lines: ClassVar[bool] = True  # whether the rule aims at a margin of 1
    cost: ClassVar[str] = "hinge_loss"  # the column of the history that it tries to lower
    cap: ClassVar[str | None] = None  # the parameter that limits its step

    @property
    def title(self) -> str:
        """The name with the rule's parameters, such as "PA-I (C = 0.01)"."""
        shown = []
        for name, spec in self.parameters.items():
            value = getattr(self, name)
            shown.append(f"{spec.symbol} = {value if value == 'auto' else format(value, 'g')}")
        return f"{self.name} ({', '.join(shown)})" if shown else self.name

    def symbols(self, margin: np.ndarray, norm: np.ndarray, step: np.ndarray) -> dict[str, Any]:
        """The values of the formulas' symbols, other than m, the norm and the step."""
        own = {spec.symbol: getattr(self, name) for name, spec in self.parameters.items()}
        return own | {"ℓ": np.maximum(0, 1 - margin)}

    def _rule(self, data: Data) -> Rule:
        values = tuple(getattr(self, name) for name in self.parameters)
        return Rule(type(self).rule, values, keep=self.keep)

    def _why_diverged(self, run: Run, data: Data, start: np.ndarray) -> str | None:
        """A sentence if this finished run diverged."""
        if run.status == loop.DIVERGED:
            return "The weights grew too large for floating point. Rescale the features."
        return None

    @property
    def _order(self) -> str:
        return getattr(self, "order", "cyclic")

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
                rows = block if active is None else active[block]
                for run in runs:
                    run.advance(data, rows, inline=True)
                if all(run.status != loop.BUDGET for run in runs):
                    break
            reasons = [self._finish(run, data, w) for run, w in zip(runs, start, strict=True)]
            self.n_iter_ = max(-(-int(run.book[loop.STEPS]) // epoch) for run in runs)
        self._warn(reasons)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Go on learning with one pass over these rows, in the order given.

        The first call needs `classes`, unless its rows hold them all.
        """
        self._one_pass(X, y, classes, sample_weight, predict=False)
        return self

    def predict_then_learn(
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None
    ) -> np.ndarray:
        """`partial_fit`, returning what was predicted for each row just before its own step."""
        return self._labels(self._one_pass(X, y, classes, sample_weight, predict=True))

    def learn_one(self, x: Any, y: Any, classes: Any = None) -> Self:
        """`partial_fit` for one row, given as for `predict_one`."""
        if not self.__sklearn_is_fitted__():
            if classes is None:
                raise ValueError("The first call of learn_one needs classes=[...].")
            named = isinstance(x, dict | pd.Series)
            X = pd.DataFrame([x]) if named else x.reshape(1, -1) if hasattr(x, "shape") else [x]
            return self.partial_fit(X, [y], classes)
        row, shortcut = self._as_row(x), self.__dict__.get("_shortcut")
        if shortcut and classes is None and type(row) is np.ndarray:
            codes, (w, book, step, shrink, side, cov) = shortcut
            if (code := codes.get(y)) is not None and not loop.learn(
                row, code, None, _FIRST_ROW, w, book, step, shrink, side, cov, None, None, None
            ):
                return self
        # The long way checks everything, and so also explains a row that the loop refused.
        self.partial_fit(self._named(row), [y], classes)
        run, *others = self._runs
        if not others and self.class_weight is None and self.keep in (loop.LAST, loop.AVERAGE):
            codes = dict(zip(self.classes_.tolist(), np.array([[0], [1]], np.uint8), strict=True))
            self._shortcut = (codes, run.arguments()) if run.status == loop.BUDGET else None
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        self.__dict__.pop("_shortcut", None)  # it holds parameters and state that may now be old
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in super().__getstate__().items() if name != "_shortcut"
        }

    def _one_pass(self, X: Any, y: Any, classes: Any, sample_weight: Any, predict: bool) -> Any:
        with self._all_or_nothing():
            data = self._chunk(X, y, classes, sample_weight)
            rule = self._rule(data)
            if not self.__sklearn_is_fitted__():
                self._new_runs(rule, None, None)
        self.n_iter_, rows = 1, data.active
        if rows is None:
            rows = np.arange(len(data.codes), dtype=np.uint32)
        elif predict:
            raise ValueError("predict_then_learn cannot skip rows: give each a weight above 0.")
        scores = []
        for run in self._runs if len(rows) else ():
            run.begin(rule, data, "cyclic", tolerance=-1)
            if predict:
                log, before = np.empty((len(rows), 4)), int(run.book[loop.STEPS])
                run.advance(data, rows, log=log, **_NO_MARKS)
                done = int(run.book[loop.STEPS]) - before
                if done < len(rows):  # it diverged, and the rest meet its last weights
                    log[done:, 3] = data.X[done:] @ run.weights[:-1] + run.weights[-1]
                scores.append(log[:, 3].copy())
            else:
                run.advance(data, rows)
        self._warn([self._why_chunk_diverged(run, data) for run in self._runs])
        return scores[0] if len(scores) == 1 else np.transpose(scores)

    def _why_chunk_diverged(self, run: Run, data: Data) -> str | None:
        return self._why_diverged(run, data, run.w) if run.status == loop.DIVERGED else None

    def _chunk(self, X: Any, y: Any, classes: Any, sample_weight: Any) -> Data:
        self._check_parameters()
        if self.class_weight == "balanced":
            raise ValueError('A stream cannot use class_weight="balanced": give a dict instead.')
        first = not self.__sklearn_is_fitted__()
        X = inputs.features(self, X, reset=first)
        inputs.check_values(X)
        y = inputs.labels(y, X.shape[0])
        if first:
            if classes is None and (y == y[0]).all():
                raise ValueError("These rows hold one class only, so name all in classes=[...].")
            known = y if classes is None else inputs.labels(list(classes), len(classes))
            self.classes_ = inputs.find_classes(known)[0]
        elif classes is not None and set(classes) != set(self.classes_.tolist()):
            raise ValueError(f"classes={list(classes)} is not the same as before: {self.classes_}.")
        codes = inputs.encode(y, self.classes_)
        weights = inputs.row_weights(sample_weight, self.class_weight, self.classes_, codes)
        return Data(X, codes, weights)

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

    def _new_runs(self, rule: Rule, coef: Any, intercept: Any) -> np.ndarray:
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        start = inputs.starting_weights(coef, intercept, len(positives), self.n_features_in_)
        if not self.fit_intercept and start[:, -1].any():
            raise ValueError("intercept_init needs fit_intercept=True.")
        self._runs = [
            Run.start(rule, w, self.fit_intercept, positive)
            for w, positive in zip(start, positives, strict=True)
        ]
        return start

    def _finish(self, run: Run, data: Data, start: np.ndarray) -> str | None:
        """Settle a run's status, and return the reason if it diverged."""
        if run.status == loop.DIVERGED:
            inputs.check_values(data.X)
        run.finish(data)
        if reason := self._why_diverged(run, data, start):
            run.status = loop.DIVERGED
        return reason

    def _epochs(self, data: Data) -> int:
        if self.max_epochs != "auto":
            return int(self.max_epochs)
        visits = min(1_000_000, 100_000_000 // data.X.shape[1])
        return min(max(visits // data.epoch, 5), 5000)

    def _check_parameters(self) -> None:
        for name, spec in self.parameters.items():
            spec.check(name, getattr(self, name))
        if self.max_epochs != "auto":
            inputs.check_count("max_epochs", self.max_epochs)
        inputs.check_choice("order", self._order, orders.ORDERS)
        inputs.check_choice("fit_intercept", self.fit_intercept, (True, False))

    def _warn(self, reasons: list[str | None]) -> None:
        if reason := next(filter(None, reasons), None):
            frames = inspect.stack(0)
            level = next((k for k, f in enumerate(frames, 1) if f.filename != __file__), 1)
            warnings.warn(f"{self.name} diverged. {reason}", DivergenceWarning, stacklevel=level)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Put every attribute back if the block fails or is interrupted."""
        before = dict(self.__dict__)
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise


@learner
class OnlineLearner(Learner):
    """A learner that updates after each row, so that their order matters."""

    _: KW_ONLY
    order: str = "shuffle"
