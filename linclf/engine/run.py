"""One two-class problem in training: its state, and the calls that advance it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from linclf.engine import covariance, loop
from linclf.engine.compiling import address, inlined
from linclf.engine.storage import Matrix, unpack

STATUS = ("budget", "converged", "diverged")
TOLERANCE = 1e-12  # how near to its resting margin a row must be for a run to have converged
_WORK_PER_CALL = 1e8  # multiplications between two chances for Python to notice Ctrl-C
_CACHE_BYTES = 1 << 18  # larger data is worth loading ahead
_SHARED_BYTES = 1 << 21


class Data(NamedTuple):
    X: Matrix
    codes: np.ndarray  # each row's class, as an index into the classes
    weights: np.ndarray | None = None

    @property
    def active(self) -> np.ndarray | None:
        """The rows that count, or None if all do."""
        if self.weights is None or self.weights.all():
            return None
        return np.flatnonzero(self.weights).astype(np.uint32)

    @property
    def epoch(self) -> int:
        return len(self.codes) if self.weights is None else int(np.count_nonzero(self.weights))


class Rule(NamedTuple):
    """What the loop needs to know of a learner."""

    step: Callable[..., float]  # (margin, norm, row's weight, *parameters)
    parameters: tuple[float, ...] = ()
    shrink: Callable[..., float] | None = None  # (margin, variance, step, first parameter)
    diagonal: bool = False
    keep: int = loop.LAST
    relative: bool = False  # divide the first parameter by the largest weight · ‖x‖² so far
    flat: np.ndarray | None = None  # batch: an epoch's update below this means convergence


def served(keep: int, w: np.ndarray, side: Any, steps: Any) -> np.ndarray:
    """The weights that a learner predicts with, given those that it learns with."""
    if keep == loop.AVERAGE:
        return w - side / np.maximum(steps, 1)
    return side if keep == loop.POCKET else w


@dataclass(eq=False)
class Run:
    rule: Rule
    w: np.ndarray
    book: np.ndarray
    side: np.ndarray | None
    cov: np.ndarray | None
    status: int = loop.BUDGET

    @classmethod
    def start(cls, rule: Rule, w: np.ndarray, bias: bool, positive: int) -> "Run":
        book = np.zeros(loop.BOOK_SIZE)
        book[loop.ONE], book[loop.POSITIVE], book[loop.KEEP] = bias, positive, rule.keep
        side = None
        if rule.keep != loop.LAST:
            side = w.copy() if rule.keep == loop.POCKET else np.zeros(len(w))
        cov = covariance.identity(len(w), rule.diagonal) if rule.shrink else None
        return cls(rule, w.copy(), book, side, cov)

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():  # joblib may hand arrays over read-only
            setattr(self, name, np.array(value) if isinstance(value, np.ndarray) else value)

    @property
    def weights(self) -> np.ndarray:
        if self.side is None:
            return self.w
        return served(self.rule.keep, self.w, self.side, self.book[loop.STEPS])

    def begin(self, rule: Rule, data: Data, order: str, tolerance: float) -> None:
        """Get ready for new data. A negative tolerance means never to stop early."""
        self.rule, self.status, book = rule, loop.BUDGET, self.book
        book[loop.FIRST], book[loop.SECOND] = (*rule.parameters, 0, 0)[:2]
        book[loop.RELATIVE] = rule.relative
        book[loop.EPOCH], book[loop.PLACE], book[loop.TOLERANCE] = data.epoch, 0, tolerance
        book[loop.POCKET_ERRORS] = book[loop.POCKET_JUDGED] = -1
        book[loop.SCATTERED] = order != "cyclic" and data.X.data.nbytes > _CACHE_BYTES
        if rule.flat is not None:
            self.side = np.concatenate([np.zeros(len(self.w)), rule.flat])

    def arguments(self) -> tuple[Any, ...]:
        """This run's part of the arguments of `loop.learn`."""
        rule = self.rule
        return self.w, self.book, address(rule.step), address(rule.shrink), self.side, self.cov

    def advance(
        self, data: Data, rows: np.ndarray, *, inline: bool = False,
        log: Any = None, marks: Any = None, snapshots: Any = None,
    ) -> None:  # fmt: skip
        """Visit `rows`, unless the run ends first."""
        plain = self.side is None and self.cov is None
        learn = inlined(loop.learn, self.rule.step) if inline and plain else loop.learn
        size = max(1, int(_WORK_PER_CALL / self.work(data.X.size / len(data.codes) + 10)))
        X, state = unpack(data.X), self.arguments()
        for start in range(0, len(rows), size):
            if self.status != loop.BUDGET:
                return
            part, outputs = slice(start, start + size), (None, None, None)
            if log is not None:
                done = np.searchsorted(marks, self.book[loop.STEPS], "right")
                outputs = log[part], marks[done:], snapshots[done:]
            self.status = learn(X, data.codes, data.weights, rows[part], *state, *outputs)

    def finish(self, data: Data) -> None:
        """A run that used its whole budget may have converged on its very last steps."""
        if self.status == loop.BUDGET and self.rule.keep != loop.BATCH:
            self.book[loop.TOLERANCE] = TOLERANCE
            w, book, step, _, side, cov = self.arguments()
            if loop.settled(unpack(data.X), data.codes, data.weights, w, book, step, side, cov):
                self.status = loop.CONVERGED
                if self.rule.keep == loop.POCKET:
                    self.side = w.copy()

    def work(self, cells: float) -> float:
        """About how many multiplications a visit to a row of this many cells can take."""
        if self.cov is not None:
            return 3 * (cells if self.rule.diagonal else self.cov.size)
        if self.rule.keep == loop.POCKET:
            epoch = self.book[loop.EPOCH]
            return cells * max(epoch / 2 if epoch <= loop.POCKET_EXACT else 32, 1)
        return cells


def advance_together(runs: list[Run], data: Data, rows: np.ndarray) -> None:
    """Take several runs over the same rows, a stretch at a time while it is still in the cache."""
    size = len(rows)
    if len(runs) > 1 and isinstance(data.X, np.ndarray):
        size = max(256, _SHARED_BYTES // data.X[0].nbytes)
    for start in range(0, len(rows), size):
        for run in runs:
            run.advance(data, rows[start : start + size], inline=True)
