"""Held-out accuracy with default settings, beside scikit-learn's."""

import numpy as np
import pandas as pd
from sklearn import datasets, linear_model
from sklearn.base import clone
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import report
from linclf import LEARNERS

SEEDS = 30
PEERS = {
    "scikit-learn Perceptron": linear_model.Perceptron(),
    "scikit-learn PA-I": linear_model.SGDClassifier(penalty=None, learning_rate="pa1", eta0=1.0),
    "scikit-learn LogisticRegression": linear_model.LogisticRegression(max_iter=1000),
}
COUNTERPARTS = {"Perceptron": "scikit-learn Perceptron", "PA-I": "scikit-learn PA-I"}


def main() -> None:
    models, found = {cls.name: cls() for cls in LEARNERS.values()} | PEERS, []
    for name in ("iris", "wine", "breast_cancer", "digits"):
        X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        for noise, seed in ((noise, seed) for noise in (0, 0.1) for seed in range(SEEDS)):
            train, test, labels, truth = train_test_split(X, y, stratify=y, random_state=seed)
            random, classes = np.random.default_rng(seed), y.max() + 1
            wrong = (labels + random.integers(1, classes, len(labels))) % classes
            labels = np.where(random.random(len(labels)) < noise, wrong, labels)
            scaler = StandardScaler().fit(train)
            for learner, model in models.items():
                model = clone(model).set_params(random_state=seed)
                score = model.fit(scaler.transform(train), labels).score(
                    scaler.transform(test), truth
                )
                found.append((learner, name + " noisy" * bool(noise), 100 * score))
    scores = pd.DataFrame(found, columns=["learner", "data", "score"])
    mean, spread = (
        scores.pivot_table("score", "learner", "data", aggfunc=how, sort=False)
        for how in ("mean", "std")
    )
    print((mean.map("{:.1f}".format) + " ± " + spread.map("{:.1f}".format)).to_string())
    for ours, theirs in COUNTERPARTS.items():
        behind = (mean.loc[theirs] - mean.loc[ours]) / spread.loc[theirs]
        report(
            f"{ours} behind its counterpart, worst ({behind.idxmax()})",
            f"{behind.max():.2f} s.d.",
            "1",
        )
