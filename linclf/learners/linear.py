"""What a trained learner offers: its weights and its predictions."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from linclf.engine import loop, measure
from linclf.engine.run import STATUS, Run
from linclf.engine.storage import Matrix, unpack
from linclf.learners import inputs

_FLOAT = np.dtype(np.float64)


class LinearModel(ClassifierMixin, BaseEstimator):
    """One run for two classes, or one a class against the rest."""

    classes_: np.ndarray
    n_features_in_: int
    _runs: list[Run]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_runs" in self.__dict__

    def _fitted(self) -> list[Run]:
        try:
            return self._runs
        except AttributeError:
            raise NotFittedError(
                f"This {type(self).__name__} is not fitted yet: call fit or partial_fit first."
            ) from None

    @property
    def coef_(self) -> np.ndarray:
        return np.array([run.weights[:-1] for run in self._fitted()])

    @property
    def intercept_(self) -> np.ndarray:
        return np.array([run.weights[-1] for run in self._fitted()])

    @property
    def status_(self) -> str:
        """How training ended. With several classes, the worst of their endings."""
        endings = {run.status for run in self._fitted()}
        return STATUS[loop.DIVERGED if loop.DIVERGED in endings else min(endings)]

    def decision_function(self, X: Any) -> np.ndarray:
        """Each row's score w·x + b; with more than two classes, one score a class."""
        self._fitted()
        return self._scores(inputs.features(self, X, reset=False))

    def _scores(self, X: Matrix) -> np.ndarray:
        runs = self._runs
        if len(runs) == 1:
            scores = np.empty(X.shape[0])
            finite = measure.scores(unpack(X), runs[0].weights, scores)
        else:
            W = np.array([run.weights for run in runs]).T
            with np.errstate(invalid="ignore", over="ignore"):
                scores = X @ W[:-1].astype(X.dtype, order="C")
                scores += W[-1]
                finite = np.isfinite(scores[:, 0].sum())
        if not finite:
            inputs.check_values(X)
        return scores

    def predict(self, X: Any) -> np.ndarray:
        return self._labels(self.decision_function(X))

    def _labels(self, scores: np.ndarray) -> np.ndarray:
        return self.classes_.take(
            (scores > 0).view(np.uint8) if scores.ndim == 1 else scores.argmax(axis=1)
        )

    def predict_one(self, x: Any) -> Any:
        """The label of one row: a sequence, a sparse row, or a dict or Series by feature name."""
        runs = self._fitted()
        if type(x) is not np.ndarray or x.dtype is not _FLOAT or x.ndim != 1:
            if issparse(x):
                return self._labels(self._scores(self._as_row(x)))[0]
            x = self._as_row(x)[0]
        if len(runs) == 1 and (side := measure.side_of(x, runs[0].weights)) >= 0:
            return self.classes_[side]
        return self._labels(self._scores(self._as_row(x)))[0]

    def _as_row(self, x: Any) -> Any:
        """One row as a matrix of the right width."""
        if type(x) is not np.ndarray and type(x) is not list:
            if issparse(x):
                row = inputs.canonical(csr_array(x.reshape(1, -1), dtype=np.float64))
                return self._of_our_width(row, row.shape[1:])
            if isinstance(x, dict | pd.Series):
                x = self._by_name(x)
        row = np.ascontiguousarray(x, np.float64)
        return self._of_our_width(row[None], row.shape)

    def _of_our_width(self, row: Matrix, shape: tuple[int, ...]) -> Matrix:
        if shape != (self.n_features_in_,):
            raise ValueError(f"x must be one row of {self.n_features_in_} features, not {shape}.")
        return row

    def _by_name(self, x: Any) -> Any:
        names = self.__dict__.get("feature_names_in_")
        if names is None:
            if isinstance(x, dict):
                raise ValueError("x is a dict, but this model was not given feature names.")
            return x
        x = {str(name): value for name, value in x.items()}
        if len(x) != len(names) or not all(map(x.__contains__, names)):
            raise ValueError(f"x has the features {list(x.keys())}, not {names.tolist()}.")
        return [x[name] for name in names]
