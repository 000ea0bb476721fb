"""From a page's settings to its data, its learners and their runs."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from linclf import datasets
from linclf.datasets import Dataset
from linclf.datasets.limits import DataError
from linclf.datasets.preparing import Prepared
from linclf.lab.settings import MAX_STEPS, SLOTS, Values, parameters
from linclf.learners import LEARNERS
from linclf.learners.base import Learner, OnlineLearner
from linclf.trace import Tape, Trace


class Entry(NamedTuple):
    """A chosen learner."""

    id: str
    arguments: Values

    @property
    def model(self) -> Learner:
        return LEARNERS[self.id](**self.arguments)

    @property
    def title(self) -> str:
        return self.model.title


def entries(values: Values, slots: tuple[str, ...] = SLOTS) -> list[Entry]:
    chosen = []
    for slot in slots:
        if values[slot] != "none":
            arguments = parameters(values, slot)
            if "order" in values and issubclass(LEARNERS[values[slot]], OnlineLearner):
                arguments |= {"order": values["order"], "random_state": values["seed"]}
            chosen.append(Entry(values[slot], arguments))
    if not chosen:
        raise DataError("No learner is chosen: add one to see it learn.")
    return chosen


def data_call(page: str, v: Values) -> tuple[str, Values]:
    """The function of `linclf.datasets` that makes a page's data, and its arguments."""
    if page == "iris":
        features = [v[key].replace("-", " ") for key in ("x1", "x2")]
        own = {"positive": v["plus"], "negative": v["minus"], "features": features}
        return "iris", own | {"scaling": v["scaling"]}
    shared = {key: v[key] for key in ("noise", "scaling", "seed")}
    if page == "blobs":
        means = [(v["plus1"], v["plus2"]), (v["minus1"], v["minus2"])]
        return "blobs", {"n": v["n"], "means": means, "spread": v["spread"]} | shared
    own = {"n": v["n"], "weights": (v["true1"], v["true2"]), "bias": v["trueb"]}
    return "true_boundary", own | shared


def dataset(page: str, values: Values) -> Dataset:
    name, arguments = data_call(page, values)
    try:
        data = getattr(datasets, name)(**arguments).edited(values.get("edits", ()))
    except ValueError as error:
        raise DataError(str(error)) from None
    if len(np.unique(data.y)) < 2:
        raise DataError(
            "These settings leave only one class, so there is nothing to separate. "
            "Change the data, or undo an edit."
        )
    return data


@dataclass(frozen=True, eq=False)
class Comparison:
    """Some learners, and everything that their runs share."""

    data: Dataset | Prepared
    values: Values

    @property
    def entries(self) -> list[Entry]:
        return entries(self.values)

    @property
    def steps(self) -> int:
        """As set or, for "auto", 20 epochs, but on large data fewer and at least one."""
        n, width = self.data.X.shape
        auto = max(n, min(20 * n, 150_000, 10_000_000 // width))
        return self.values["steps"] or min(auto, MAX_STEPS)

    @property
    def start(self) -> tuple[Any, Any]:
        v = self.values
        if v["start"] == "small":
            return datasets.small_weights(self.data.X.shape[1], v["seed"])
        return ([v["w1"], v["w2"]], v["b"]) if v["start"] == "chosen" else (None, None)

    @property
    def is_long(self) -> bool:
        return self.steps * len(self.entries) > 500_000

    def tapes(self) -> list[Tape]:
        """Each learner's run. Training again is cheaper than keeping them."""
        return self._run(Tape)

    def traces(self) -> list[Trace]:
        """The runs with their histories, which four at a time must fit a small server."""
        return self._run(partial(Trace, max_weights=750_000))

    def _run(self, kind: Any) -> list[Any]:
        X, y = self.data.X, self.data.y
        try:
            return [kind(entry.model, X, y, self.steps, *self.start) for entry in self.entries]
        except ValueError as error:
            raise DataError(str(error)) from None
