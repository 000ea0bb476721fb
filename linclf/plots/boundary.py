"""The picture of the data. The player draws the moving line, regions and marks over it."""

import numpy as np

from linclf.plots import style
from linclf.plots.context import Context
from linclf.plots.style import Figure
from linclf.trace import Moments, Tape

_FLAT_SAMPLE, _SCORED_SAMPLE = 2100, 250
_CROWD = 400  # more points than this in a figure would slow every frame of playback


def _key(name: str, **look: object) -> Figure:
    """A legend entry for something that the player draws."""
    return {"type": "scatter", "x": [None], "y": [None], "name": name, **look}


class Picture:
    """Two features are drawn as they are. More are drawn as each row's distance from the plane.

    Then the other axis is the direction in which the rows spread most within the final plane,
    so the side of the line is always the true prediction.
    """

    def __init__(self, tape: Tape) -> None:
        self.rows, self.flat = tape.data.X, tape.data.X.shape[1] == 2
        size = _FLAT_SAMPLE if self.flat else _SCORED_SAMPLE
        self.X, self.y = self.rows[:size], tape.signs[:size]  # data this large is already shuffled
        self.crowded = self.flat and len(self.y) > _CROWD

    def across(self, coef: np.ndarray) -> np.ndarray:
        """The unit vector at right angles to `coef` along which the sample spreads most."""
        unit = coef / (np.linalg.norm(coef) or 1)
        rest = self.X - self.X.mean(axis=0)
        rest -= np.outer(rest @ unit, unit)
        direction = rest[np.einsum("ij,ij->i", rest, rest).argmax()]
        for _ in range(20):  # power iteration
            direction = rest.T @ (rest @ direction)
            direction /= np.linalg.norm(direction) or 1
        return direction * np.sign(direction[abs(direction).argmax()])

    def _horizontal(self, coef: np.ndarray, X: np.ndarray) -> np.ndarray:
        if self.flat or X.shape[1] == 1:
            return X[:, 0]
        return X @ self.across(coef)

    def _distances(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The sample's signed distances from each plane, and each plane's ‖w‖."""
        lengths = np.linalg.norm(weights[:, :-1], axis=1)
        scores = weights[:, :-1] @ self.X.T + weights[:, -1:]
        return scores / np.where(lengths > 0, lengths, 1)[:, None], lengths

    def height(self, finals: list[np.ndarray]) -> float:
        """How far the distance axis reaches each way. Rows beyond it are drawn at its edge."""
        return float(np.quantile(abs(self._distances(np.array(finals))[0]), 0.99)) * 1.1 or 1.0

    def points(self, coef: np.ndarray) -> Figure:
        points = {
            "x": style.array(self._horizontal(coef, self.X), True),
            "label": style.array(self.y),
        }
        return points | ({"y": style.array(self.X[:, 1], True)} if self.flat else {})

    def motion(self, moments: Moments, coef: np.ndarray, height: float) -> Figure:
        """For each moment: the line a·x + b·y + c = 0, the visited row, and any moving rows."""
        visited, w = self.rows[moments.row], moments.served
        moving = {"visitX": style.array(self._horizontal(coef, visited))}
        if self.flat:
            line = {
                key: style.array(w[:, j], True) for j, key in enumerate(("lineA", "lineB", "lineC"))
            }
            return moving | line | {"visitY": style.array(visited[:, 1])}
        distances, lengths = self._distances(w)
        scores = np.einsum("ij,ij->i", visited, w[:, :-1]) + w[:, -1]
        levels = np.sign(distances) * np.ceil(np.minimum(abs(distances) / height, 1) * 127)
        zeros = style.array(np.zeros(len(w)))
        return moving | {
            "lineA": zeros,
            "lineB": style.array(lengths),
            "lineC": zeros,
            "visitY": style.array(
                (scores / np.where(lengths > 0, lengths, 1)).clip(-height, height)
            ),
            "levels": levels.astype(np.int8),  # in 127ths of the height, sign kept
        }

    def figure(self, finals: list[np.ndarray], height: float, context: Context) -> Figure:
        """The figure that all the columns share."""
        traces = []
        for k in (1, 0):
            name = style.text(context.class_names[k], 18)
            marker = {
                "color": style.CLASS_COLOURS[k],
                "symbol": style.CLASS_SYMBOLS[k],
                "size": 7.5,
            }
            trace = _key(name, mode="markers", marker=marker)
            if self.flat and not self.crowded:
                rows = np.flatnonzero((self.y > 0) == k)
                trace |= {"x": style.array(self.X[rows, 0]), "y": style.array(self.X[rows, 1])}
                trace["hovertemplate"] = "(%{x:.4g}, %{y:.4g})"
            traces.append(trace)
        ring = {"color": style.WRONG, "symbol": "circle-open", "size": 11, "line": {"width": 1.6}}
        traces.append(_key("wrong", mode="markers", marker=ring))
        if context.truth is not None:
            traces.append(_key("true", mode="lines", line={"color": style.GREY, "dash": "dash"}))
        if context.widest:
            traces.append(
                _key("max margin", mode="lines", line={"color": style.GREY, "dash": "dot"})
            )

        spread = np.concatenate([self._horizontal(w[:-1], self.X) for w in finals])
        names = [style.text(name, 36) for name in context.feature_names[:2]]
        x = style.axis(
            names[0] if len(context.feature_names) <= 2 else "main remaining direction",
            range=style.padded(spread.min(), spread.max(), 0.1),
        )
        if self.flat:
            y = style.axis(
                names[1], range=style.padded(self.X[:, 1].min(), self.X[:, 1].max(), 0.1)
            )
        else:
            y = style.axis("score / ‖w‖", range=style.padded(-height, height, 0.04))
        figure = style.figure(traces, x | {"showgrid": False}, y | {"showgrid": False}, legend=True)
        figure["layout"]["legend"] |= {"itemclick": False, "itemdoubleclick": False}
        return figure
