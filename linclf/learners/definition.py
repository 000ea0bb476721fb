"""What defines a learner: its rule, its parameters and the formulas that a reader is shown."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar, dataclass_transform

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from linclf.engine import loop, orders
from linclf.engine.run import Data, Rule, Run
from linclf.learners import inputs
from linclf.learners.inputs import Parameter
from linclf.learners.linear import LinearModel

T = TypeVar("T")


@dataclass_transform()
def learner(cls: type[T]) -> type[T]:
    """Give a class an `__init__` that stores its annotated parameters, as scikit-learn expects."""
    return dataclass(repr=False, eq=False)(cls)


class DivergenceWarning(ConvergenceWarning):
    """The weights grew without bound. `status_` is "diverged"."""


@learner
class Definition(LinearModel):
    """A rule, and the parameters that all rules share."""

    _: KW_ONLY
    max_epochs: int | str = "auto"
    fit_intercept: bool = True
    class_weight: dict[Any, float] | str | None = None
    random_state: Any = 0

    name: ClassVar[str]
    rule: ClassVar[Callable[..., float]]  # (margin, norm, row's weight, *parameters) -> step
    parameters: ClassVar[dict[str, Parameter]] = {}
    keep: ClassVar[int] = loop.LAST

    # What a reader is shown. A symbol in braces can be replaced by its value at a step.
    formula: ClassVar[str]  # the step
    loss: ClassVar[str] = "max(0, 1 − {m})"
    terms: ClassVar[dict[str, str]] = {}  # the formulas of any other symbols in it
    margin_lines: ClassVar[bool] = True  # whether the rule aims at a margin of 1
    cost: ClassVar[str] = "hinge_loss"  # the column of the history that it tries to lower
    cap: ClassVar[str | None] = None  # the parameter that limits its step

    @property
    def title(self) -> str:
        """The name with the rule's parameters, such as "PA-I (C = 0.01)"."""
        shown = []
        for name, spec in self.parameters.items():
            value = getattr(self, name)
            shown.append(f"{spec.symbol} = {value if value == 'auto' else format(value, 'g')}")
        return f"{self.name} ({', '.join(shown)})" if shown else self.name

    def symbols(self, margin: np.ndarray, norm: np.ndarray, step: np.ndarray) -> dict[str, Any]:
        """The values of the formulas' symbols, other than m, the norm and the step."""
        own = {spec.symbol: getattr(self, name) for name, spec in self.parameters.items()}
        return own | {"ℓ": np.maximum(0, 1 - margin)}

    def _rule(self, data: Data) -> Rule:
        values = tuple(getattr(self, name) for name in self.parameters)
        return Rule(type(self).rule, values, keep=self.keep)

    def _why_diverged(self, run: Run, data: Data, start: np.ndarray) -> str | None:
        """A sentence if this finished run diverged."""
        if run.status == loop.DIVERGED:
            return "The weights grew too large for floating point. Rescale the features."
        return None

    @property
    def _order(self) -> str:
        return getattr(self, "order", "cyclic")

    def _new_runs(self, rule: Rule, coef: Any, intercept: Any) -> np.ndarray:
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        start = inputs.starting_weights(coef, intercept, len(positives), self.n_features_in_)
        if not self.fit_intercept and start[:, -1].any():
            raise ValueError("intercept_init needs fit_intercept=True.")
        self._runs = [
            Run.start(rule, w, self.fit_intercept, positive)
            for w, positive in zip(start, positives, strict=True)
        ]
        return start

    def _check_parameters(self) -> None:
        for name, spec in self.parameters.items():
            spec.check(name, getattr(self, name))
        if self.max_epochs != "auto":
            inputs.check_count("max_epochs", self.max_epochs)
        inputs.check_choice("order", self._order, orders.ORDERS)
        inputs.check_choice("fit_intercept", self.fit_intercept, (True, False))

    def _warn(self, reasons: list[str | None]) -> None:
        if reason := next(filter(None, reasons), None):
            files = [Path(frame.filename) for frame in inspect.stack(0)]
            level = next(k for k, file in enumerate(files, 1) if file.parent != files[0].parent)
            warnings.warn(f"{self.name} diverged. {reason}", DivergenceWarning, stacklevel=level)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Put every attribute back if the block fails or is interrupted."""
        before = dict(self.__dict__)
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise
