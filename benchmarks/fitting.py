"""`fit` beside scikit-learn: the same rule and epochs, one core, validation included."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.stats import gmean
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits
lazy from vowpalwabbit import Workspace

from benchmarks.timing import problem, race, report
from linclf import PA, PA1, PA2, AdalineSGD, AveragedPerceptron, Perceptron

EPOCHS = 5
SHAPES = [(100, 2), (1000, 10), (10_000, 2), (10_000, 100), (100_000, 20), (1_000_000, 2)]
SHAPES += [(1_000_000, 10), (10_000, 1000)]


def pairs(order: str, width: int, only: tuple[type, ...] = ()) -> Iterator[tuple[Any, Any]]:
    """Each rule that scikit-learn has too, with no intercept so that both mean the same."""
    eta = 0.02 / width
    for ours, theirs in [
        (Perceptron(), {"loss": "perceptron", "learning_rate": "constant", "eta0": 1}),
        (AdalineSGD(eta), {"loss": "squared_error", "learning_rate": "constant", "eta0": eta}),
        (PA(), {"learning_rate": "pa1", "eta0": 1e30}),
        (PA1(0.1), {"learning_rate": "pa1", "eta0": 0.1}),
        (PA2(0.1), {"learning_rate": "pa2", "eta0": 0.1}),
        (
            AveragedPerceptron(),
            {"loss": "perceptron", "learning_rate": "constant", "eta0": 1, "average": True},
        ),
    ]:
        if not only or type(ours) in only:
            ours.set_params(max_epochs=EPOCHS, order=order, fit_intercept=False)
            shared = {"max_iter": EPOCHS, "tol": None, "penalty": None, "fit_intercept": False}
            yield ours, SGDClassifier(**theirs, **shared, shuffle=order == "shuffle")


def ratio(ours: Any, theirs: Any, X: Any, y: np.ndarray) -> float:
    """How many times as fast we are, having checked that both did the same work."""
    ours.fit(X, y)
    fast, slow = race(partial(ours.fit, X, y), partial(theirs.fit, X, y), rounds=9, budget=1)
    assert ours.n_iter_ == theirs.n_iter_ == EPOCHS
    if ours.order == "cyclic" and X.dtype == np.float64:
        np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-7 * abs(ours.coef_).max())
    elif isinstance(ours, AdalineSGD | AveragedPerceptron):  # the others end on a random iterate
        assert abs(ours.score(X, y) - theirs.score(X, y)) < 0.08
    return slow / fast


def dense() -> None:
    found: dict[str, float] = {}
    for n, d in SHAPES:
        X64, y = problem(n, d)
        for X in (X64, X64.astype(np.float32)):
            for order in ("cyclic", "shuffle"):
                case = f"{n:,} x {d}, {X.dtype}, {order}"
                ratios = {ours.name: ratio(ours, theirs, X, y) for ours, theirs in pairs(order, d)}
                report(f"  fit {case}", " ".join(f"{r:5.1f}" for r in ratios.values()))
                found |= {f"{name}, {case}": r for name, r in ratios.items()}
    print("  columns:", ", ".join(ratios))
    worst, under = min(found, key=found.__getitem__), sum(r < 2 for r in found.values())
    report("Dense fit, geometric mean", f"{gmean(list(found.values())):.1f}x", "4x")
    report(f"Dense fit, worst ({worst})", f"{found[worst]:.1f}x; {under} of {len(found)} under 2x")


def bandwidth() -> None:
    X, y = problem(40_000, 1000)
    model, v = Perceptron(max_epochs=EPOCHS, order="cyclic").fit(X, y), np.ones(1000)
    fit, product = race(lambda: model.fit(X, y), lambda: X @ v)
    report(
        "Wide dense epoch, share of a matrix-vector product's speed",
        f"{EPOCHS * product / fit:.0%}",
    )


def text_like(n: int = 100_000, words: int = 100_000, length: int = 80) -> tuple[Any, np.ndarray]:
    """Rows of Zipf-distributed words, scaled to length 1."""
    random = np.random.default_rng(0)
    columns = (np.exp(random.random(n * length) * np.log(words)) - 1).astype(np.int32)
    starts = np.arange(0, n * length + 1, length, dtype=np.int32)
    X = sparse.csr_array((np.ones(n * length), columns, starts), shape=(n, words))
    X.sum_duplicates()
    X = normalize(X)
    scores = X @ random.normal(size=words)
    return X, (scores > np.median(scores)) ^ (random.random(n) < 0.05)


def vowpal_wabbit(X: Any, y: np.ndarray) -> None:
    """VW has no PA: this is its hinge loss with plain SGD, from its own binary cache."""
    ours = PA1(0.1, max_epochs=EPOCHS, order="cyclic").fit(X, y)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.vw"
        with path.open("w") as file:
            for label, a, b in zip(y, X.indptr[:-1], X.indptr[1:], strict=True):
                cells = (f"{j}:{x:.6g}" for j, x in zip(X.indices[a:b], X.data[a:b], strict=True))
                file.write(f"{2 * int(label) - 1} | {' '.join(cells)}\n")
        flags = f"-d {path} -c --passes {EPOCHS} --holdout_off --loss_function hinge --sgd --quiet"

        def train() -> None:
            Workspace(flags).finish()

        train()  # writes the cache
        fast, slow = race(lambda: ours.fit(X, y), train)
    report("CSR fit beside Vowpal Wabbit (its own rule, cached file)", f"{slow / fast:.1f}x")


def others() -> None:
    X, y = text_like()
    for order in ("cyclic", "shuffle"):
        found = [ratio(ours, theirs, X, y) for ours, theirs in pairs(order, 1)]
        report(f"CSR fit, text-like, {order}", " ".join(f"{r:5.1f}" for r in found), "2x")
    data = problem(50_000, 64, classes=10)
    ratios = [
        ratio(ours, theirs, *data)
        for order in ("cyclic", "shuffle")
        for ours, theirs in pairs(order, 64, only=(Perceptron, PA1, PA2))
    ]
    spread = f"{gmean(ratios):.1f}x ({min(ratios):.1f} to {max(ratios):.1f})"
    report("Ten-class fit, 50,000 x 64", spread, "4x")
    vowpal_wabbit(X, y)


def main() -> None:
    with threadpool_limits(1):
        dense()
        others()
        bandwidth()
