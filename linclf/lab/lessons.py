"""Ten named settings, each with what to notice in it."""

from typing import NamedTuple

from linclf.lab.settings import PA_TRIO, Values, line_up, settled

_VIEW_ONLY = ("step", "log", "widest", "present")


class Lesson(NamedTuple):
    number: int
    title: str
    page: str
    settings: Values
    notice: str

    @property
    def values(self) -> Values:
        return settled(self.page, self.settings)


_TEXTBOOK = line_up(("perceptron", {"eta": 0.1})) | {
    "start": "chosen", "order": "cyclic", "steps": 10_000, "log": False,
}  # fmt: skip
_SEPALS = {"plus": "setosa", "minus": "versicolor", "x1": "sepal-length", "x2": "sepal-width"}
_WIDTHS = {
    "plus": "virginica", "minus": "setosa", "x1": "petal-width", "x2": "sepal-width",
    "scaling": "standardised", "order": "cyclic", "start": "small", "seed": 1,
    "steps": 1500, "log": False,
}  # fmt: skip
_BATCH = ("adaline-gd", {"eta": 0.01})

LESSONS = [
    Lesson(
        1, "Perceptron on two blobs", "blobs",
        _TEXTBOOK | {"plus1": -2.0, "plus2": 2.0, "minus1": 2.0, "minus2": -2.0, "spread": 1.0},
        "The line moves only when it visits a point on the wrong side. It stops after the first "
        "epoch with no mistake, wherever between the blobs it happens to be.",
    ),
    Lesson(
        2, "Mistakes per epoch", "blobs",
        line_up(("perceptron", {"eta": 0.02}))
        | {"plus1": 2.0, "plus2": 5.0, "minus1": 3.0, "minus2": 3.0, "spread": 0.1}
        | {"start": "small", "order": "cyclic", "steps": 1000, "log": False},
        "Mistakes per epoch fall to 0, though not always steadily. The points are stored by "
        "class, so the line lurches each time the visits pass from one blob to the other.",
    ),
    Lesson(
        3, "A known true boundary", "true-boundary", _TEXTBOOK,
        "The perceptron gets every point right with a line close to the dashed true one, but not "
        "on it. The angle that remains is what 100 points cannot tell it.",
    ),
    Lesson(
        4, "PA on separable Iris", "iris", _SEPALS | line_up(("pa", {})) | {"widest": True},
        "Every point is right within a few hundred steps, yet the weights keep moving. PA wants a "
        "margin of 1, and ends on the maximum-margin line with a hinge loss of almost 0.",
    ),
    Lesson(
        5, "PA v PA-I v PA-II", "iris", PA_TRIO,
        "No line separates these species, so PA swings for ever. With their steps limited by a "
        "small C, PA-I and PA-II settle at 94 or 95 right.",
    ),
    Lesson(
        6, "Centring speeds up the perceptron", "iris",
        _SEPALS | line_up(("perceptron", {"eta": 1.0})) | {"scaling": "raw", "order": "cyclic"},
        "On raw measurements the perceptron needs about 1,500 updates. Set Scaling to Centred and "
        "it needs 4, as Novikoff's bound drops from 22,134 to 229.",
    ),
    Lesson(
        7, "ADALINE's learning rate", "iris",
        _WIDTHS | line_up(_BATCH, ("adaline-gd", {"eta": 0.0001}))
        | {"scaling": "raw", "steps": 1000},
        "With η = 0.01 every step overshoots, and the cost explodes. With η = 0.0001, below this "
        "data's limit of 0.00158, it falls, but slowly.",
    ),
    Lesson(
        8, "Standardising rescues it", "iris", _WIDTHS | line_up(_BATCH),
        "On standardised features, the η = 0.01 that exploded in lesson 7 is safe. Within 15 "
        "epochs the cost is 1.917, that of the least-squares line.",
    ),
    Lesson(
        9, "ADALINE on overlapping classes", "iris",
        _WIDTHS | line_up(_BATCH)
        | {"minus": "versicolor", "x1": "sepal-width", "x2": "sepal-length"},
        "The classes overlap, but ADALINE still settles, because it lowers a smooth cost and does "
        "not chase mistakes. It levels off at J = 37.7, with 75 of 100 right.",
    ),
    Lesson(
        10, "Batch v stochastic ADALINE", "iris",
        _WIDTHS | line_up(_BATCH, ("adaline-sgd", {"eta": 0.01})) | {"order": "shuffle"},
        "Batch ADALINE moves once an epoch, and stochastic ADALINE after every row. They reach "
        "the same line, with a cost of about 0.02 a row.",
    ),
]  # fmt: skip


def matching(page: str, values: Values) -> Lesson | None:
    """The lesson that these settings are, whatever the seed or the scaling of lesson 6."""
    for lesson in LESSONS:
        free = (*_VIEW_ONLY, "seed", *(["scaling"] if lesson.number == 6 else []))
        if lesson.page == page and all(
            values.get(key) == value for key, value in lesson.values.items() if key not in free
        ):
            return lesson
    return None
