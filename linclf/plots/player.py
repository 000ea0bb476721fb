"""Everything that the player in the browser is given: figures, and frames to draw over them."""

from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from linclf.plots import style
from linclf.plots.arithmetic import Working
from linclf.plots.boundary import Picture
from linclf.plots.context import Context
from linclf.plots.panels import curves
from linclf.plots.style import Figure
from linclf.trace import Tape, Trace, spaced

_ASSETS = files("linclf.plots") / "browser"
_SCRIPTS = (
    "basics",
    "pen",
    "picture",
    "weight_space",
    "charts",
    "column",
    "editor",
    "slide",
    "player",
)
HTML, CSS = ((_ASSETS / name).read_text("utf-8") for name in ("player.html", "player.css"))
JS = "\n".join((_ASSETS / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
PLOTLY_JS = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
_EXACT = ("p0", "p1", "pb")  # the side of the line that a point is on must not hang on rounding


def _frames(picture: Picture, workings: list[Working], steps: np.ndarray) -> Figure:
    """All that changes from step to step, at these steps."""
    following = np.full(len(steps), np.inf)
    columns = []
    for working in workings:
        tape = working.tape
        at = tape.at(steps)
        numbers = working.numbers(steps, at).items()
        frames = {name: style.array(values, name in _EXACT) for name, values in numbers}
        columns.append(frames | picture.motion(at, tape.coef))
        later = np.append(tape.update_steps, np.inf)
        following = np.minimum(following, later[np.searchsorted(tape.update_steps, steps, "right")])
    following = np.where(np.isinf(following), -1, following).astype("<i4")
    return {"steps": steps.astype("<i4"), "nextUpdate": following, "columns": columns}


def frames(tapes: Sequence[Tape], steps: np.ndarray) -> Figure:
    steps = np.unique(steps.clip(0, max(tape.n_steps for tape in tapes)))
    return _frames(Picture(tapes), [Working(tape) for tape in tapes], steps)


def around(tapes: Sequence[Tape], step: int) -> Figure:
    """Frames for the steps and updates near one step, so that stepping on needs no server."""
    near = [tape.update_steps[np.searchsorted(tape.update_steps, step) :][:25] for tape in tapes]
    return frames(tapes, np.concatenate([np.arange(step - 40, step + 81), *near]))


def _bowl(tape: Tape) -> Figure:
    """In the slice at bias b, J's contours are circles round `centre + b·slope`, times `shape`."""
    X = tape.rows_of(slice(None))
    weights = tape.data.weights if len(tape.data.weights) else np.ones(len(X))
    sizes, axes = np.linalg.eigh(X.T @ (X * weights[:, None]))
    sizes = np.maximum(sizes, 1e-12 * sizes[-1]) if sizes[-1] > 0 else np.ones(2)
    centre, slope = ((axes / sizes) @ axes.T @ (X.T @ (weights * v)) for v in (tape.signs, -1))
    shape = axes * np.sqrt(sizes[0] / sizes)
    return {"centre": centre.tolist(), "slope": slope.tolist(), "shape": shape.T.tolist()}


def scene(traces: Sequence[Trace], context: Context) -> Figure:
    picture, workings = Picture(traces), [Working(trace) for trace in traces]
    last = max(trace.n_steps for trace in traces)
    # Playback shows every early step and then ever fewer; the last few are for stepping back.
    ladder = np.union1d(np.arange(min(last, 120)), spaced(last, 360 if picture.flat else 240))
    steps = np.union1d(ladder, np.arange(max(0, last - 10), last))
    columns: list[dict[str, Any]] = []
    for k, (trace, working) in enumerate(zip(traces, workings, strict=True)):
        model, names = trace.model, [context.feature_names[j] for j in working.features]
        squares = picture.flat and model.converges_to == "least squares"
        footnote = f"Shown: {', '.join(names)}. The other features are summed as one term."
        columns.append(
            {
                "title": model.title, "colour": style.colour_of(k), "push": working.push,
                "marginLines": model.margin_lines, "servedAs": model.served_as,
                "perEpoch": model.per_epoch, "bias": bool(model.fit_intercept),
                "end": trace.n_steps, "status": trace.status,
                "points": picture.points(trace.coef), "bowl": _bowl(trace) if squares else None,
                "cases": working.cases, "verdicts": working.verdicts(),
                "footnote": footnote * working.more,
            }
        )  # fmt: skip
    return {
        "last": last,
        "ladder": ladder.tolist(),
        "frames": _frames(picture, workings, steps),
        "columns": columns,
        "picture": picture.figure(context),
        "curves": curves(traces, context),
        "flat": picture.flat,
        "height": picture.height,
        "crowded": picture.crowded,
        "sampled": len(picture.y) < len(traces[0].signs),
        "truth": None if context.truth is None else context.truth.tolist(),
        "ids": context.point_ids,
        "classes": [style.shortened(name, 18) for name in context.class_names],
        "classColours": style.CLASS_COLOURS,
        "axes": {"picture": [context.units, *context.feature_names[:2]], "curves": context.log},
    }
