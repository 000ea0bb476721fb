"""The time to a good model: default fits beside LogisticRegression's, on real data."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from benchmarks import real_data
from benchmarks.timing import race, report
from linclf import LEARNERS, BayesianLogistic

SPLITS = 10
PEER = "LogisticRegression"


def default_fits(sets: dict[str, real_data.Rows]) -> None:
    models = {PEER: LogisticRegression()} | {cls.name: cls() for cls in LEARNERS.values()}
    found: list[tuple[Any, ...]] = []
    for k, (name, rows) in enumerate(sets.items()):
        for noise in (0, 0.1):
            for train, test in real_data.splits(*rows, noise, SPLITS):
                fits = [partial(model.fit, *train) for model in models.values()]
                for learner, seconds in zip(models, race(*fits, rounds=2), strict=True):
                    half, labels = "test" if k >= 6 else "tuning", "noisy" if noise else "clean"
                    score = 100 * models[learner].score(*test)
                    found.append((learner, half, labels, name, score, seconds))
    table = pd.DataFrame(found, columns=["learner", "half", "labels", "set", "score", "seconds"])
    scores = table.pivot_table("score", "learner", ["half", "labels"], sort=False)
    seconds = table.pivot_table("seconds", "learner", ["labels", "set"], "median", sort=False)
    ratios = seconds.loc[PEER] / seconds
    for labels in ("clean", "noisy"):
        scores["all", labels] = scores.xs(labels, axis=1, level=1).mean(axis=1)
        scores["times as fast", labels] = gmean(ratios[labels], axis=1)
    print(scores.sort_index(axis=1).round(1).to_string())
    print(table.pivot_table("score", ["labels", "set"], "learner")[[PEER, "PA-I"]].round(1))
    for learner in ("PA-I", "PA-II"):
        worst = f"worst {ratios.loc[learner].min():.1f}x on {ratios.loc[learner].idxmin()}"
        report(f"Default {learner}, time", f"{gmean(ratios.loc[learner]):.1f}x; {worst}", "2x")


def probabilities(sets: dict[str, real_data.Rows]) -> None:
    for what, binary in (("two classes", True), ("more", False)):
        losses = [
            [
                log_loss(test[1], model.fit(*train).predict_proba(test[0]))
                for model in (BayesianLogistic(max_epochs=1), LogisticRegression())
            ]
            for X, y in sets.values()
            if (y.max() == 1) == binary
            for train, test in real_data.splits(X, y, 0, SPLITS)
        ]
        ours, theirs = np.mean(losses, axis=0)
        result = f"{ours / theirs - 1:+.1%} ({ours:.3f} against {theirs:.3f})"
        report(f"Log loss after one Bayesian pass, {what}", result, "+5%")


def main() -> None:
    sets = real_data.load()
    with threadpool_limits(1):
        default_fits(sets)
        probabilities(sets)
