"""From the settings of an exercise by hand to its rows, its run and its code."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linclf.datasets import Dataset
from linclf.datasets.tables.phrases import counted, listed
from linclf.errors import DataError
from linclf.lab import code, pasted, typed
from linclf.lab.by_hand import MAX_STEPS, ByHand
from linclf.lab.comparison import Comparison
from linclf.plots.context import Context
from linclf.trace import Tape, Trace

EPOCHS = 5  # of a learner that need never stop, unless the steps are set


def places(settings: ByHand, width: int) -> dict[str, int]:
    """The weights as the book writes them: each one's name, and its place in (w₁, w₂, …, b)."""
    own = {name: j for j, name in enumerate(typed.numbered("w", width))}
    return {"last": own | {"b": width}, "first": {"w₀": width} | own, "none": own}[settings.bias]


def _start(settings: ByHand, width: int) -> np.ndarray:
    start, names = np.zeros(width + 1), places(settings, width)
    given = pasted.numbers(settings.weights)
    if given and len(given) != len(names):
        for cell in given:  # a word is the likelier cause
            typed.number(cell, "Starting weights")
        raise DataError(
            f"The starting weights are ({', '.join(names)}), so they need "
            f"{counted(len(names), 'number')}, not {len(given)}. They were read as "
            f"({', '.join(given[:12])}{', …' * (len(given) > 12)})."
        )
    for cell, (name, j) in zip(given, names.items(), strict=False):
        start[j] = typed.number(cell, f"Starting weight {name}")
    return start


def carried(settings: ByHand, bias: str, spare: str = "0") -> tuple[str, str]:
    """Starting weights that were typed for `bias`, in today's order; and the bias's own value."""
    given = pasted.numbers(settings.weights)
    width = len(given) - (bias != "none")
    if width != typed.table(settings.table).X.shape[1]:
        return settings.weights, spare
    before = places(replace(settings, bias=bias), width).values()
    cells = {width: spare} | dict(zip(before, given, strict=True))
    return "_".join(cells[j] for j in places(settings, width).values()), cells[width]


def _in_order(settings: ByHand, table: typed.Table) -> typed.Table:
    rows = list(map(str, table.rows))
    wanted = pasted.numbers(settings.visits)
    if settings.order != "listed" or not wanted:
        return table
    if sorted(wanted) != sorted(rows):
        raise DataError(
            f"The list of rows must name each of {listed(rows)} once. To visit a row twice in an "
            "epoch, type it twice in the table."
        )
    order = list(map(rows.index, wanted))
    return table._replace(X=table.X[order], y=table.y[order], rows=table.rows[order])


def cycle(tape: Tape) -> tuple[int, int] | None:
    """If a cyclic run goes round for ever: the step from which it does, and a round's steps."""
    if tape.status != "budget" or tape.model.shrink_formula:  # whose Σ never comes back
        return None
    w = tape.at(range(tape.n_steps + 1)).after
    w = w / (abs(np.diff(w, axis=0)).max(initial=0) or 1)

    def first_repeat(digits: int) -> tuple[int, int] | None:
        seen: dict[tuple[float, ...], int] = {}
        for step, weights in enumerate(w.round(digits).tolist()):
            if (earlier := seen.setdefault((step % tape.epoch, *weights), step)) < step:
                return earlier, step - earlier
        return None

    found = first_repeat(10)
    if not found or found != first_repeat(4):  # it only drew ever nearer to a cycle
        return None
    first, length = found
    restless = (tape.margins[first:] <= 0).any() or tape.step_sizes[first:].any()
    return found if restless and np.allclose(w[first:-length], w[first + length :]) else None


@dataclass(frozen=True, eq=False)
class Exercise(Comparison):
    settings: ByHand
    table: typed.Table
    weights: np.ndarray  # at the start, with the bias last

    @classmethod
    def of(cls, settings: Any) -> Exercise:
        table = _in_order(settings, typed.table(settings.table))
        width, bits = table.X.shape[1], settings.is_perceptron and settings.update == "bits"
        names = tuple(typed.numbered("x", width)), ("0", "1") if bits else ("−1", "+1")
        return cls(Dataset(table.X, table.y, *names), settings, table, _start(settings, width))

    @property
    def start(self) -> tuple[Any, Any]:
        return self.weights[:-1].tolist(), self.weights[-1].item()

    @property
    def context(self) -> Context:
        asked = np.array(list(self.table.asked.values()))
        others = asked, np.full(len(asked), -1)
        return super().context._replace(others=others, bias_first=self.settings.bias == "first")

    @cached_property
    def steps(self) -> int:
        """As set or, for "auto", enough to see a cycle go round twice."""
        if (settings := self.settings).steps != "auto":
            return settings.steps
        most = MAX_STEPS if settings.is_perceptron else EPOCHS * len(self.table.y)
        tape = replace(self, settings=replace(settings, steps=most)).tapes()[0]
        found = settings.is_cyclic and cycle(tape)
        return min(found[0] + 2 * found[1], most) if found else max(tape.n_steps, 1)

    def _run(self, kind: Any) -> list[Any]:
        y = pd.Categorical(self.table.y, [-1, 1])  # an exercise may have rows of one class only
        return [kind(self.settings.picks()[0].model, self.table.X, y, self.steps, *self.start)]

    def trace(self) -> Trace:
        return self._run(Trace)[0]

    def script(self) -> str:
        picks, y = self.settings.picks(), self.table.y.tolist()
        lone = len(set(y)) == 1
        start = zip(("coef_init", "intercept_init"), self.start, strict=True)
        given = dict(start) if self.weights.any() else {}
        lines = [
            *["import pandas as pd"] * lone,
            code.imports(picks, "record"),
            "",
            "X = [",
            *(f"    {x}," for x in self.table.X.tolist()),
            "]",
            f"y = pd.Categorical({y}, categories=[-1, 1])" if lone else f"y = {y}",
            f"model = {code.construct(picks[0])}",
            f"trace = {code.call('record', 'model', 'X', 'y', steps=self.steps, **given)}",
            "print(trace.visits().round(9).to_string())",
            "print(trace.status, trace.coef.round(9), round(trace.intercept, 9))",
        ]
        return "\n".join(lines) + "\n"
