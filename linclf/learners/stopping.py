"""When `max_epochs="auto"` stops: as soon as more epochs are unlikely to give a better model."""

from collections.abc import Iterator
from typing import Any

from linclf.engine.state import Run
from linclf.engine.storage import Data

# A mean of the weights settles in the learner's `enough_epochs`, counted as if the data had
# 250 to 1,000 rows, and never in fewer than two.
ROWS = 250, 1000
# Beyond that, only data that may be separable gets more. The fewer mistakes, the longer it may go.
HOPELESS = 0.1  # the share of visits that are mistakes, by weight
FAIR_CHANCE = 2500  # any rate below that gets `enough_epochs` times this many visits
RARE = 0.015  # a rate that may go on for the whole budget
FALLING = 0.9  # as may one that falls to this share when the run doubles; 0.8 if it is separable


class Patience:
    clean = False  # whether the last stretch of epochs had no mistake

    def __init__(self, model: Any, runs: list[Run], data: Data, most: int) -> None:
        self.goal, self.enough = model.converges_to, model.enough_epochs
        self.runs, self.epoch, self.most = runs, data.epoch, most
        self.weight = float(data.weights.sum())  # of an epoch, or 0 if rows have none

    def ends(self) -> Iterator[int]:
        """The epoch at which each stretch ends. The next is chosen once that one has been run."""
        if self.goal == "least squares":  # its small steps need every epoch
            yield self.most
            return
        visits = self.enough * min(max(self.epoch, ROWS[0]), ROWS[1])
        enough = min(max(round(visits / self.epoch), 2), self.most)
        done, mistakes, before, end = 0, 0, 1.0, enough // 2
        while True:
            yield end
            total = sum(
                run.count("mistaken_weight" if self.weight else "mistakes") for run in self.runs
            )
            rate = (total - mistakes) / ((end - done) * (self.weight or self.epoch))
            self.clean = rate == 0
            falling = rate < FALLING * before
            hopeful = falling or rate < RARE or end * self.epoch < self.enough * FAIR_CHANCE
            hopeful = hopeful and rate < HOPELESS
            if self.goal == "least log loss":  # which would only grow too sure of separable data
                hopeful = bool(self.weight) and (falling or hopeful) and not self.clean
            if end >= self.most or (end >= enough and not hopeful):
                return
            done, mistakes, before = end, total, rate
            end = enough if end < enough else min(2 * end, self.most)
