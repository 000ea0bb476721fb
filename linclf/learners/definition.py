"""What a learner's file declares with: the `learner` decorator, and the form of a bound."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, dataclass_transform

from linclf.engine.rules import parameter_names


@dataclass_transform()
def learner[T](cls: type[T]) -> type[T]:
    """Give a class an `__init__` that stores its annotated parameters, as scikit-learn expects."""
    return dataclass(repr=False, eq=False)(cls)


class Theorem(NamedTuple):
    """A bound on a run from w = 0. R is the largest ‖x‖, with the bias's 1 in it.

    `limit` takes the learner, R², and a function of (C, p) that gives ‖u‖² + 2C·Σℓ*ᵖ for a good
    fixed u. With no `limit`, the bound is (R/γ)², which holds for separable data alone.
    """

    source: str
    quantity: str  # "updates", "mistakes" or "Σℓ²"
    formula: str
    limit: Callable[[Any, float, Callable[[float, int], float]], float] | None = None


def check_rules(cls: Any) -> None:
    """Refuse a class whose rules and parameters do not match by name."""
    rules = [rule for name in ("rule", "shrink") if (rule := getattr(cls, name, None))]
    offered = {spec.passed_as or name: name for name, spec in cls.parameters.items()}
    for rule in rules:
        arguments = inspect.signature(rule).parameters
        kinds = [argument.kind for argument in arguments.values()]
        if len(kinds) < 3 or max(kinds) > inspect.Parameter.POSITIONAL_OR_KEYWORD:
            raise TypeError(
                f"{rule.__name__} must take a margin, a norm and a weight, and then its "
                "parameters, all as plain arguments."
            )
        for name in parameter_names(rule):
            if name not in offered and arguments[name].default is inspect.Parameter.empty:
                raise TypeError(
                    f"{rule.__name__} takes {name!r}, which is not among the parameters of "
                    f"{cls.__name__}: {list(offered)}."
                )
    taken = {name for rule in rules for name in parameter_names(rule)}
    fields = {name for parent in cls.__mro__ for name in inspect.get_annotations(parent)}
    for passed, name in offered.items():
        if rules and passed not in taken:
            raise TypeError(f"{cls.__name__} has the parameter {name!r}, which its rule ignores.")
        if name not in fields:
            raise TypeError(
                f"{cls.__name__} must annotate its parameter, as `{name}: float = 1.0`."
            )
