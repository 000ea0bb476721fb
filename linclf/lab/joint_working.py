"""The working of an exercise in which each class has weights of its own."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linclf.datasets.tables.phrases import counted
from linclf.joint import contest
from linclf.lab.by_hand import WINNERS
from linclf.lab.exercise import Exercise
from linclf.lab.working import TYPED, Working, bracketed, written


class JointWorking(Working):
    """Its weights have a row a class, and its scores a column."""

    trace: Any

    def _judge(self) -> None:
        trace, table = self.trace, self.table
        self.right = np.concatenate(list(trace.leads(table.X, table.y, self.served))) > 0

    def _contest(self, X: np.ndarray, W: np.ndarray, own: Any) -> tuple[np.ndarray, ...]:
        """Each row's scores under its own table of weights, its rival, and its lead."""
        x = self.trace.with_ones(X)
        scores, near = np.einsum("tkj,tj->tk", W, x), self.trace.near(x)
        scores *= abs(scores) > near[:, None]
        return scores, *contest(scores, own, near, self.settings.winner)

    def label(self, side: Any) -> Any:
        return np.array(self.table.classes, object)[side]

    def _each(self, W: np.ndarray, decimals: int = 5) -> str:
        pairs = zip(self.table.classes, W, strict=True)
        return ", ".join(f"class {name}: {self.weights(w, decimals)}" for name, w in pairs)

    def numbers(self) -> pd.DataFrame:
        trace, classes = self.trace, self.table.classes
        X, y = self.table.X[trace.rows], self.table.y[trace.rows]
        scores, rival, lead = self._contest(X, self.after[:-1], y)
        columns = self._visits() | {
            **{f"score of {name}": own for name, own in zip(classes, scores.T, strict=True)},
            "ŷ": self.label(np.where(lead > 0, y, rival)),
            "verdict": np.where(lead > 0, "right", "wrong"),
            self.size: trace.step_sizes.max(axis=1),
        }
        for k, whose in enumerate(classes):
            columns |= {
                f"{name} of {whose}": self.after[1:, k, j] for name, j in self.places.items()
            }
        return pd.DataFrame(columns)

    @cached_property
    def lines(self) -> list[list[str]]:
        numbers, classes = self.numbers(), self.table.classes
        head = ["step", "row", "x", "y", "scores", "ŷ", "verdict", self.size]
        lines = [
            [*head, *(f"class {name}" for name in classes)],
            ["0", *[""] * 7, *(self.weights(w, TYPED) for w in self.after[0])],
        ]
        scores = numbers[[f"score of {name}" for name in classes]].to_numpy()
        shown = numbers[["step", "row", "y", "ŷ", "verdict", self.size]].itertuples(index=False)
        for k, own, (step, row, y, guess, verdict, size) in zip(
            self.trace.rows, scores, shown, strict=True
        ):
            seen = [str(step), str(row), self.x(k), y, written(*own), guess, verdict, written(size)]
            lines.append([*seen, *map(self.weights, self.after[step])])
        return lines

    def definitions(self) -> str:
        size = "The step's size τ is η after a mistake, and otherwise 0."
        return f"{self._score()} The class with the highest score is predicted." + (
            f" {size}" * self.settings.is_perceptron
        )

    def conventions(self) -> str:
        rule = "after a mistake, add η·x to the true class's weights"
        rule += ", and take it from the predicted one's"
        if not self.settings.is_perceptron:
            size = self._formula().replace("‖x‖²", "(2‖x‖²)").replace("((2‖x‖²) ", "(2‖x‖² ")
            when = "as in MIRA, only after a mistake, " * self.settings.mistakes_only
            rule = (
                f"{when}add τ·x to the true class's weights, and take it from those of the other "
                "class that scores highest, with m the first one's score minus the second's, "
                f"and τ = {size}"
            ) + ", the bias's 1 counted in ‖x‖²" * self.model.fit_intercept
        tie = f"Equal scores go to {WINNERS[self.settings.winner]}."
        if self.settings.winner == "none":
            tie = "A tie for the top is a mistake, with ŷ the first other class in it."
        start = self._each(self.after[0], TYPED) if self.after[0].any() else "0"
        return (
            f"Multiclass {self.title.replace('Perceptron', 'perceptron')}: {rule}. {tie} "
            f"{'' if self.model.fit_intercept else 'There is no bias. '}Each class has weights "
            f"{bracketed(self.places)}, which start from {start}, and the rows {self._order()}."
        )

    def outcome(self) -> list[str]:
        said = [
            f"After {self._length()} and {counted(self.trace.n_updates, 'update')}, the weights "
            f"get {self.right[-1].sum()}/{len(self.table.y)} right, with "
            f"{self._each(self.served[-1])}.",
            self._ending(),
        ]
        for row, x in self.table.asked.items():
            own = np.arange(len(self.table.classes))  # each in turn, to see whether it leads
            scores, _, leads = self._contest(x[None], self.served[-1:], own[None].T)
            verdict = (
                f"so ŷ = {self.label(leads.argmax())}" if leads.max() > 0 else "which is a tie"
            )
            said.append(f"Row {row} then scores {written(*scores[0])}, {verdict}.")
        return said


def work_out(exercise: Exercise) -> Working:
    return (JointWorking if exercise.table.classes else Working)(exercise)
