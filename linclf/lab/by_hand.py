"""The settings of the page for exercises by hand: a typed table, and a book's conventions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

from linclf.errors import DataError
from linclf.lab import pasted, typed
from linclf.lab.fields import Choice, Field, Pick, Words
from linclf.lab.settings import LEARNING, SEED, STEPS, Training, slot
from linclf.learners import LEARNERS, Perceptron

MAX_STEPS = 2000
GATES = {
    name: "0_0_{}~0_1_{}~1_0_{}~1_1_{}".format(*labels)
    for name, labels in {"AND": "0001", "OR": "0111", "NAND": "1110", "XOR": "0110"}.items()
}
TARGETS = {"yx": None, "signs": (-1, 1), "bits": (0, 1)}
UPDATES = {
    "yx": "η·y·x, with y = ±1",
    "signs": "η·(y − ŷ)·x, with y = ±1",
    "bits": "η·(y − ŷ)·x, with y = 0 or 1",
}
TIES = {
    "mistake": "a mistake",
    "positive": "the positive class",
    "negative": "the negative class",
    "halfway": "halfway between the classes",
}
WINNERS = {"first": "the first class", "last": "the last class", "none": "neither: a mistake"}
_MIRA = (
    "For MIRA, type rows of three or more classes, choose PA-I (or PA, if the step has no cap C), "
    "and set Update to only after a mistake."
)
_WHEN = {"short": "if the lead is under 1", "mistake": "only after a mistake (MIRA)"}
_BIASES = {"last": "b, last", "first": "w₀, first", "none": "None"}
_ORDERS = {"cyclic": "As typed", "listed": "As listed below"}
_ORDERS |= {"shuffle": "Shuffled each epoch", "random": "Drawn at random"}
_STEPS = replace(
    STEPS, high=MAX_STEPS, blank="auto", beside=True,
    help="A step visits one row. With auto, a perceptron runs until it stops or repeats, and any "
    "other learner for up to 5 epochs.",
)  # fmt: skip
_KEYS = "table weights visits l1 update ties when winner bias steps order seed step panel"
_KEYS += " present topic question hide"


def _listed(text: str) -> str:
    return "_".join(pasted.numbers(text))


@dataclass(frozen=True)
class Typed(Field):
    """Cells, as `keep` stores them. The page draws their box."""

    limit: int = 300
    keep: Callable[[str], str] = _listed

    def read(self, text: str) -> str:
        if len(text) > 2 * self.limit or len(kept := self.keep(text)) > self.limit:
            raise ValueError(f"at most {self.limit:,} characters")
        return kept


@dataclass(frozen=True)
class ByHand(Training):
    path, title = "by-hand", "By hand"
    preferred: ClassVar = {
        key: {"eta": 0.1} for key in ("adaline-gd", "adaline-sgd", "logistic-sgd")
    }

    table: Annotated[str, Typed("The table", 5000, typed.stored, section=None)] = GATES["AND"]
    weights: Annotated[str, Typed("The starting weights", section=None)] = ""
    visits: Annotated[str, Typed("The list of rows", section=None)] = ""
    l1: Annotated[Pick | None, replace(slot("Learner"), help=_MIRA)] = Pick.of("perceptron")
    update: Annotated[str, Choice("After a mistake, add", UPDATES, section=LEARNING)] = "yx"
    ties: Annotated[str, Choice("A score of 0 counts as", TIES, section=LEARNING)] = "mistake"
    when: Annotated[str, Choice("Update", _WHEN, section=LEARNING)] = "short"
    winner: Annotated[str, Choice("Equal scores go to", WINNERS, section=LEARNING)] = "first"
    bias: Annotated[str, Choice("Bias", _BIASES, section=LEARNING)] = "last"
    steps: Annotated[int | Literal["auto"], _STEPS] = "auto"
    order: Annotated[str, Choice("Order of rows", _ORDERS, section=LEARNING)] = "cyclic"
    seed: Annotated[int, replace(SEED, section=LEARNING, beside=True)] = 0
    hide: Annotated[str, Words("Hide", 10, section=None)] = ""  # "answer", until it is asked for
    log: bool = False
    panel: str = "arithmetic"

    @classmethod
    def fields(cls) -> dict[str, Field]:  # type: ignore[override]
        """An exercise has one learner and no scaling, so it takes only some that pages share."""
        every = super().fields()
        return {key: every[key] for key in _KEYS.split()}

    @property
    def is_perceptron(self) -> bool:
        """The other rules have no conventions: their steps do not jump at a score of 0."""
        return bool(self.l1 and issubclass(LEARNERS[self.l1.id], Perceptron))

    @cached_property
    def is_joint(self) -> bool:
        """Whether each class has weights of its own."""
        with suppress(DataError):
            return bool(typed.table(self.table).classes)
        return False

    @property
    def mistakes_only(self) -> bool:
        return self.shows("when") and self.when == "mistake"

    @property
    def is_cyclic(self) -> bool:
        return self.order in ("cyclic", "listed") or bool(self.l1 and self.l1.model.per_epoch)

    def shows(self, key: str) -> bool:
        if key in ("update", "ties"):
            return self.is_perceptron and not self.is_joint
        if key in ("when", "winner"):
            return self.is_joint and not (key == "when" and self.is_perceptron)
        if key == "order" and self.order != "listed":  # a sum is the same in any order
            return not (self.l1 and self.l1.model.per_epoch)
        return not self.is_cyclic if key == "seed" else True

    def picks(self) -> list[Pick]:
        pick = super().picks()[0]
        own: dict[str, Any] = dict(pick.arguments)
        if self.is_cyclic and own.pop("random_state", None) is not None:
            own["order"] = "cyclic"  # listed rows are stored in that order
        if self.bias == "none":
            own["fit_intercept"] = False
        if self.shows("ties"):
            own |= {"ties": self.ties, "targets": TARGETS[self.update]}
        return [Pick(pick.id, own)]
