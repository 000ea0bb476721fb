"""The charts that follow a run over its steps. Each function gives a row: one figure a learner."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from linclf.engine import measure
from linclf.plots import style
from linclf.plots.style import Figure
from linclf.trace import Trace

BUCKETS = 200
_COUNTS = {"exponentformat": "SI"}  # 10k, 1M


class Series(NamedTuple):
    name: str
    steps: np.ndarray
    values: np.ndarray
    colour: str
    dash: str = "solid"


class Thinned(NamedTuple):
    """A curve as its mean and its extremes over the stretch that begins at each of `steps`."""

    steps: np.ndarray
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray


@lru_cache(maxsize=64)
def _edges(first: int, last: int, log: bool) -> np.ndarray:
    spread = (np.geomspace if log else np.linspace)(1, last, BUCKETS).astype(np.int64)
    return np.unique(np.append([first, first + 1], spread).clip(first))


def thin(steps: np.ndarray, values: np.ndarray, log: bool) -> Thinned:
    """At most about BUCKETS points, evenly spaced on the axis, with no spike lost.

    Each value holds until the next, and counts in the mean for as long as it does. The first and
    last values each keep a point to themselves.
    """
    if len(steps) <= BUCKETS:
        return Thinned(steps, values, values, values)
    edges = _edges(int(steps[0]), int(steps[-1]), log)
    return Thinned(edges, *measure.stretches(steps, values, edges))


class Row(NamedTuple):
    """What a row's figures share."""

    last: int
    log: bool
    diverged: Sequence[bool]
    unit: str = "step"

    def axis(self) -> Figure:
        last = max(self.last, 2)
        if self.log:
            ticks: Figure = {"dtick": 1} if last >= 100 else {"tickvals": [1, 2, 5, 10, 20, 50]}
            span = [-0.1, float(np.log10(last)) * 1.01]
            return style.axis(self.unit, type="log", range=span, **ticks, **_COUNTS)
        return style.axis(self.unit, type="linear", range=[0, last * 1.02], **_COUNTS)

    def _traces(self, series: Series, curve: Thinned, floor: float, spec: str) -> list[Figure]:
        """A line, over a pale band where the curve moves faster than the eye can follow."""
        x = np.maximum(curve.steps, 0.5) if self.log else curve.steps  # a log axis has no step 0
        line: Figure = {
            "type": "scatter",
            "mode": "lines",
            "name": series.name,
            "x": style.array(x),
            "y": style.array(np.maximum(curve.values, floor)),
            "line": {"color": series.colour, "width": 1.8, "dash": series.dash, "shape": "hv"},
            "hovertemplate": f"{self.unit} %{{x:,}}: %{{y:{spec}}}",
        }
        if (curve.values < floor).any():
            line["customdata"] = style.array(curve.values)
            line["hovertemplate"] = f"{self.unit} %{{x:,}}: %{{customdata:{spec}}}"
        if (curve.low == curve.high).all():
            return [line]
        band = {
            "type": "scatter",
            "mode": "none",
            "x": style.array(np.concatenate([x, x[::-1]])),
            "y": style.array(np.maximum(np.concatenate([curve.low, curve.high[::-1]]), floor)),
            "fill": "toself",
            "fillcolor": style.faded(series.colour, 0.22),
            "hoverinfo": "skip",
            "showlegend": False,
        }
        return [band, line]

    def figures(
        self, columns: Sequence[list[Series]], title: str, spec: str = ".4g",
        log_y: bool = False, include: Sequence[float] = (), **options: Any,
    ) -> list[Figure | None]:  # fmt: skip
        """One figure a column, or None for a column with no series.

        All have the same axes, except that a diverged run, which would flatten the others, has
        its own scale for anything that can explode.
        """
        thinned = [[thin(s.steps, s.values, self.log) for s in column] for column in columns]
        apart = [gone and not include and not all(self.diverged) for gone in self.diverged]

        @cache
        def scale_of(own: bool) -> tuple[float, Figure]:
            peers = [c for k, group in enumerate(thinned) if apart[k] == own for c in group]
            seen = np.concatenate([include, *(c.low for c in peers), *(c.high for c in peers)])
            if log_y:
                return _log_axis(seen)
            return -np.inf, {"range": style.padded(seen.min(), seen.max())}

        figures: list[Figure | None] = []
        for column, curves, own in zip(columns, thinned, apart, strict=True):
            if not column:
                figures.append(None)
                continue
            floor, scale = scale_of(own)
            traces = [
                trace
                for series, curve in zip(column, curves, strict=True)
                for trace in self._traces(series, curve, floor, spec)
            ]
            y = style.axis(
                title.removeprefix("total ") + ", own scale" if own else title, **scale, **options
            )
            figures.append(style.figure(traces, self.axis(), y, legend=len(column) > 1))
        return figures

    def mistakes(self, traces: Sequence[Trace], colours: list[str]) -> list[Figure | None]:
        """Mistakes in each whole epoch."""
        columns, epoch = [], traces[0].epoch
        for trace, colour in zip(traces, colours, strict=True):
            counts = trace.mistakes_per_epoch()[: trace.n_steps // epoch]
            epochs = np.arange(1, len(counts) + 1)
            columns.append([Series("mistakes", epochs, counts, colour)] if len(counts) else [])
        few = self.last // epoch <= 60
        row = self._replace(last=self.last // epoch, log=self.log and not few, unit="epoch")
        figures = row.figures(columns, "mistakes per epoch", ",.4~g", include=[0, 4])
        for figure in filter(None, figures):
            figure["layout"]["meta"] = {"stepsPerUnit": epoch}  # for the player's cursor
            figure["layout"]["xaxis"] |= {"dtick": 1} if row.last < 8 else {}
            if few:
                line = figure["data"][-1]
                line["mode"], line["line"]["shape"] = "lines+markers", "linear"
        return figures


def _log_axis(values: np.ndarray) -> tuple[float, Figure]:
    """The height at which 0 is drawn, and a log axis with a tick there that says 0."""
    positive = values[values > 0]
    low, high = np.log10([positive.min(), positive.max()] if len(positive) else [1, 1])
    span, zeros = high - low, len(positive) < len(values)
    if span < 0.6 and not zeros:  # Plotly spaces ticks evenly over so short a range
        return 0.0, {"type": "log", "range": style.padded(low, high), "nticks": 4}
    stride = max(1, int(np.ceil(span / 4)))
    powers = range(int(np.floor(low / stride)) * stride, int(high) + stride + 1, stride)
    ticks = {10.0**p: f"{10.0**p:g}" if abs(p) < 4 else f"10<sup>{p}</sup>" for p in powers}
    floor = 0.0
    if zeros:
        low = powers[0] - stride
        floor = 10.0**low
        ticks[floor] = "0"
    elif span < 1.8:
        ticks |= {k * 10.0**p: f"{k * 10.0**p:g}" for p in powers for k in (2, 5)}
    return floor, {
        "type": "log",
        "range": style.padded(low, high),
        "tickvals": list(ticks),
        "ticktext": list(ticks.values()),
    }


def angles(weights: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Degrees between each line's normal and the true one; 90 for w = 0, which points nowhere."""
    cross = weights[:, 0] * truth[1] - weights[:, 1] * truth[0]
    along = weights[:, 0] * truth[0] + weights[:, 1] * truth[1]
    return np.where((cross == 0) & (along == 0), 90, np.degrees(np.arctan2(abs(cross), along)))
