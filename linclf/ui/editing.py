"""Editing the points of a synthetic data set."""

import math
from typing import Any

import numpy as np

from linclf.datasets import Dataset
from linclf.lab.comparison import Comparison
from linclf.lab.fields import MAX_COORDINATE, MAX_EDITS
from linclf.lab.settings import PA_TRIO
from linclf.ui.state import State


def undo(state: State) -> None:
    state.change(edits=state.settings.edits[:-1])


def apply(state: State, data: Dataset, request: list[Any]) -> None:
    """Do what the player's editing tools asked for."""
    match request:
        case ["undo"]:
            undo(state)
        case ["clear"]:
            state.change(edits=())
        case _ if len(state.settings.edits) >= MAX_EDITS:
            state.notices = [f"A link holds up to {MAX_EDITS} edits. Undo some to make more."]
        case ["outlier"]:
            _throw_outlier(state, data)
        case ["add", x1, x2, (1 | -1) as label]:
            _keep(state, ("add", *_raw(data, x1, x2), label))
        case [("flip" | "remove") as action, int(row)] if 0 <= row < len(data.y):
            _keep(state, (action, row))


def _keep(state: State, edit: tuple[Any, ...]) -> None:
    state.change(edits=(*state.settings.edits, edit))


def _raw(data: Dataset, x1: float, x2: float) -> list[float]:
    """A clicked place in the data's raw units, to about a screen's precision."""
    raw = (np.array([x1, x2]) * data.scale + data.offset).clip(-MAX_COORDINATE, MAX_COORDINATE)
    digits = 3 - math.floor(math.log10(np.ptp(data.X * data.scale, axis=0).min() or 1))
    return [round(float(x), digits) for x in raw]


def _throw_outlier(state: State, data: Dataset) -> None:
    """Add a +1 point deep among the −1 points, and go to PA's last visit to it."""
    plus, minus = (data.X[data.y == label].mean(axis=0) for label in (1, -1))
    _keep(state, ("add", *_raw(data, *(minus + (minus - plus) / 4)), 1))
    (tape,) = Comparison.of(state.settings.with_learners(PA_TRIO[0])).tapes()
    visits = np.flatnonzero(tape.rows == len(data.y))
    state.jump(
        state.settings.with_learners(*PA_TRIO), int(visits[-1]) + 1 if len(visits) else "end"
    )
