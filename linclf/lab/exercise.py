"""From the settings of an exercise by hand to its rows, its run and its code."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched, product
from typing import Any

import numpy as np
import pandas as pd

from linclf.datasets import Dataset
from linclf.datasets.tables.phrases import counted, listed
from linclf.errors import DataError
from linclf.joint import JOINT_LEARNERS, record_joint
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


def _with_every_class(settings: ByHand, table: typed.Table) -> typed.Table:
    """Lettered classes may go on past the last that has a row, if they have starting weights."""
    sets, more = divmod(
        len(pasted.numbers(settings.weights)), len(places(settings, table.X.shape[1]))
    )
    if "A" in table.classes and not more and sets > len(table.classes):
        return table._replace(classes=tuple(typed.LETTERS[:sets]))
    return table


def _check_joint(settings: ByHand, table: typed.Table) -> None:
    absent = [name for k, name in enumerate(table.classes) if k not in table.y]
    if absent and not settings.weights:
        raise DataError(
            f"No row is of class {absent[0]}, though one is of class {table.classes[-1]}. If that "
            "is meant, give each class starting weights."
        )
    if len(table.classes) < 3:
        raise DataError(
            "Letters are for three or more classes: add a row of class C, or give each class "
            "starting weights. For two classes, use +1 and -1."
        )
    if type(model := settings.picks()[0].model) not in JOINT_LEARNERS:
        names = listed([learner.name for learner in JOINT_LEARNERS])
        raise DataError(f"{model.name} takes two classes here. These take more: {names}.")


def _start(settings: ByHand, table: typed.Table) -> np.ndarray:
    names, given = places(settings, table.X.shape[1]), pasted.numbers(settings.weights)
    whose = [f" of class {name}" for name in table.classes] or [""]
    start, needed = np.zeros((len(whose), table.X.shape[1] + 1)), len(whose) * len(names)
    if given and len(given) != needed:
        for cell in given:  # a word is the likelier cause
            typed.number(cell, "Starting weights")
        each = f" for each of {listed(table.classes)}" if table.classes else ""
        raise DataError(
            f"The starting weights are ({', '.join(names)}){each}, so they need "
            f"{counted(needed, 'number')}, not {len(given)}. They were read as "
            f"({', '.join(given[:12])}{', …' * (len(given) > 12)})."
            + " If there is no bias, set Bias to None."
            * (len(given) == table.X.shape[1] * len(whose))
        )
    for cell, (k, name) in zip(given, product(range(len(whose)), names), strict=False):
        start[k, names[name]] = typed.number(cell, f"Starting weight {name}{whose[k]}")
    return start if table.classes else start[0]


def carried(settings: ByHand, bias: str, spare: str = "0") -> tuple[str, str]:
    """Starting weights that were typed for `bias`, in today's order; and the biases' own values."""
    given, width = pasted.numbers(settings.weights), typed.table(settings.table).X.shape[1]
    before = places(replace(settings, bias=bias), width).values()
    sets, more = divmod(len(given), len(before))
    classes = typed.table(settings.table).classes
    least = max(3, len(classes)) if classes else 1
    if more or not least <= sets <= (len(typed.LETTERS) if "A" in classes else least):
        return settings.weights, spare
    weights, biases = [], []
    for own, kept in zip(
        batched(given, len(before), strict=True), [*spare.split("_"), *["0"] * sets], strict=False
    ):
        cells = {width: kept} | dict(zip(before, own, strict=True))
        weights += [cells[j] for j in places(settings, width).values()]
        biases.append(cells[width])
    return "_".join(weights), "_".join(biases)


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
    w = tape.at(range(tape.n_steps + 1)).after.reshape(tape.n_steps + 1, -1)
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
    weights: np.ndarray  # at the start, with the bias last; if joint, a row a class

    @classmethod
    def of(cls, settings: Any) -> Exercise:
        table = _with_every_class(settings, _in_order(settings, typed.table(settings.table)))
        start = _start(settings, table)
        if table.classes:
            _check_joint(settings, table)
        width, bits = table.X.shape[1], settings.is_perceptron and settings.update == "bits"
        classes = table.classes or (("0", "1") if bits else ("−1", "+1"))
        data = Dataset(table.X, table.y, tuple(typed.numbered("x", width)), classes)
        return cls(data, settings, table, start)

    @property
    def start(self) -> tuple[Any, Any]:
        return self.weights[..., :-1].tolist(), self.weights[..., -1].tolist()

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

    @property
    def _labels(self) -> list[Any]:
        classes, y = self.table.classes, self.table.y.tolist()
        return [classes[k] for k in y] if classes else y

    @property
    def _joint(self) -> dict[str, Any]:
        """The arguments that `record_joint` has beyond those of `record`."""
        if not (classes := list(self.table.classes)):
            return {}
        own = {"mistakes_only": True} if self.settings.mistakes_only else {}
        return {"winner": self.settings.winner, "classes": classes, **own}

    def _run(self, kind: Any) -> list[Any]:
        model, X, y = self.settings.picks()[0].model, self.table.X, self._labels
        if self._joint:
            return [record_joint(model, X, y, self.steps, *self.start, **self._joint)]
        both = pd.Categorical(y, [-1, 1])  # an exercise may have rows of one class only
        return [kind(model, X, both, self.steps, *self.start)]

    def trace(self) -> Trace:
        return self._run(Trace)[0]

    def script(self) -> str:
        picks, y = self.settings.picks(), self._labels
        lone, record = len(set(y)) == 1 and not self._joint, "record" + "_joint" * bool(self._joint)
        start = zip(("coef_init", "intercept_init"), self.start, strict=True)
        given = (dict(start) if self.weights.any() else {}) | self._joint
        table = "print(trace.visits().round(9).to_string())  # it counts rows from 0"
        if self._joint:
            table = "print(trace.to_frame().round(9).to_string())  # a line an update"
        lines = [
            *["import pandas as pd"] * lone,
            code.imports(picks, record),
            "",
            "X = [",
            *(f"    {x}," for x in self.table.X.tolist()),
            "]",
            f"y = pd.Categorical({y}, categories=[-1, 1])" if lone else f"y = {y}",
            f"model = {code.construct(picks[0])}",
            f"trace = {code.call(record, 'model', 'X', 'y', steps=self.steps, **given)}",
            table,
            "print(trace.status, trace.coef.round(9), trace.model.intercept_.round(9))",
        ]
        return "\n".join(lines) + "\n"
