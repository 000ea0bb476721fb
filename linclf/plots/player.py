"""Everything that the player in the browser is given: figures, and frames to draw over them."""

import html
import json
from importlib.resources import files
from typing import Any

import numpy as np

from linclf.plots import arithmetic, style
from linclf.plots.boundary import Picture
from linclf.plots.context import Context
from linclf.plots.curves import Row, Series, angles
from linclf.plots.style import Figure
from linclf.trace import Tape, Trace, spaced

_ASSETS = files("linclf.plots") / "browser"
HTML, CSS = ((_ASSETS / name).read_text("utf-8") for name in ("player.html", "player.css"))
JS = "\n".join((_ASSETS / name).read_text("utf-8") for name in ("drawing.js", "player.js"))
PLOTLY_JS = files("plotly") / "package_data" / "plotly.min.js"
MAX_WEIGHTS = 3


def _frames(picture: Picture, tapes: list[Any], steps: np.ndarray, height: float) -> Figure:
    """All that changes from step to step, at these steps."""
    following = np.full(len(steps), max(tape.n_steps for tape in tapes))
    columns = []
    for tape in tapes:
        at = tape.at(steps)
        numbers = arithmetic.numbers(tape, steps, at)
        columns.append(
            {name: style.array(values) for name, values in numbers.items()}
            | picture.motion(at, tape.coef, height)
        )
        if len(updates := tape.update_steps):
            place = np.searchsorted(updates, steps, "right")
            np.minimum(
                following,
                updates.take(place, mode="clip"),
                out=following,
                where=place < len(updates),
            )
    return {"steps": style.array(steps), "nextUpdate": style.array(following), "columns": columns}


def around(tapes: list[Tape], step: int) -> Figure:
    """Frames for the steps and updates near one step, so that stepping on needs no server."""
    near = [np.arange(step - 40, step + 81)]
    near += [tape.update_steps[np.searchsorted(tape.update_steps, step) :][:25] for tape in tapes]
    steps = np.unique(np.concatenate(near).clip(0, max(tape.n_steps for tape in tapes)))
    picture = Picture(tapes[0])
    height = picture.height([np.append(tape.coef, tape.intercept) for tape in tapes])
    return _frames(picture, tapes, steps, height)


def _curves(context: Context, traces: list[Trace], last: int) -> dict[str, list[Any]]:
    row = Row(last, context.log, [trace.status == "diverged" for trace in traces])
    colours = [style.colour_of(k) for k in range(len(traces))]

    def one_each(name: str, values: list[Any]) -> list[list[Series]]:
        return [
            [] if own is None else [Series(name, trace.steps, own, colour)]
            for trace, own, colour in zip(traces, values, colours, strict=True)
        ]

    accuracy = one_each("training", [trace.accuracy for trace in traces])
    if context.held_out:
        for column, trace in zip(accuracy, traces, strict=True):
            held_out = trace.accuracy_on(*context.held_out)
            column.append(Series("held-out", trace.steps, held_out, style.GREY, "dot"))
    for column in accuracy:  # w = 0 gets nothing right, which would squash the rest of the curve
        if len(column[0].steps) > 1 and column[0].values[0] == 0:
            column[:] = [s._replace(steps=s.steps[1:], values=s.values[1:]) for s in column]
    rows = {"accuracy": row.figures(accuracy, "accuracy", ".1%", include=[1], tickformat="~%")}

    if (truth := context.truth) is not None:
        degrees = one_each("angle", [angles(trace.weights, truth) for trace in traces])
        rows["angle"] = row.figures(degrees, "angle to true line", include=[0], ticksuffix="°")
    costs = [t.squared_error if t.model.converges_to == "least squares" else None for t in traces]
    if any(cost is not None for cost in costs):
        rows["cost"] = row.figures(one_each("J", costs), "cost J", log_y=True)
    hinge = one_each("hinge loss", [trace.hinge_loss for trace in traces])
    rows["hinge"] = row.figures(hinge, "total hinge loss", log_y=True)

    # The same features in every column: those whose final weights are largest, all told.
    sizes = sum(abs(t.coef) / (abs(t.coef).max() or 1) for t in traces)
    shown = sorted(np.argsort(-np.asarray(sizes), kind="stable")[:MAX_WEIGHTS].tolist())
    looks = [
        (j, style.text(context.feature_names[j], 16), style.SERIES_COLOURS[k], style.DASHES[k])
        for k, j in enumerate(shown)
    ] + [(-1, "bias", style.GREY, "dot")]
    weights = [
        [Series(name, t.steps, t.weights[:, j], colour, dash) for j, name, colour, dash in looks]
        for t in traces
    ]
    some = len(shown) < len(context.feature_names)
    rows["weights"] = row.figures(weights, "largest weights" if some else "weights")
    if any(mistakes := row.mistakes(traces, colours)):
        rows["mistakes"] = mistakes
    return rows


def scene(traces: list[Trace], context: Context) -> Figure:
    picture = Picture(traces[0])
    last = max(trace.n_steps for trace in traces)
    finals = [trace.weights[-1] for trace in traces]
    height = picture.height(finals)
    # Playback shows every early step and then ever fewer; the last few are for stepping back.
    ladder = np.union1d(np.arange(min(last, 120)), spaced(last, 480 if picture.flat else 240))
    steps = np.union1d(ladder, np.arange(max(0, last - 10), last))
    columns = []
    for k, trace in enumerate(traces):
        names = [context.feature_names[j] for j in arithmetic.shown_features(trace)]
        columns.append(
            {
                "title": trace.model.title,
                "colour": style.colour_of(k),
                "rule": arithmetic.rule_text(trace.model),
                "marginLines": trace.model.margin_lines,
                "end": trace.n_steps,
                "status": trace.status,
                "points": picture.points(trace.coef),
                "cases": arithmetic.cases(trace),
                "footnote": f"Shown: {', '.join(names)}. The other features are summed as one term."
                * (len(names) < len(context.feature_names)),
            }
        )
    return {
        "last": last,
        "ladder": ladder.tolist(),
        "frames": _frames(picture, traces, steps, height),
        "columns": columns,
        "boundary": picture.figure(finals, height, context),
        "curves": _curves(context, traces, last),
        "height": height,
        "crowded": picture.crowded,
        "sampled": len(picture.y) < len(traces[0].signs),
        "truth": None if context.truth is None else context.truth.tolist(),
        "colours": {"classes": style.CLASS_COLOURS, "wrong": style.WRONG, "grey": style.GREY},
        "axes": {"boundary": [context.units, *context.feature_names], "curves": context.log},
    }


def standalone(title: str, packed: str, overlay: Figure) -> str:
    """One HTML file that holds the player and needs no network."""
    data = json.dumps({"scene": packed, "step": None, "offline": True, "overlay": overlay})
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><title>{html.escape(title)}</title>
<style>body {{ font-family: system-ui, sans-serif; margin: 1rem 2rem }} {CSS}</style>
<h2>{html.escape(title)}</h2>{HTML}
<script>{PLOTLY_JS.read_text("utf-8")}</script>
<script type="module">{JS}
render({{ parentElement: document.body, data: {data} }});</script></html>"""
