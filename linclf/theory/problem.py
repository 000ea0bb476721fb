"""What the geometric questions share: input checks, a deadline, and what counts as rounding."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

from linclf import progress

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

EPSILON = float(np.finfo(np.float64).eps)
# About 450 roundings: enough for those that centring and scaling leave in decimal data.
TOLERANCE = 1e-13
BLOCK_CELLS = 2**17  # a megabyte of floats, which stays in the processor's cache
SAMPLE_ROWS = 500  # enough to tell a column's typical value and spread


class Undecided(RuntimeError):
    """No answer could be proved: the data is too large, time ran out, or a solver failed."""


class Deadline:
    """One time limit for all the stages of a computation."""

    def __init__(self, seconds: float) -> None:
        if not seconds >= 0:
            raise ValueError(f"time_limit must be 0 or more seconds, not {seconds}")
        self.seconds = seconds
        self.end = time.monotonic() + seconds

    def check(self, reserve: float = 0.0) -> float:
        """Return the seconds left beyond `reserve`, or raise `Undecided` if there are none."""
        if progress.listener.get():
            paused = time.monotonic()
            progress.tick()
            self.end += time.monotonic() - paused  # time given to others does not count
        left = self.end - time.monotonic() - reserve
        if left <= 0:
            raise Undecided(f"the time limit of {self.seconds:g} s is too short for this data")
        return left


def check_problem(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return X as floats and y as ±1, with the larger of the two labels as +1."""
    if issparse(X):
        raise ValueError("X must be dense, not sparse: pass X.toarray()")
    if np.iscomplexobj(X):
        raise ValueError("X must hold real numbers, not complex ones")
    try:
        features = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must be a table of numbers: {error}") from error
    labels = np.asarray(y)
    if features.ndim != 2 or features.size == 0:
        raise ValueError(f"X must have rows and columns, but its shape is {features.shape}")
    if labels.ndim != 1:
        raise ValueError(f"y must be one-dimensional, but its shape is {labels.shape}")
    if len(labels) != len(features):
        raise ValueError(f"X has {len(features)} rows but y has {len(labels)} labels")
    if not all(np.isfinite(features[block]).all() for block in blocks(*features.shape)):
        raise ValueError("X contains NaN or infinity")
    try:
        classes = np.unique(labels)
    except TypeError as error:
        raise ValueError("y has missing labels, or mixes labels of different types") from error
    if (classes != classes).any():
        raise ValueError("y contains NaN")
    if len(classes) != 2:
        raise ValueError(f"y must have exactly two classes, but it has {len(classes)}")
    return features, np.where(labels == classes[1], 1.0, -1.0)


@dataclass(frozen=True)
class Units:
    """A shift and a scale for each column, and how much of a value may be rounding error.

    Neither changes which rows a line can separate. Medians are used so that one outlier cannot
    squash the other values together.
    """

    centre: Floats
    spread: Floats
    least_noise: Floats

    @classmethod
    def of(cls, X: Floats) -> Units:
        sample = X[evenly_spaced(len(X), SAMPLE_ROWS)]
        centre = np.sort(sample, axis=0)[len(sample) // 2]
        distances = np.sort(np.abs(sample - centre), axis=0)
        # The median of the distances that are not zero: a column may be mostly one value.
        zeros = (distances == 0).sum(axis=0)
        spread = distances[(zeros + len(sample) - 1) // 2, np.arange(X.shape[1])]
        if not spread.all():
            spread = np.where(spread > 0, spread, X.max(axis=0) - X.min(axis=0))
        spread[spread == 0] = np.inf  # turns a constant column into zeros
        return cls(centre, spread, TOLERANCE + EPSILON * np.abs(centre) / spread)

    def convert(self, X: Floats) -> Floats:
        return (X - self.centre) / self.spread

    def noise(self, converted: Floats) -> Floats:
        """Return how far rounding may have moved each converted value."""
        return self.least_noise + TOLERANCE * np.abs(converted)


def signed_rows(X: Floats, y: Floats) -> Floats:
    """Return the rows z = y·(x, 1), whose margins under the weights v = (w, b) are z·v."""
    return np.column_stack([X, np.ones(len(X))]) * y[:, None]


def blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Cut a table into runs of rows, so that temporary arrays stay small."""
    size = max(1, BLOCK_CELLS // n_columns)
    return (slice(start, start + size) for start in range(0, n_rows, size))


def evenly_spaced(n_rows: int, count: int) -> Indices:
    """Return the positions of up to `count` rows from all over a table."""
    return np.linspace(0, n_rows - 1, min(count, n_rows)).round().astype(np.intp)


def lowest(values: Floats, count: int) -> Indices:
    """Return the positions of the `count` lowest values, in no particular order."""
    count = min(count, len(values))
    return np.argpartition(values, count - 1)[:count]
