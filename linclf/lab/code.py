"""A run as a short script. Every value goes in through `repr`, so text stays text."""

from linclf.lab.comparison import Comparison, Entry, data_call
from linclf.lab.settings import Values
from linclf.learners import LEARNERS


def call(name: str, *positional: str, **arguments: object) -> str:
    parts = [*positional, *(f"{key}={value!r}" for key, value in arguments.items())]
    line = f"{name}({', '.join(parts)})"
    return line if len(line) <= 80 else f"{name}(\n    " + ",\n    ".join(parts) + ",\n)"


def imports(entries: list[Entry], *others: str) -> str:
    names = sorted({LEARNERS[entry.id].__name__ for entry in entries})
    return f"from linclf import {', '.join([*names, *others])}"


def construct(entry: Entry) -> str:
    return call(LEARNERS[entry.id].__name__, **entry.arguments)


def _script(comparison: Comparison, data: list[str], result: str) -> str:
    values, start = comparison.values, ""
    if values["start"] != "zero":
        start = ", *start"
        small = f"datasets.small_weights(data.X.shape[1], seed={values['seed']})"
        data.append(f"start = {small if values['start'] == 'small' else comparison.start}")
    lines = [
        imports(comparison.entries, "datasets", "record"),
        "",
        *data,
        "models = [",
        *(f"    {construct(entry)}," for entry in comparison.entries),
        "]",
        f"steps = {comparison.steps:_}",
        f"traces = [record(model, data.X, data.y, steps{start}) for model in models]",
        "for trace in traces:",
        f"    print(trace.model.name, trace.status, {result})",
    ]
    return "\n".join(lines) + "\n"


def built_in(page: str, comparison: Comparison) -> str:
    name, arguments = data_call(page, comparison.values)
    data = [f"data = {call(f'datasets.{name}', **arguments)}"]
    if edits := comparison.values.get("edits"):
        data.append(f"data = data.edited({list(edits)!r})")
    return _script(comparison, data, "trace.coef.tolist(), trace.intercept")


def from_file(file_name: str | None, arguments: Values, comparison: Comparison) -> str:
    """With no file name, the table is the bundled example."""
    source = "breast_cancer()" if file_name is None else f"read_table({file_name!r})"
    data = [
        f"table = datasets.{source}",
        f"data = {call('datasets.prepare', 'table', **arguments)}",
    ]
    return _script(comparison, data, "trace.model.score(data.X_test, data.y_test)")
