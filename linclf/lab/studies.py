"""From the experiments page's settings to a study, and to its code."""

from typing import NamedTuple

from linclf import experiments
from linclf.experiments import Study
from linclf.lab import code
from linclf.lab.comparison import Entry, entries
from linclf.lab.settings import SLOTS, Values


class Plan(NamedTuple):
    function: str
    quick: Values
    full: Values
    about: str
    slots: tuple[str, ...] = SLOTS
    sets: tuple[str, ...] = ()  # parameters that the study chooses itself


_STREAM = (
    "Two Gaussian classes with means ±(1, 1), each row predicted and then learnt, after Crammer et "
    "al. (2006). All learners see the same streams. "
)
_REPEATS = {"repeats": 10}, {"repeats": 300}
PLANS = {
    "label-noise": Plan(
        "label_noise", *_REPEATS,
        _STREAM + "Labels are flipped at random: PA chases every flip, and a small C does not.",
    ),
    "instance-noise": Plan(
        "instance_noise", *_REPEATS, _STREAM + "Gaussian noise of covariance σI is added to x."
    ),
    "aggressiveness": Plan(
        "aggressiveness", *_REPEATS,
        _STREAM + "C is swept in place of each learner's own; a learner with no C is a flat line.",
        sets=("C",),
    ),
    "length": Plan(
        "stream_length", {"repeats": 50}, {"repeats": 1000},
        _STREAM + "With 2% of labels flipped, a learner that has a C runs with 100 and with 0.001.",
        sets=("C",),
    ),
    "dimension": Plan(
        "samples_against_dimension",
        {"sizes": (100, 1000, 10_000), "trials": 40},
        {"sizes": (1000, 10_000, 100_000), "trials": 1000},
        "Points uniform on a cube in D dimensions are labelled by a random plane through the "
        "origin, and seen once each. The figure is the angle between the learned and true normals.",
        ("solo",),
    ),
}  # fmt: skip


def chosen(values: Values) -> list[Entry]:
    return entries(values, PLANS[values["study"]].slots)


def _arguments(values: Values) -> Values:
    return getattr(PLANS[values["study"]], values["size"]) | {"seed": values["seed"]}


def study(values: Values) -> Study:
    plan, models = PLANS[values["study"]], [entry.model for entry in chosen(values)]
    make = getattr(experiments, plan.function)
    return make(models if plan.slots == SLOTS else models[0], **_arguments(values))


def script(values: Values, stopped_at: int = 0) -> str:
    arguments = _arguments(values)
    if stopped_at:
        arguments["trials" if "trials" in arguments else "repeats"] = stopped_at
    plan, models = PLANS[values["study"]], ", ".join(map(code.construct, chosen(values)))
    models = f"[{models}]" if plan.slots == SLOTS else models
    return (
        f"{code.imports(chosen(values), 'experiments')}\n\n"
        f"study = {code.call(f'experiments.{plan.function}', models, **arguments)}\n"
        "table = study.run(n_jobs=-1)\nprint(table.to_string())\n"
    )
