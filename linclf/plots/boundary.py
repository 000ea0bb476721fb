"""The picture of the data. The player draws the moving line, regions and marks over it."""

from collections.abc import Sequence

import numpy as np

from linclf.plots import style
from linclf.plots.context import Context
from linclf.plots.style import Figure
from linclf.trace import Moments, Tape

_FLAT_SAMPLE, _SCORED_SAMPLE = 2100, 250
_CROWD = 400  # more points than this in a figure would slow every frame of playback


class Picture:
    """Two features are drawn as they are. More are drawn as each row's distance from the plane.

    Then the other axis is the direction in which the rows spread most within the final plane,
    so the side of the line is always the true prediction.
    """

    def __init__(self, tapes: Sequence[Tape]) -> None:
        self.tapes, self.flat = tapes, len(tapes[0].coef) == 2
        rows = len(tapes[0].signs)
        size = min(rows, _FLAT_SAMPLE if self.flat else _SCORED_SAMPLE)
        sample = np.arange(size) * rows // size
        self.X, self.y = tapes[0].rows_of(sample), tapes[0].signs[sample]
        self.crowded = self.flat and size > _CROWD
        # How far the distance axis reaches each way. Rows beyond it are drawn at its edge.
        finals = np.array([[*tape.coef, tape.intercept] for tape in tapes])
        reach = 0 if self.flat else float(np.quantile(abs(_distances(finals, self.X)), 0.99))
        self.height = 1.1 * reach or 1.0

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

    def points(self, coef: np.ndarray) -> Figure:
        points = {
            "x": style.array(self._horizontal(coef, self.X), True),
            "label": style.array(self.y),
        }
        return points | ({"y": style.array(self.X[:, 1], True)} if self.flat else {})

    def motion(self, moments: Moments, coef: np.ndarray) -> Figure:
        """Beyond two features the rows move: their heights at each moment, and the visited row."""
        if self.flat:
            return {}
        visited, w = self.tapes[0].rows_of(moments.row), moments.served
        distances, lengths = _distances(w, self.X), np.linalg.norm(w[:, :-1], axis=1)
        own = (np.einsum("ij,ij->i", visited, w[:, :-1]) + w[:, -1]) / np.where(lengths, lengths, 1)
        levels = np.sign(distances) * np.ceil(np.minimum(abs(distances) / self.height, 1) * 127)
        return {
            "length": style.array(lengths),
            "visitX": style.array(self._horizontal(coef, visited)),
            "visitY": style.array(own.clip(-self.height, self.height)),
            "levels": levels.astype(np.int8),  # in 127ths of the height, sign kept
        }

    def figure(self, context: Context) -> Figure:
        """The figure that all the columns share. The player widens its axes to make them equal."""
        traces = []
        for k in (1, 0) if self.flat and not self.crowded else ():
            X = self.X[(self.y > 0) == k]
            marker = {"color": style.CLASS_COLOURS[k], "symbol": style.CLASS_SYMBOLS[k]}
            name = style.text(context.class_names[k], 18)
            trace = {"type": "scatter", "mode": "markers", "name": name, "marker": marker}
            trace |= {"x": style.array(X[:, 0]), "y": style.array(X[:, 1])}
            traces.append(trace | {"hovertemplate": "(%{x:.4g}, %{y:.4g})"})
        across = np.concatenate([self._horizontal(tape.coef, self.X) for tape in self.tapes])
        names = [style.text(name, 30) for name in context.feature_names[:2]]
        x = names[0] if len(context.feature_names) <= 2 else "main remaining direction"
        y, up = (
            (names[1], self.X[:, 1]) if self.flat else ("score / ‖w‖", [-self.height, self.height])
        )
        horizontal, vertical = (
            style.axis(name, range=style.padded(np.min(values), np.max(values)), showgrid=False)
            for name, values in ((x, across), (y, up))
        )
        return style.figure(traces, horizontal, vertical)


def _distances(weights: np.ndarray, X: np.ndarray) -> np.ndarray:
    """The rows' signed distances from each plane."""
    lengths = np.linalg.norm(weights[:, :-1], axis=1)
    return (weights[:, :-1] @ X.T + weights[:, -1:]) / np.where(lengths, lengths, 1)[:, None]
