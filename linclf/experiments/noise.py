"""Online error under noise, after Crammer et al. (2006), JMLR 7, §10.

Labels are ±1 with equal chance, x is Gaussian with mean ±(1, 1) and covariance diag(0.2, 2), and
there is no bias. The error is the share of rows predicted wrongly just before they are learnt.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from linclf.experiments.study import Study, bits, check_online
from linclf.learners.base import Learner
from linclf.learners.inputs import check_count
from linclf.learners.passive_aggressive import PA, PA1, PA2

_BLOCK = 10_000
_CLASSES = np.array([-1, 1])
PAPER = (PA(), PA1(0.001), PA2(0.001))


class _Stream(NamedTuple):
    """A level of noise, and the learners that see it."""

    flip: float
    variance: float
    models: Sequence[Learner]


def _blocks(stream: _Stream, n: int, seed: int, number: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Within a trial, every level of noise disturbs the same clean rows."""
    random = np.random.RandomState(bits(seed, number))
    for start in range(0, n, _BLOCK):
        rows = min(_BLOCK, n - start)
        y = np.where(random.random_sample(rows) < 0.5, 1, -1)
        spread = np.sqrt(np.array([0.2, 2]) + stream.variance)  # the noise adds to the variance
        X = y[:, None] + spread * random.normal(size=(rows, 2))
        yield X, np.where(random.random_sample(rows) < stream.flip, -y, y)


def _trial(streams: list[_Stream], lengths: Sequence[int], seed: int, number: int) -> np.ndarray:
    errors, ends = [], np.array(lengths)
    for stream in streams:
        models = [clone(model).set_params(fit_intercept=False) for model in stream.models]
        counts, seen = np.zeros((len(models), len(ends))), 0
        for X, y in _blocks(stream, ends.max(), seed, number):
            for count, model in zip(counts, models, strict=True):
                wrong = np.flatnonzero(model.predict_then_learn(X, y, _CLASSES) != y)
                count += (
                    np.nan if model.status_ == "diverged" else np.searchsorted(seen + wrong, ends)
                )
            seen += len(y)
        errors.append((counts / ends).ravel())
    return np.concatenate(errors)


def _study(
    streams: list[_Stream], lengths: Sequence[int], points: list[dict], repeats: int, seed: int
) -> Study:
    for length in lengths:
        check_count("The length of a stream", length)
    for stream in streams:
        if not 0 <= stream.flip <= 1 or not stream.variance >= 0:
            raise ValueError("Label noise must be from 0 to 1, and instance noise 0 or more.")
        for model in stream.models:
            check_online(model)
    return Study(partial(_trial, streams, lengths, seed), pd.DataFrame(points), repeats, "error")


def _with_each(models: Sequence[Learner], Cs: Sequence[float]) -> list[Learner]:
    """Each learner once for each C. One that has no C is repeated as it is."""
    return [clone(m).set_params(C=C) if "C" in m.parameters else m for m in models for C in Cs]


def label_noise(
    models: Sequence[Learner] = PAPER,
    levels: Sequence[float] = (0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3),
    rows: int = 4000, repeats: int = 10, seed: int = 0,
) -> Study:  # fmt: skip
    """Error against the chance of a flipped label."""
    points = [{"learner": m.title, "label noise": p} for p in levels for m in models]
    return _study([_Stream(p, 0, models) for p in levels], [rows], points, repeats, seed)


def instance_noise(
    models: Sequence[Learner] = PAPER,
    levels: Sequence[float] = (0, 0.25, 0.5, 1, 1.5, 2),
    rows: int = 4000, repeats: int = 10, seed: int = 0,
) -> Study:  # fmt: skip
    """Error against σ, for Gaussian noise of covariance σI added to x."""
    points = [{"learner": m.title, "instance noise": s} for s in levels for m in models]
    return _study([_Stream(0, s, models) for s in levels], [rows], points, repeats, seed)


def aggressiveness(
    models: Sequence[Learner] = PAPER,
    Cs: Sequence[float] = (1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10),
    levels: Sequence[float] = (0, 0.1, 0.2),
    rows: int = 4000, repeats: int = 10, seed: int = 0,
) -> Study:  # fmt: skip
    """Error against C, at some levels of label noise."""
    points = [
        {"learner": m.name if "C" in m.parameters else m.title, "label noise": p, "C": C}
        for p in levels
        for m in models
        for C in Cs
    ]
    streams = [_Stream(p, 0, _with_each(models, Cs)) for p in levels]
    return _study(streams, [rows], points, repeats, seed)


def stream_length(
    models: Sequence[Learner] = PAPER,
    Cs: Sequence[float] = (100, 0.001),
    lengths: Sequence[int] = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000),
    noise: float = 0.02, repeats: int = 10, seed: int = 0,
) -> Study:  # fmt: skip
    """Error so far against the number of rows seen, for a large and a small C."""
    varied = list({model.title: model for model in _with_each(models, Cs)}.values())
    points = [{"learner": m.title, "rows": n} for m in varied for n in lengths]
    return _study([_Stream(noise, 0, varied)], lengths, points, repeats, seed)
