"""The built-in data sets.

They draw from `RandomState`, whose streams NumPy keeps fixed, because share links depend on them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_iris

SCALINGS = ("raw", "centred", "standardised")
IRIS_SPECIES = ("setosa", "versicolor", "virginica")
IRIS_FEATURES = ("sepal length", "sepal width", "petal length", "petal width")
Edit = tuple[Any, ...]  # ("add", x1, x2, label), ("flip", row) or ("remove", row)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows and their ±1 labels. It unpacks as `X, y = dataset`."""

    X: np.ndarray
    y: np.ndarray
    feature_names: tuple[str, ...] = ("x₁", "x₂")
    class_names: tuple[str, str] = ("−1", "+1")  # negative, positive
    true_weights: np.ndarray | None = None  # (w₁, w₂, b) for X as it is scaled
    offset: Any = 0.0  # raw = X · scale + offset
    scale: Any = 1.0

    def __iter__(self) -> Any:
        return iter((self.X, self.y))

    def edited(self, edits: Iterable[Edit]) -> "Dataset":
        """With points added (in raw units), flipped or removed, one after another.

        The scaling stays as it was, and an edit of a row that does not exist does nothing.
        """
        X, y = self.X, self.y.copy()
        for action, *values in edits:
            if action == "add":
                X = np.vstack([X, (np.array(values[:2]) - self.offset) / self.scale])
                y = np.append(y, values[2])
            elif action not in ("flip", "remove"):
                raise ValueError(f'An edit is "add", "flip" or "remove", not {action!r}.')
            elif (row := values[0]) < len(y):
                if action == "flip":
                    y[row] = -y[row]
                else:
                    X, y = np.delete(X, row, axis=0), np.delete(y, row)
        return replace(self, X=X, y=y)


def _scaled(data: Dataset, scaling: str) -> Dataset:
    if scaling not in SCALINGS:
        raise ValueError(f"scaling must be one of {', '.join(SCALINGS)}, not {scaling!r}.")
    if scaling == "raw":
        return data
    varies = np.ptp(data.X, axis=0) > 0
    offset = np.where(varies, data.X.mean(axis=0), data.X[0])
    scale = np.where(varies & (scaling == "standardised"), data.X.std(axis=0), 1.0)
    truth = data.true_weights
    if truth is not None:
        truth = np.append(truth[:-1] * scale, truth[-1] + truth[:-1] @ offset)
    return replace(
        data, X=(data.X - offset) / scale, true_weights=truth, offset=offset, scale=scale
    )


def _check_size(n: int, noise: float) -> None:
    if n < 2:
        raise ValueError(f"A data set needs at least 2 points, not {n}.")
    if not 0 <= noise <= 1:
        raise ValueError(f"noise is the chance of a flipped label, from 0 to 1, not {noise}.")


def _flipped(y: np.ndarray, noise: float, random: np.random.RandomState) -> np.ndarray:
    return np.where(random.random_sample(len(y)) < noise, -y, y)


def blobs(
    n: int = 100,
    means: Sequence[Sequence[float]] = ((-2, 2), (2, -2)),
    spread: float = 1.0,
    noise: float = 0.0,
    scaling: str = "raw",
    seed: int = 0,
) -> Dataset:
    """Two Gaussian clouds: the +1 points round `means[0]`, then the −1 points round `means[1]`.

    `spread` is their standard deviation, and `noise` the chance that a label is flipped.
    """
    _check_size(n, noise)
    if np.shape(means) != (2, 2) or spread < 0:
        raise ValueError("blobs needs two means of two numbers each, and a spread of 0 or more.")
    random = np.random.RandomState(seed)
    second = np.arange(n) >= (n + 1) // 2
    X = np.array(means, float)[second.astype(int)] + spread * random.normal(size=(n, 2))
    return _scaled(Dataset(X, _flipped(np.where(second, -1, 1), noise, random)), scaling)


def true_boundary(
    n: int = 100,
    weights: Sequence[float] = (1.3, -2.0),
    bias: float = -0.3,
    noise: float = 0.0,
    scaling: str = "raw",
    seed: int = 0,
) -> Dataset:
    """Points uniform on [−1, 1]², labelled +1 where weights·x + bias ≥ 0."""
    _check_size(n, noise)
    random = np.random.RandomState(seed)
    X = random.uniform(-1, 1, (n, 2))
    w1, w2 = weights
    y = np.where(w1 * X[:, 0] + w2 * X[:, 1] + bias >= 0, 1, -1)
    truth = np.array([w1, w2, bias], float)
    return _scaled(Dataset(X, _flipped(y, noise, random), true_weights=truth), scaling)


@cache
def _iris() -> tuple[np.ndarray, np.ndarray]:
    return load_iris(return_X_y=True)


def iris(
    positive: str = "versicolor",
    negative: str = "virginica",
    features: Sequence[str] = ("petal length", "petal width"),
    scaling: str = "raw",
) -> Dataset:
    """Two species of Fisher's (1936) irises, in stored order, from scikit-learn's copy."""
    for names, known in (((positive, negative), IRIS_SPECIES), (features, IRIS_FEATURES)):
        for name in names:
            if name not in known:
                raise ValueError(f"{name!r} is not one of {', '.join(known)}.")
    if positive == negative:
        raise ValueError(f"Both classes are {positive}: choose two different species.")
    if len(set(features)) < len(features):
        raise ValueError("The same feature is chosen twice: choose different ones.")
    X, species = _iris()
    plus, minus = (species == IRIS_SPECIES.index(name) for name in (positive, negative))
    X = np.ascontiguousarray(X[plus | minus][:, [IRIS_FEATURES.index(name) for name in features]])
    y = np.where(plus[plus | minus], 1, -1)
    return _scaled(Dataset(X, y, tuple(features), (negative, positive)), scaling)


def breast_cancer() -> pd.DataFrame:
    """The Wisconsin table of Wolberg, Street and Mangasarian (1995), from scikit-learn's copy."""
    bunch = load_breast_cancer(as_frame=True)
    return bunch.data.assign(diagnosis=bunch.target_names[bunch.target])


def small_weights(width: int, seed: int) -> tuple[np.ndarray, float]:
    """Starting (coef, intercept) drawn from N(0, 0.01²), the bias first."""
    start = np.random.RandomState(seed).normal(0, 0.01, width + 1)
    return start[1:], float(start[0])
