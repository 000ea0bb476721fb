"""Learning from a stream, a chunk or a row at a time."""

from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from linclf.engine import loop
from linclf.engine.run import Data, Run
from linclf.learners import inputs
from linclf.learners.definition import Definition

_FIRST_ROW = np.zeros(1, np.uint32)
_NO_MARKS: dict[str, Any] = {"marks": np.empty(0, np.int64), "snapshots": np.empty((0, 2, 0))}


class _Shortcut(NamedTuple):
    """The loop's arguments as the last checked row left them, so that the next needs few checks."""

    codes: dict[Any, np.ndarray]
    arguments: list[tuple[Any, ...]]


class Streaming(Definition):
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Go on learning with one pass over these rows, in the order given.

        The first call needs `classes`, unless its rows hold them all.
        """
        if "_shortcut" in self.__dict__ and sample_weight is None and np.shape(y) == (1,):
            row = inputs.features(self, X, reset=False)
            if row.shape[0] == 1 and self._step(row, np.asarray(y).item(), classes):
                return self
        self._one_pass(X, y, classes, sample_weight)
        return self

    def predict_then_learn(self, X: Any, y: Any, classes: Any = None) -> np.ndarray:
        """`partial_fit`, returning what was predicted for each row just before its own step."""
        return self._labels(self._one_pass(X, y, classes, None, predict=True))

    def learn_one(self, x: Any, y: Any, classes: Any = None) -> Self:
        """`partial_fit` for one row, given as for `predict_one`."""
        if "_runs" in self.__dict__:
            row = self._as_row(x)
            if not self._step(row, y, classes):
                self._one_pass(row, [y], classes, None, checked=True)
            return self
        if classes is None:
            raise ValueError("The first call of learn_one needs classes=[...].")
        if isinstance(x, dict):
            x = {str(name): value for name, value in x.items()}
        if isinstance(x, dict | pd.Series):
            return self.partial_fit(pd.DataFrame([x]), [y], classes)
        return self.partial_fit(x.reshape(1, -1) if hasattr(x, "shape") else [x], [y], classes)

    def _step(self, row: Any, label: Any, classes: Any) -> bool:
        """Learn one row by the shortcut. If not, nothing has changed and the long way says why."""
        shortcut = self.__dict__.get("_shortcut")
        if shortcut is None or type(row) is not np.ndarray:
            return False
        codes, arguments = shortcut
        try:
            code = codes[label]
        except (KeyError, TypeError):
            return False
        if classes is not None and set(classes) != codes.keys():
            return False
        refused = 0
        for w, book, step, shrink, side, cov in arguments:
            refused += (
                loop.learn(
                    row, code, None, _FIRST_ROW, w, book, step, shrink, side, cov, None, None, None
                )
                == loop.DIVERGED
            )
        if 0 < refused < len(arguments):  # the row is sound, and some classes' weights overflowed
            del self._shortcut
        return refused < len(arguments)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__dict__.pop("_shortcut", None)  # it holds parameters and state that may now be old
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_shortcut"}

    def _one_pass(
        self, X: Any, y: Any, classes: Any, sample_weight: Any,
        *, predict: bool = False, checked: bool = False,
    ) -> Any:  # fmt: skip
        with self._all_or_nothing():
            first = not self.__sklearn_is_fitted__()
            data = self._chunk(
                X if checked else inputs.features(self, X, first), y, classes, sample_weight
            )
            if predict and data.active is not None:
                raise ValueError("predict_then_learn cannot skip rows: no class may weigh 0.")
            rule = self._rule(data)
            if first:
                self._new_runs(rule, None, None)
        self.n_iter_, rows, scores = 1, data.active, []
        if rows is None:
            rows = np.arange(len(data.codes), dtype=np.uint32)
        for run in self._runs if len(rows) else ():
            run.begin(rule, data, "cyclic", tolerance=-1)
            if predict:
                scores.append(_scores_before_learning(run, data, rows))
            else:
                run.advance(data, rows)
        self._warn([self._why_chunk_diverged(run, data) for run in self._runs])

        by_row = len(data.codes) == 1 and data.weights is None and self.status_ == "budget"
        if by_row and type(data.X) is np.ndarray and self.keep in (loop.LAST, loop.AVERAGE):
            codes = np.arange(len(self.classes_), dtype=data.codes.dtype)[:, None]
            self._shortcut = _Shortcut(
                dict(zip(self.classes_.tolist(), codes, strict=True)),
                [run.arguments() for run in self._runs],
            )
        return scores[0] if len(scores) == 1 else np.transpose(scores)

    def _why_chunk_diverged(self, run: Run, data: Data) -> str | None:
        if reason := self._why_diverged(run, data, np.zeros(len(run.w))):
            run.status = loop.DIVERGED
        return reason

    def _chunk(self, X: Any, y: Any, classes: Any, sample_weight: Any) -> Data:
        self._check_parameters()
        if self.class_weight == "balanced":
            raise ValueError('A stream cannot use class_weight="balanced": give a dict instead.')
        first = not self.__sklearn_is_fitted__()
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


def _scores_before_learning(run: Run, data: Data, rows: np.ndarray) -> np.ndarray:
    log, before = np.empty((len(rows), 4)), int(run.book[loop.STEPS])
    run.advance(data, rows, log=log, **_NO_MARKS)
    done = int(run.book[loop.STEPS]) - before
    if done < len(rows):  # it diverged, and the rest meet its last weights
        log[done:, 3] = data.X[done:] @ run.weights[:-1] + run.weights[-1]
    return log[:, 3].copy()
