"""A learner's attributes as a version and plain state: numbers, text and arrays."""

from typing import Any

import numpy as np

from linclf.engine.parts import COUNTS
from linclf.engine.rules import parameter_names
from linclf.engine.state import STATUS, Run, State
from linclf.learners.averaging import Averaged

VERSION = 2  # pickles with no version count as 1


def _arrays(part: Any) -> dict[str, np.ndarray]:
    """A part's arrays are its state. Anything else in it is set again before it is used."""
    return {name: value for name, value in part._asdict().items() if type(value) is np.ndarray}


def _part(kind: Any, arrays: dict[str, Any]) -> Any:
    """With copies, because joblib may hand arrays over read-only."""
    fields = dict.fromkeys(kind._fields) | kind._field_defaults
    return kind(**fields | {name: np.array(arrays[name]) for name in fields.keys() & arrays})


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
            "heaviest": state.heaviest, "edits": edits,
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
            run = Run(
                _part(Averaged if "late" in entry["weights"] else cls.keep, entry["weights"]),
                update,
            )
            run.status = STATUS.index(entry["status"])
            for name, count in entry["counts"].items():
                run.counts[name] = count
            runs.append(run)
        attributes["_state"] = state = State(runs, saved["unit"])
        state.bias, state.values, state.heaviest = saved["bias"], saved["values"], saved["heaviest"]
        if saved["edits"]:
            state.lent = np.array(saved["edits"][0]), np.array(saved["edits"][1])
    return attributes


def _from_version_1(old: list[Any], cls: Any) -> dict[str, Any]:
    """Each run had its settings and counts in `book`, and one `side` vector for every purpose.

    It kept no heaviest weight and no streaks, so it goes on without them until the next `fit`.
    """
    runs = []
    for run in old:
        spread = run.cov if run.cov is None or len(run.cov) == 1 else run.cov[:-2]
        counts = zip(("steps", "updates", "mistakes"), run.book[9:12], strict=True)
        pocket = {"errors": [-1.0], "judged": [-1], "streaks": [0.0, -1], "in_passing": [False]}
        kept = {1: {"late": run.side}, 2: {"best": run.side} | pocket}.get(run.book[5], {})
        runs.append(
            {
                "status": STATUS[run.status],
                "counts": {name: int(count) for name, count in counts},
                "weights": {"w": run.w} | kept,
                "update": {"spread": spread, "forgotten": [0.0], "largest": run.book[4:5]},
            }
        )
    book = old[0].book
    values = dict(zip(parameter_names(cls.rule), map(float, book[2:4]), strict=False))
    if book[16]:  # the rate was a share of the largest ‖x‖²
        values = {"eta": 1.0, "share": float(book[2])}
    absent = {"unit": 1.0, "heaviest": None, "edits": None}
    return {"runs": runs, "bias": bool(book[0]), "values": values} | absent
