"""A learner's attributes as a version and plain state: numbers, text and arrays."""

from typing import Any

import numpy as np

from linclf.engine.parts import COUNTS
from linclf.engine.rules import parameter_names
from linclf.engine.state import STATUS, Run, State

VERSION = 2  # pickles with no version count as 1


def _arrays(part: Any) -> dict[str, np.ndarray]:
    """A part's arrays are its state. Anything else in it is set again before it is used."""
    return {name: value for name, value in part._asdict().items() if type(value) is np.ndarray}


def _part(kind: Any, arrays: dict[str, Any]) -> Any:
    """With copies, because joblib may hand arrays over read-only."""
    return kind(*(np.array(arrays[name]) if name in arrays else None for name in kind._fields))


def to_plain(attributes: dict[str, Any]) -> dict[str, Any]:
    plain = {name: value for name, value in attributes.items() if name not in ("_state", "_by_row")}
    if state := attributes.get("_state"):
        runs = [
            {
                "status": STATUS[run.status],
                "counts": {name: run.count(name) for name in COUNTS.names or ()},
                "weights": _arrays(run.weights),
                "update": None if run.update is None else _arrays(run.update),
            }
            for run in state.runs
        ]
        edits = state.lent if state.lent and state.edited().any() else None
        plain["state"] = {
            "runs": runs, "bias": state.bias, "unit": state.unit, "values": state.values,
            "edits": edits,
        }  # fmt: skip
    return plain | {"format": VERSION}


def from_plain(plain: dict[str, Any], cls: Any) -> dict[str, Any]:
    attributes = dict(plain)
    if (version := attributes.pop("format", 1)) > VERSION:
        raise ValueError(f"This pickle has format {version}, so it needs a newer linclf.")
    if "_runs" in attributes:
        attributes["state"] = _from_version_1(attributes.pop("_runs"), cls)
    if saved := attributes.pop("state", None):
        runs = []
        for entry in saved["runs"]:
            update = None if entry["update"] is None else _part(cls.update, entry["update"])
            run = Run(_part(cls.keep, entry["weights"]), update)
            run.status = STATUS.index(entry["status"])
            for name, count in entry["counts"].items():
                run.counts[name] = count
            runs.append(run)
        attributes["_state"] = state = State(runs, saved["unit"])
        state.bias, state.values = saved["bias"], saved["values"]
        if saved["edits"]:
            state.lent = np.array(saved["edits"][0]), np.array(saved["edits"][1])
    return attributes


def _from_version_1(old: list[Any], cls: Any) -> dict[str, Any]:
    """Each run had its settings and counts in `book`, and one `side` vector for every purpose."""
    runs = []
    for run in old:
        spread = run.cov if run.cov is None or len(run.cov) == 1 else run.cov[:-2]
        counts = zip(("steps", "updates", "mistakes"), run.book[9:12], strict=True)
        unjudged = {"errors": [-1.0], "judged": [-1]}
        runs.append(
            {
                "status": STATUS[run.status],
                "counts": {name: int(count) for name, count in counts},
                "weights": {"w": run.w, "late": run.side, "best": run.side} | unjudged,
                "update": {"spread": spread, "largest": run.book[4:5]},
            }
        )
    book = old[0].book
    values = dict(zip(parameter_names(cls.rule), map(float, book[2:4]), strict=False))
    if book[16]:  # the rate was a share of the largest ‖x‖²
        values = {"eta": 1.0, "share": float(book[2])}
    return {"runs": runs, "bias": bool(book[0]), "unit": 1.0, "values": values, "edits": None}
