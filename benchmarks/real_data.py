"""Twelve real data sets that come with scikit-learn and River, and how they are split."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from river import datasets as streams
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

Rows = tuple[np.ndarray, np.ndarray]


def _table(stream: Iterable[Any], label: Callable[[Any], Any] = lambda y: y) -> Rows:
    rows, labels = zip(*stream, strict=True)
    X = pd.get_dummies(pd.DataFrame(rows), dtype=float).to_numpy(float)
    return X, pd.factorize(np.array([label(y) for y in labels]))[0]


def _above_median(X: np.ndarray, y: Any) -> Rows:
    return X, (y > np.median(y)).astype(int)


def load() -> dict[str, Rows]:
    """The defaults were chosen on the first six, and the other six are the test of them."""
    chicks, weights = zip(*streams.ChickWeights(), strict=True)
    return {
        "iris": datasets.load_iris(return_X_y=True),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "segments": _table(streams.ImageSegments()),
        "bananas": _table(streams.Bananas()),
        "yeast, class 1": _table(streams.Yeast(), lambda y: next(iter(y.values()))),
        "chicks, above median": _above_median(pd.DataFrame(chicks).to_numpy(float), weights),
        "wine": datasets.load_wine(return_X_y=True),
        "digits": datasets.load_digits(return_X_y=True),
        "phishing": _table(streams.Phishing()),
        "shuttle": _table(streams.Shuttle()),
        "flares, any": _table(streams.SolarFlare(), lambda y: sum(y.values()) > 0),
        "diabetes, above median": _above_median(*datasets.load_diabetes(return_X_y=True)),
    }


def splits(X: np.ndarray, y: np.ndarray, noise: float, count: int) -> Iterator[tuple[Rows, Rows]]:
    """Standardised training and test rows, with a share of the training labels changed."""
    for seed in range(count):
        train, test, labels, truth = train_test_split(X, y, stratify=y, random_state=seed)
        random, classes = np.random.default_rng(seed), y.max() + 1
        wrong = (labels + random.integers(1, classes, len(labels))) % classes
        labels = np.where(random.random(len(labels)) < noise, wrong, labels)
        scaler = StandardScaler().fit(train)
        scaled = (np.ascontiguousarray(scaler.transform(part)) for part in (train, test))
        yield (next(scaled), labels), (next(scaled), truth)
