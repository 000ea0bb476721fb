"""An experiment's table as means with bands."""

import numpy as np
import pandas as pd

from linclf.experiments import slopes
from linclf.plots import style
from linclf.plots.style import Figure

_LOG_AXES = ("C", "rows", "samples")
_TITLES = {
    "label noise": "label noise: the chance of a flip",
    "instance noise": "instance noise σ",
    "rows": "rows seen",
    "angle": "mean angle to the true normal (radians)",
    "error": "online error",
}


def _series(part: pd.DataFrame, name: str, colour: str, k: int) -> list[Figure]:
    *_, x, mean, error, _ = (part[column].to_numpy() for column in part)
    reach = 2 * np.nan_to_num(error)
    band = {
        "type": "scatter",
        "x": np.r_[x, x[::-1]].tolist(),
        "y": np.r_[np.maximum(mean - reach, mean / 10), (mean + reach)[::-1]].tolist(),
        "mode": "none",
        "fill": "toself",
        "fillcolor": style.faded(colour, 0.2),
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "type": "scatter",
        "x": x.tolist(),
        "y": mean.tolist(),
        "name": name,
        "mode": "lines+markers",
        "line": {"color": colour, "dash": style.DASHES[k % len(style.DASHES)], "width": 2.5},
        "marker": {"symbol": style.SYMBOLS[k % len(style.SYMBOLS)], "size": 8},
        "hovertemplate": "%{x}: %{y:.4f}",
    }
    return [band, line]


def _figure(table: pd.DataFrame, top: float, size: int) -> Figure:
    group, (swept, measure) = table.columns[0], table.columns[-4:-2]
    traces: list[Figure] = []
    fitted = slopes(table) if measure == "angle" else {}
    for k, (key, part) in enumerate(
        table.drop_duplicates([group, swept]).groupby(group, sort=False)
    ):
        if fitted:
            name, colour = f"D = {key}, slope {fitted[key]:.2f}", style.SERIES_COLOURS[k]
        else:
            name, colour = key, style.colour_of(k)
        traces += _series(part, name, colour, k)
    x = style.axis(
        _TITLES.get(swept, swept), **({"type": "log", "dtick": 1} if swept in _LOG_AXES else {})
    )
    scale = {"type": "log", "dtick": "D2", "tickformat": "~g"}
    y = style.axis(
        _TITLES[measure], **(scale if fitted else {"range": [0, top], "tickformat": "~%"})
    )
    for axis in (x, y):
        axis |= {"automargin": True, "tickfont": {"size": size}, "exponentformat": "power"}
        axis["title"] |= {"font": {"size": size + 2}, "standoff": 12}
    figure = style.figure(traces, x, y, legend=True)
    figure["layout"]["legend"]["font"] = {"size": size}
    figure["layout"] |= {"uirevision": swept}
    return figure


def panels(table: pd.DataFrame, size: int) -> dict[str, Figure]:
    """Figures in type of this size, by title: one, or one for each value of a second setting."""
    top = 1.08 * float((table.iloc[:, -3] + 2 * table["se"].fillna(0)).fillna(0).max()) or 1.0
    if "rows" in table:  # at a large C, PA's variants would hide each other
        names = table["learner"].str.split(" (", regex=False).str[0]
        return {name: _figure(part, top, size) for name, part in table.groupby(names, sort=False)}
    if table.shape[1] == 5:
        return {"": _figure(table, top, size)}
    name = table.columns[1]
    return {
        f"{name.capitalize()} {value:g}": _figure(part, top, size)
        for value, part in table.groupby(name)
    }
