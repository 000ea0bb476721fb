"""Colours, axes and text, as every figure has them."""

import html
from typing import Any

import numpy as np

Figure = dict[str, Any]

# These show on white and on black, and stay apart with each kind of colour blindness.
LEARNER_COLOURS = ("#DC267F", "#33BBEE", "#C98A00", "#785EF0")  # by column
CLASS_COLOURS = (  # −1 and +1, and a third class; any more also need their symbols
    *("#E69F00", "#2F7FD0", "#2FA58B"),
    *("#CC6677", "#8A6FD1", "#999933", "#33BBEE", "#DC267F", "#A0683C", "#858B94"),
)
CLASS_SIDES = (3, 24, 4)  # of their symbols, in turn: a triangle, a circle and a diamond
SERIES_COLOURS = ("#2F7FD0", "#E69F00", "#44AA99", "#CC6677", "#8A6FD1")
DASHES = ("solid", "dash", "dashdot", "longdash", "dot")
SYMBOLS = ("circle", "square", "diamond", "triangle-up")
GREY = "#858B94"
# Drawn here because Streamlit fetches its own icons from another host.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<circle cx="9" cy="9" r="6" fill="#2F7FD0"/><path d="M23 17l7 12H16z" fill="#E69F00"/>
<path d="M2 30L30 2" stroke="#858B94" stroke-width="3"/></svg>"""
_GRID = "rgba(128,128,128,0.18)"


def colour_of(column: int) -> str:
    return LEARNER_COLOURS[column % len(LEARNER_COLOURS)]


def faded(colour: str, alpha: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha})"


def shortened(value: str, limit: int) -> str:
    """Cut in the middle, because names often differ only at one end."""
    return value if len(value) <= limit else f"{value[: limit // 2 - 1]}…{value[-(limit // 2) :]}"


def text(value: str, limit: int = 22) -> str:
    """Users' text, shortened, and kept from being read as Plotly's markup."""
    return html.escape(shortened(value, limit), quote=False)


def array(values: Any, exact: bool = False) -> np.ndarray:
    """Numbers as they are sent: in single precision where that is enough."""
    is_huge = np.maximum.reduce(np.abs(values), None, initial=0) > 1e30
    return np.array(values, "<f8" if exact or is_huge else "<f4")


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    pad = (high - low) * share or abs(high) * share or 1.0
    return [float(low - pad), float(high + pad)]


def axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 6},
        "gridcolor": _GRID,
        "zeroline": False,
        "exponentformat": "e",
        **options,
    }


def figure(traces: list[Figure], x: Figure, y: Figure, legend: bool = False) -> Figure:
    layout = {
        "xaxis": x,
        "yaxis": y,
        "margin": {"l": 62, "r": 12, "t": 26 if legend else 6, "b": 42},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": legend,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": layout}
