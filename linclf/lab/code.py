"""A run as a short script. Every value goes in through `repr`, so text stays text."""

from linclf.lab.comparison import Comparison
from linclf.lab.edits import follow
from linclf.lab.fields import Pick
from linclf.lab.settings import BuiltIn, Drawn
from linclf.learners import LEARNERS


def call(name: str, *positional: str, **arguments: object) -> str:
    parts = [*positional, *(f"{key}={value!r}" for key, value in arguments.items())]
    line = f"{name}({', '.join(parts)})"
    return line if len(line) <= 80 else f"{name}(\n    " + ",\n    ".join(parts) + ",\n)"


def imports(picks: list[Pick], *others: str) -> str:
    names = sorted({LEARNERS[pick.id].__name__ for pick in picks})
    return f"from linclf import {', '.join([*names, *others])}"


def construct(pick: Pick) -> str:
    return call(LEARNERS[pick.id].__name__, **pick.arguments)


def start_and_models(comparison: Comparison) -> list[str]:
    """The lines that make `models` and, unless it is zero, `start`."""
    settings = comparison.settings
    classes = {"classes": comparison.lines} if comparison.lines > 1 else {}
    small = call("datasets.small_weights", "data.X.shape[1]", seed=settings.seed, **classes)
    start = comparison.start if settings.start == "chosen" else small
    models = (f"    {construct(pick)}," for pick in settings.picks())
    return [*[f"start = {start}"] * (settings.start != "zero"), "models = [", *models, "]"]


def built_in(settings: BuiltIn, comparison: Comparison) -> str:
    name, arguments = settings.source()
    data = [f"data = {call(f'datasets.{name}', **arguments, scaling=settings.scaling)}"]
    if isinstance(settings, Drawn) and settings.edits:
        data.append(f"data = data.edited({follow(settings.edits, settings.n)[1]!r})")
    if features := settings.features():
        data.append(f"data = {call('data.lifted', repr(features), seed=settings.seed)}")
    start = ", *start" * (settings.start != "zero")
    tested = ", trace.accuracy_on(*data.unseen)[-1]" * bool(comparison.context.held_out)
    lines = [
        imports(settings.picks(), "datasets", "record"),
        "",
        *data,
        *start_and_models(comparison),
        f"steps = {comparison.steps:_}",
        f"traces = [record(model, data.X, data.y, steps{start}) for model in models]",
        "for trace in traces:",
        f"    print(trace.model.name, trace.status, trace.coef.tolist(), trace.intercept{tested})",
    ]
    return "\n".join(lines) + "\n"
