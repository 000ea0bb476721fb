"""Learners as River classifiers. River is optional, and is imported only here."""

import struct
from collections.abc import Mapping
from copy import deepcopy
from math import isfinite
from operator import itemgetter
from typing import Any

import numpy as np
from river import base
from sklearn.base import clone

from linclf.learners.base import Learner
from linclf.learners.growing import GrowingTrainer
from linclf.learners.logistic import chances
from linclf.learners.passive_aggressive import PA1

# How to read a dict: its keys, a function to its values in column order, the columns, a packer.
_Layout = tuple[tuple[Any, ...], Any, np.ndarray, struct.Struct]


class RiverClassifier(base.Classifier):
    """A linclf learner whose rows are dicts. Keys may come and go, and classes appear at any time.

    >>> from linclf import AROW
    >>> model = to_river(AROW())
    >>> for x, y in [({"cheap": 1, "pills": 2}, "spam"), ({"lunch": 1}, "ham")]:
    ...     model.learn_one(x, y)
    >>> model.predict_one({"pills": 2, "now": 1})
    'spam'
    """

    def __init__(self, learner: Learner) -> None:
        if not isinstance(learner, Learner) or not learner.row_by_row:
            raise ValueError(f"River needs a linclf learner of one row at a time, not {learner!r}.")
        if learner.__sklearn_is_fitted__():
            raise ValueError("This learner is fitted, and River would start again: give a new one.")
        self.learner, self._settings = learner, dict(vars(learner))
        self._trainer = GrowingTrainer(clone(learner))
        self._columns: dict[Any, int] = {}
        self._layout = self._lay_out({})

    @classmethod
    def _unit_test_params(cls) -> Any:
        yield {"learner": PA1()}

    @property
    def _multiclass(self) -> bool:
        return True

    def _lay_out(self, x: dict[Any, Any]) -> _Layout:
        """In one order whatever the dict's own, so that sums round alike."""
        _check_kind(x)
        known = sorted(filter(self._columns.__contains__, x), key=self._columns.__getitem__)
        values = itemgetter(*known) if len(known) > 1 else lambda x: [x[key] for key in known]
        columns = np.array([self._columns[key] for key in known], np.int32)
        return tuple(x), values, columns, struct.Struct(f"{len(known)}d")

    def learn_one(self, x: dict[Any, Any], y: Any, w: float = 1.0) -> None:
        if self.learner.__dict__ != self._settings:
            self._trainer.change(self.learner.get_params())
            self._settings = dict(vars(self.learner))
        trainer, (keys, values, columns, packer) = self._trainer, self._layout
        if tuple(x) != keys or y not in trainer.codes:
            keys, values, columns, packer = self._meet(x, y)
        try:
            packer.pack_into(trainer.values, 0, *values(x))
        except struct.error:
            _check(x)
            raise
        if not trainer.learn(columns, y, w):
            _check(x)
            trainer.give_up()

    def _meet(self, x: dict[Any, Any], y: Any) -> _Layout:
        """Make room for any new keys and a new label."""
        _check_kind(x)
        new = sorted((key for key in x if key not in self._columns), key=repr)
        if new or y not in self._trainer.codes:
            _check(x)
            self._trainer.grow(len(self._columns) + len(new), y)
            self._columns.update(zip(new, range(len(self._columns), 2**31), strict=False))
        self._layout = self._lay_out(x)
        return self._layout

    def _scores(self, x: dict[Any, Any]) -> list[float]:
        keys, values, columns, packer = self._layout
        if tuple(x) != keys:
            keys, values, columns, packer = self._lay_out(x)
        try:
            packed = packer.pack(*values(x))
        except struct.error:
            _check(x)
            raise
        scores = []
        for scorer in self._trainer.scorers:
            scores.append(score := scorer(packed, columns))
            if not isfinite(score):
                _check(x)
        return scores

    def predict_one(self, x: dict[Any, Any], **_: Any) -> Any:
        if len(labels := self._trainer.labels) < 2:
            return labels[0] if labels else None
        scores = self._scores(x)
        return labels[scores[0] > 0 if len(scores) == 1 else scores.index(max(scores))]

    def predict_proba_one(self, x: dict[Any, Any], **_: Any) -> dict[Any, float]:
        if not hasattr(self.learner, "predict_proba"):
            raise NotImplementedError(
                f"{self.learner.name} has no probabilities: wrap a logistic learner."
            )
        if len(labels := self._trainer.labels) < 2:
            return dict.fromkeys(labels, 1.0)
        return dict(zip(labels, chances(np.array([self._scores(x)]))[0].tolist(), strict=True))

    def clone(self, new_params: Any = None, include_attributes: bool = False) -> Any:
        twin = super().clone(new_params)
        if include_attributes:
            twin.__setstate__(deepcopy(self.__getstate__()) | {"learner": twin.learner})
        return twin

    def __getstate__(self) -> dict[str, Any]:
        learnt = {"model": self._trainer.model, "labels": self._trainer.labels}
        return {"format": 1, "learner": self.learner, "columns": self._columns} | learnt

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self.learner, self._columns, self._settings = saved["learner"], saved["columns"], {}
        self._trainer = GrowingTrainer(saved["model"], saved["labels"])
        self._layout = self._lay_out({})


def _check_kind(x: Any) -> None:
    if not isinstance(x, Mapping):
        raise ValueError(f"A row must be a dict of features, not a {type(x).__name__}.")


def _check(x: dict[Any, Any]) -> None:
    for key, value in x.items():
        if not (hasattr(value, "__float__") and np.ndim(value) == 0 and abs(float(value)) < 1e50):
            raise ValueError(f"Feature {key!r} must be a number within ±1e50, not {value!r}.")


def to_river(learner: Learner) -> RiverClassifier:
    return RiverClassifier(learner)
