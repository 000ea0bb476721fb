"""The experiments page's settings, and from them a study and its code."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, NamedTuple

from linclf import experiments
from linclf.experiments import Study
from linclf.lab import code
from linclf.lab.fields import Choice, Pick
from linclf.lab.settings import SEED, SLOTS, Settings, slot


class Plan(NamedTuple):
    title: str
    function: str
    quick: dict[str, Any]
    full: dict[str, Any]
    about: str
    solo: bool = False  # whether it takes one learner
    sets: tuple[str, ...] = ()  # parameters that the study chooses itself


_STREAM = (
    "Two Gaussian classes with means ±(1, 1), each row predicted and then learnt, after Crammer et "
    "al. (2006). All learners see the same streams. "
)
_REPEATS = {"repeats": 10}, {"repeats": 300}
PLANS = {
    "label-noise": Plan(
        "Label noise", "label_noise", *_REPEATS,
        _STREAM + "Labels are flipped at random: PA chases every flip, and a small C does not.",
    ),
    "instance-noise": Plan(
        "Instance noise", "instance_noise", *_REPEATS,
        _STREAM + "Gaussian noise of covariance σI is added to x."
    ),
    "aggressiveness": Plan(
        "Aggressiveness C", "aggressiveness", *_REPEATS,
        _STREAM + "C is swept in place of each learner's own; a learner with no C is a flat line.",
        sets=("C",),
    ),
    "length": Plan(
        "Length of the stream", "stream_length", {"repeats": 50}, {"repeats": 1000},
        _STREAM + "With 2% of labels flipped, a learner that has a C runs with 100 and with 0.001.",
        sets=("C",),
    ),
    "dimension": Plan(
        "Samples against dimension", "samples_against_dimension",
        {"sizes": (100, 1000, 10_000), "trials": 40},
        {"sizes": (1000, 10_000, 100_000), "trials": 1000},
        "Points uniform on a cube in D dimensions are labelled by a random plane through the "
        "origin, and seen once each. The figure is the angle between the learned and true normals.",
        solo=True,
    ),
}  # fmt: skip


_STUDY = Choice("Experiment", {key: plan.title for key, plan in PLANS.items()}, section="")


@dataclass(frozen=True)
class Experiments(Settings):
    path, title = "experiments", "Experiments"
    preferred: ClassVar = {"pa1": {"C": 0.001}, "pa2": {"C": 0.001}}

    study: Annotated[str, _STUDY] = "label-noise"
    size: Annotated[str, Choice("Size", {"quick": "Quick", "full": "Full"}, section=None)] = "quick"
    seed: Annotated[int, replace(SEED, section="")] = 0
    solo: Annotated[Pick | None, slot("Learner", online=True)] = Pick.of("perceptron")
    l1: Annotated[Pick | None, slot("Learner 1", online=True)] = Pick.of("pa")
    l2: Annotated[Pick | None, slot("Learner 2", online=True)] = Pick.of("pa1", C=0.001)
    l3: Annotated[Pick | None, slot("Learner 3", online=True)] = Pick.of("pa2", C=0.001)
    l4: Annotated[Pick | None, slot("Learner 4", online=True)] = None

    @property
    def plan(self) -> Plan:
        return PLANS[self.study]

    def shows(self, key: str) -> bool:
        if key in (*SLOTS, "solo") and self.plan.solo != (key == "solo"):
            return False
        return key.partition(".")[2] not in self.plan.sets and super().shows(key)

    def arguments(self) -> dict[str, Any]:
        return getattr(self.plan, self.size) | {"seed": self.seed}


def study(settings: Experiments) -> Study:
    plan, models = settings.plan, [pick.model for pick in settings.picks()]
    make = getattr(experiments, plan.function)
    return make(models[0] if plan.solo else models, **settings.arguments())


def script(settings: Experiments, stopped_at: int = 0) -> str:
    plan, arguments = settings.plan, settings.arguments()
    if stopped_at:
        arguments["trials" if "trials" in arguments else "repeats"] = stopped_at
    models = ", ".join(map(code.construct, settings.picks()))
    call = code.call(
        f"experiments.{plan.function}", models if plan.solo else f"[{models}]", **arguments
    )
    return (
        f"{code.imports(settings.picks(), 'experiments')}\n\nstudy = {call}\n"
        "table = study.run(n_jobs=-1)\nprint(table.to_string())\n"
    )
