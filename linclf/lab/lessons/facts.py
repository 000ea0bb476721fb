"""What a lesson can say of a run. Each public member of `Moment` is a name in its expressions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np
from scipy.special import expit

from linclf.errors import DataError
from linclf.lab import links
from linclf.lab.comparison import Comparison, dataset
from linclf.lab.curves import Curves
from linclf.lab.settings import SLOTS, Blobs, BuiltIn, Iris, TrueBoundary
from linclf.plots.curves import angles
from linclf.theory.verdicts import Facts, examine
from linclf.trace import Moments, Trace

PAGES = {page.path: page for page in (Blobs, TrueBoundary, Iris, Curves)}


def settings_of(link: str) -> BuiltIn:
    """The settings in a link to the lab, with or without its host."""
    parts = urlsplit("".join(link.split()))
    if not (page := PAGES.get(parts.path.rpartition("/")[2])):
        raise DataError(f"A run is a link to one of the pages {', '.join(PAGES)}.")
    settings, notices = links.from_query(page, dict(parse_qsl(parts.query)))
    if notices:
        raise DataError(notices[0].partition(", so ")[0] + ".")
    return settings


class Run:
    def __init__(self, link: str) -> None:
        self.settings = settings_of(link)
        self.data = dataset(self.settings)
        self.comparison = Comparison(self.data, self.settings)
        self.traces = self.comparison.traces()
        self.points = self.data.lifting[0] if self.data.lifting else self.data.X
        self.last = max(trace.n_steps for trace in self.traces)

    @cached_property
    def facts(self) -> Facts:
        if self.comparison.lines > 1:
            raise DataError("This needs two classes, or one of three, as in line(0).separable.")
        return examine(*self.data)


def whole(value: Any, low: int, high: int, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1:
        raise DataError(f"{what} must be a whole number.")
    if not low <= value <= high:
        raise DataError(f"{what} must be from {low} to {high:,} here, not {value:,.0f}.")
    return int(value)


@dataclass(frozen=True)
class Moment:
    """One learner of a run, after one step, with one row in mind."""

    _runs: Mapping[str, Run]
    _run: Run
    step: int
    _learner: int = 0
    _row: int | None = None
    _line: int | None = None

    def _find(self, name: str) -> Any:
        if name in NAMES:
            found = getattr(self, name)
            return found.item() if isinstance(found, np.generic) else found
        if name in SLOTS[: len(self._run.traces)]:
            return replace(self, _learner=SLOTS.index(name))
        if name in self._trace.model.parameters:
            return getattr(self._trace.model, name)
        if run := self._runs.get(name):
            return Moment(self._runs, run, run.last)
        raise DataError(f"“{name}” is not a fact, a run, or a learner or parameter of this run.")

    @property
    def _trace(self) -> Trace:
        return self._run.traces[self._learner]

    @property
    def _tape(self) -> Any:
        return self._trace if self._line is None else self._trace.lines[self._line]

    @cached_property
    def _now(self) -> Moments:
        return Moments(*(values[0] for values in self._tape.at([self.step])))

    @property
    def _w(self) -> np.ndarray:
        if self._now.served.ndim > 1:
            raise DataError("This needs two classes, or one of three, as in line(0).w1.")
        return self._now.served

    @property
    def _margins(self) -> np.ndarray:
        return self._tape.signs * (self._run.data.X @ self._w[:-1] + self._w[-1])

    def _are_right(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        w = self._now.served
        scores = X @ w[..., :-1].T + w[..., -1]
        own = y[:, None] == self._trace.model.classes_
        if w.ndim == 1:
            return np.where(own[:, 1 if self._line is None else self._line], scores, -scores) > 0
        return scores[own] > np.where(own, -np.inf, scores).max(axis=1)

    def _separated(self) -> Any:
        if not (self._run.facts.margin and self._run.facts.widest):
            raise DataError("No line separates this data, so it has no margin.")
        return self._run.facts

    def _late(self) -> np.ndarray:
        """The rows that are right at each change in the second half of the run."""
        trace = self._trace
        first = np.searchsorted(trace.steps, trace.n_steps // 2, "right") - 1
        return np.rint(trace.accuracy[first:] * self.n).astype(int)

    # Other moments. Only `before` and `after` keep the row.
    def at(self, step: Any) -> Moment:
        return replace(self, step=whole(step, 0, self._run.last, "A step"), _row=None)

    def point(self, row: Any) -> Moment:
        return replace(self, _row=whole(row, 0, self.n - 1, "A row"))

    def line(self, k: Any) -> Moment:
        return replace(self, _line=whole(k, 0, len(self._trace.lines) - 1, "A class's line"))

    def update(self, k: Any) -> Moment:
        steps = self._tape.update_steps
        return self.at(int(steps[whole(k, 1, len(steps), "An update's number") - 1]))

    def nearest(self, x1: float, x2: float) -> int:
        return int(np.hypot(*(self._run.points - [x1, x2]).T).argmin())

    def turn(self, other: Moment) -> float:
        return float(angles(self._w[None], other._w)[0])

    def mistakes_in(self, epoch: Any) -> int:
        counts = self._tape.mistakes_per_epoch()
        return int(counts[whole(epoch, 1, len(counts), "An epoch") - 1])

    start = property(lambda self: self.at(0))
    end = property(lambda self: self.at(self._run.last))
    before = property(lambda self: self.at(self.step - 1).point(self.row))
    after = property(lambda self: replace(self.at(self.step + 1), _row=self._row))

    # The data
    n = property(lambda self: len(self._run.data.y))
    features = property(lambda self: self._run.data.X.shape[1])
    radius = property(lambda self: self._separated().margin.radius)
    gamma = property(lambda self: self._separated().margin.gamma)
    bound = property(lambda self: self._separated().margin.mistake_bound)
    widest = property(lambda self: self._separated().widest.distance)

    @property
    def separable(self) -> bool:
        facts = self._run.facts if self._line is None else examine(self._design, self._tape.signs)
        return bool(facts.separable)

    @property
    def best(self) -> int:
        if not self.separable and self._run.facts.best is None:
            raise DataError("The best line is known only for two features and fewer points.")
        return round((self._run.facts.best or 1) * self.n)

    @property
    def _design(self) -> np.ndarray:
        return np.column_stack([self._run.data.X, np.ones(self.n)])

    @property
    def limit(self) -> float:
        return 2 / np.linalg.norm(self._design, 2) ** 2

    @property
    def least_cost(self) -> float:
        fitted = self._design @ np.linalg.lstsq(self._design, self._tape.signs, rcond=None)[0]
        return ((self._tape.signs - fitted) ** 2).sum() / 2

    # The learner, after this step
    w1 = property(lambda self: self._w[0])
    w2 = property(lambda self: self._w[:-1][1])
    b = property(lambda self: self._w[-1])
    length = property(lambda self: np.linalg.norm(self._w[:-1]))
    right = property(lambda self: self._are_right(*self._run.data).sum())
    wrong = property(lambda self: self.n - self.right)
    accuracy = property(lambda self: self.right / self.n)
    hinge = property(lambda self: np.maximum(0, 1 - self._margins).sum())
    cost = property(lambda self: ((1 - self._margins) ** 2).sum() / 2)
    gap = property(lambda self: self._margins.min() / self.length)
    updates = property(lambda self: (self._tape.update_steps <= self.step).sum())
    steps = property(lambda self: min(self.step, self._tape.n_steps))
    epochs = property(lambda self: self.steps // self.n)
    ended = property(lambda self: self.step >= self._tape.n_steps)
    converged = property(lambda self: self.ended and self._tape.status == "converged")
    diverged = property(lambda self: self.ended and self._tape.status == "diverged")
    fewest = property(lambda self: self._late().min())
    most = property(lambda self: self._late().max())
    swing = property(lambda self: self._trace.swing * self.n)

    @property
    def mistakes(self) -> int:
        return int((np.atleast_2d(self._tape.margins[: self.step].T) <= 0).any(axis=0).sum())

    @property
    def settled(self) -> int:
        """The step from which every row stays right."""
        trace = self._trace
        if trace.accuracy[-1] < 1 or not trace.complete:
            raise DataError("This run does not end with every row right, or is too long to tell.")
        return int(trace.steps[np.flatnonzero(trace.accuracy < 1).max(initial=-1) + 1])

    @property
    def fresh(self) -> float:
        if not self._run.data.unseen:
            raise DataError("This run has no fresh or held-out points.")
        return self._are_right(*self._run.data.unseen).mean()

    @property
    def angle(self) -> float:
        if (truth := self._run.data.true_weights) is None:
            raise DataError("This run has no true line.")
        return angles(self._w[None], truth)[0]

    # This step, and its row or the marked one
    @property
    def row(self) -> int:
        if self._row is None and not self.step:
            raise DataError("No row is visited at step 0. Mark one.")
        return int(self._now.row) if self._row is None else self._row

    x1 = property(lambda self: self._run.points[self.row, 0])
    x2 = property(lambda self: self._run.points[self.row, 1])
    y = property(lambda self: self._tape.signs[self.row])
    label = property(lambda self: self._run.data.class_names[self._trace.data.codes[self.row]])
    margin = property(lambda self: self._margins[self.row])
    score = property(lambda self: self.y * self.margin)
    loss = property(lambda self: max(0, 1 - self.margin))
    size = property(lambda self: self._now.size)
    norm = property(lambda self: self._now.norm)
    moved = property(lambda self: sum(self.step in own.update_steps for own in self._tape.lines))

    @property
    def chance(self) -> float:
        if not hasattr(self._trace.model, "predict_proba"):
            raise DataError(f"The scores of {self._trace.model.name} are not probabilities.")
        return expit(self.score)


NAMES = {"step", *(name for name in vars(Moment) if not name.startswith("_"))}
