"""Samples against dimension: how near a learner gets to a true plane through the origin."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import clone

from linclf.engine import scoring, splitmix
from linclf.experiments.study import Study, bits, check_online
from linclf.learners.base import Learner
from linclf.learners.inputs import check_count
from linclf.learners.perceptron import Perceptron

_BLOCK = 1 << 18  # numbers drawn at a time
_CLASSES = np.array([False, True])


def _blocks(
    source: np.random.SFC64, normal: np.ndarray, n: int
) -> Iterator[tuple[np.ndarray, ...]]:
    """n points uniform on [−1, 1]^D, and which side of the plane each is on."""
    dim = len(normal)
    size = max(1, _BLOCK // dim)
    for start in range(0, n, size):
        rows = min(size, n - start)
        X = splitmix.uniform(rows, dim, seed=source.random_raw() >> 1)
        yield X, scoring.scores(X, normal[None], np.zeros(1))[0][:, 0] >= 0


def _trial(
    model: Learner, dims: Sequence[int], sizes: Sequence[int], seed: int, number: int
) -> np.ndarray:
    angles = []
    for dim in dims:
        source, learner = bits(seed, number, dim), clone(model)
        diverged = False
        normal = np.random.RandomState(source).normal(size=dim)
        for more in np.diff([0, *sizes]).tolist():  # each size continues the one before
            for X, y in _blocks(source, normal, more):
                diverged |= learner.partial_fit(X, y, _CLASSES).status_ == "diverged"
            w = learner.coef_[0]
            cosine = w @ normal / (np.linalg.norm(w) * np.linalg.norm(normal) or 1)
            angles.append(np.nan if diverged else np.arccos(np.clip(cosine, -1, 1)))
    return np.array(angles)


def samples_against_dimension(
    model: Learner | None = None,
    dims: Sequence[int] = (2, 10, 100),
    sizes: Sequence[int] = (1000, 10_000, 100_000),
    trials: int = 1000,
    seed: int = 0,
) -> Study:
    """The angle in radians between the learned and the true normal, after one pass."""
    model = Perceptron() if model is None else model
    check_online(model)
    for count in (*dims, *sizes):
        check_count("A dimension or a number of samples", count)
    sizes = sorted(set(sizes))
    points = pd.DataFrame([(d, n) for d in dims for n in sizes], columns=["dimension", "samples"])
    return Study(partial(_trial, model, dims, sizes, seed), points, trials, "angle")


def angle_error(
    dim: int, n_samples: int, trials: int, seed: int = 0,
    model: Learner | None = None, n_jobs: int | None = None,
) -> float:  # fmt: skip
    """The mean angle at one dimension and size, by default for the perceptron."""
    study = samples_against_dimension(model, [dim], [n_samples], trials, seed)
    return float(study.run(n_jobs)["angle"].item())


def slopes(table: pd.DataFrame) -> dict[int, float]:
    """For each dimension, the fitted slope of log angle against log samples."""
    return {
        int(dim): float(np.polyfit(np.log(part["samples"]), np.log(part["angle"]), 1)[0])
        if part["angle"].notna().all()
        else np.nan
        for dim, part in table.groupby("dimension")
    }
