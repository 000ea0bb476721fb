"""The one table of settings: it gives the controls, their limits and the links' keys.

Keys and option ids are a stored format. A link writes every value out, so defaults may change.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from linclf.datasets.builtin import IRIS_FEATURES, IRIS_SPECIES, SCALINGS
from linclf.lab.fields import Choice, Edits, Field, Number, Switch
from linclf.learners import LEARNERS
from linclf.learners.base import Learner, OnlineLearner

Values = dict[str, Any]
SLOTS = ("l1", "l2", "l3", "l4")
MAX_STEPS = 1_000_000
MAX_SEED = 2**31 - 1

_SPECIES = {name: name for name in IRIS_SPECIES}
_FEATURES = {name.replace(" ", "-"): name for name in IRIS_FEATURES}
_ORDERS = {"cyclic": "As stored", "shuffle": "Shuffled each epoch", "random": "Drawn at random"}
_STARTS = {"zero": "Zero", "small": "Small random", "chosen": "Chosen"}


def _learners(*ids: str, among: type[Learner] = Learner) -> list[Field]:
    names = {key: cls.name for key, cls in LEARNERS.items() if issubclass(cls, among)}
    chosen = [*ids, *["none"] * len(SLOTS)]
    return [
        Choice(slot, f"Learner {slot[1]}", chosen[k], names | {"none": "None"})
        for k, slot in enumerate(SLOTS)
    ]


def _coordinate(key: str, label: str, default: float, limit: float = 100.0) -> Number:
    return Number(key, label, default, -limit, limit, 0.5)


_SIZE = Number("n", "Points", 100, 2, 2000, 10)
_NOISE = Number(
    "noise", "Label noise", 0.0, 0.0, 0.5, 0.01, slider=True, help="The chance of a flipped label"
)
_SCALING = Choice("scaling", "Scaling", "raw", {name: name.capitalize() for name in SCALINGS})
_ORDER = Choice("order", "Order of rows", "shuffle", _ORDERS)
_STEPS = Number("steps", "Steps", 5000, 1, MAX_STEPS, 1000, help="A step visits one row")
_SEED = Number("seed", "Seed", 0, 0, MAX_SEED, 1)
_START = [
    Choice("start", "Starting weights", "zero", _STARTS),
    _coordinate("w1", "w₁", 1.0),
    _coordinate("w2", "w₂", 1.0),
    _coordinate("b", "b", 1.0),
]
_PRESENT = Switch("present", "Presentation: hide the controls", False)
_VIEW = [
    Switch("log", "Log step axis", True, help="Most learning happens in the first hundred steps"),
    Number("step", "Step", None, 0, MAX_STEPS, blank="end"),
    _PRESENT,
]
_OVERLAY = Switch("widest", "Maximum-margin line", False, help="Drawn if a line separates the data")
_DRAWN = [Edits("edits", "Edited points", ()), _SCALING, _ORDER, _STEPS, _SEED, *_START, _OVERLAY]

STUDIES = {
    "label-noise": "Label noise",
    "instance-noise": "Instance noise",
    "aggressiveness": "Aggressiveness C",
    "length": "Length of the stream",
    "dimension": "Samples against dimension",
}

PAGES: dict[str, list[Field]] = {
    "blobs": [
        _SIZE,
        _coordinate("plus1", "Mean of +1: x₁", 1.0),
        _coordinate("plus2", "Mean of +1: x₂", 3.5),
        _coordinate("minus1", "Mean of −1: x₁", 4.0),
        _coordinate("minus2", "Mean of −1: x₂", 1.5),
        Number("spread", "Spread (s.d.)", 0.7, 0.0, 5.0, 0.05, slider=True),
        _NOISE,
        *_DRAWN,
        *_learners("perceptron", "adaline-sgd", "pa"),
        *_VIEW,
    ],
    "true-boundary": [
        _SIZE,
        _coordinate("true1", "True w₁", 1.3),
        _coordinate("true2", "True w₂", -2.0),
        _coordinate("trueb", "True b", -0.3),
        _NOISE,
        *_DRAWN,
        *_learners("perceptron", "pa", "pa2"),
        *_VIEW,
    ],
    "iris": [
        Choice("plus", "Class +1", "versicolor", _SPECIES),
        Choice("minus", "Class −1", "virginica", _SPECIES),
        Choice("x1", "Feature x₁", "petal-length", _FEATURES),
        Choice("x2", "Feature x₂", "petal-width", _FEATURES),
        replace(_SCALING, default="centred"),
        replace(_ORDER, default="random"),
        replace(_STEPS, default=100_000),
        _SEED,
        *_START,
        _OVERLAY,
        *_learners("pa", "pa1", "pa2"),
        *_VIEW,
    ],
    "your-data": [
        Number("held", "Held-out share", 0.25, 0.05, 0.5, 0.05, slider=True),
        replace(_SCALING, default="standardised"),
        _ORDER,
        replace(_STEPS, default=None, blank="auto"),
        _SEED,
        Choice("start", "Starting weights", "zero", {k: _STARTS[k] for k in ("zero", "small")}),
        *_learners("averaged", "pa1", "arow"),
        *_VIEW,
    ],
    "experiments": [
        Choice("study", "Experiment", "label-noise", STUDIES),
        Choice("size", "Size", "quick", {"quick": "Quick", "full": "Full"}),
        _SEED,
        *_learners("pa", "pa1", "pa2", among=OnlineLearner),
        replace(_learners("perceptron", among=OnlineLearner)[0], key="solo", label="Learner"),
        _PRESENT,
    ],
}

# Where a page's own default for a parameter differs from the library's.
_PARAMETERS = {
    "iris": {"pa1": {"C": 0.01}, "pa2": {"C": 0.01}},
    "your-data": {"pa1": {"C": 0.01}, "pa2": {"C": 0.01}},
    "experiments": {"pa1": {"C": 0.001}, "pa2": {"C": 0.001}},
}


def parameter_fields(page: str, slot: str, learner: str) -> list[Number]:
    """A chosen learner's own settings, with keys such as `l2.C`."""
    if learner == "none":
        return []
    cls, own = LEARNERS[learner], _PARAMETERS.get(page, {}).get(learner, {})
    found = []
    for name, spec in cls.parameters.items():
        default = own.get(name, getattr(cls, name))
        found.append(
            Number(
                f"{slot}.{name}",
                spec.symbol,
                None if default == "auto" else default,
                spec.low + (1e-6 if spec.low else 1e-12),
                min(spec.high - 1e-6, 1e6),
                blank="auto" if spec.auto else None,
                help=spec.meaning,
            )
        )
    return found


def fields(page: str, values: Values) -> Iterator[Field]:
    """A page's settings. A learner's own follow it, and are looked up in `values` only then."""
    for field in PAGES[page]:
        yield field
        if field.key in (*SLOTS, "solo"):
            yield from parameter_fields(page, field.key, values[field.key])


def settled(page: str, given: Values) -> Values:
    """Exactly the page's settings: those given, and defaults for the rest."""
    values: Values = {}
    for field in fields(page, values):
        values[field.key] = given.get(field.key, field.default)
    return values


def line_up(*learners: tuple[str, Values]) -> Values:
    """The settings that choose these (id, parameters) and no other learner."""
    values: Values = dict.fromkeys(SLOTS, "none")
    for slot, (learner, parameters) in zip(SLOTS, learners, strict=False):
        values[slot] = learner
        values |= {f"{slot}.{name}": value for name, value in parameters.items()}
    return values


def parameters(values: Values, slot: str) -> Values:
    """The library's arguments for the learner in a slot."""
    own = {name: values[f"{slot}.{name}"] for name in LEARNERS[values[slot]].parameters}
    return {name: "auto" if value is None else value for name, value in own.items()}


PA_TRIO = line_up(("pa", {}), ("pa1", {"C": 0.01}), ("pa2", {"C": 0.01}))
