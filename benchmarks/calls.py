"""Single rows, predictions and recordings."""

from functools import partial
from typing import Any

import numpy as np
from river.linear_model import PAClassifier
from sklearn.linear_model import SGDClassifier

from benchmarks.fitting import text_like
from benchmarks.timing import problem, race, report
from linclf import PA, PA1, PA2, datasets, record
from linclf.compat import to_river


def _peer(**options: Any) -> SGDClassifier:
    return SGDClassifier(penalty=None, learning_rate="pa1", eta0=0.1, **options)


def one_row() -> None:
    X, y = problem(5000, 10)
    rows, labels = list(X), (y == 1).tolist()
    dicts: Any = [dict(enumerate(row)) for row in X.tolist()]  # River's own form
    ours = PA1(0.1, fit_intercept=False).learn_one(rows[0], labels[0], classes=[False, True])
    river = PAClassifier(C=0.1, mode=1, learn_intercept=False)
    river.learn_one(dicts[0], labels[0])
    fast, slow = race(
        lambda: list(map(ours.learn_one, rows, labels, strict=True)),
        lambda: list(map(river.learn_one, dicts, labels, strict=True)),
        budget=60,
    )
    np.testing.assert_allclose(ours.coef_[0], [river.weights[j] for j in range(10)], atol=1e-9)
    report("learn_one beside River", f"{slow / fast:.1f}x ({fast / 5000 * 1e6:.1f} µs)", "3x")
    assert list(map(ours.predict_one, rows)) == list(map(river.predict_one, dicts))
    fast, slow = race(
        lambda: list(map(ours.predict_one, rows)), lambda: list(map(river.predict_one, dicts))
    )
    report("predict_one beside River", f"{slow / fast:.1f}x ({fast / 5000 * 1e6:.1f} µs)", "3x")

    adapted = to_river(PA1(0.1, fit_intercept=False))
    river = river.clone()
    for name, arguments in (("learn_one", (dicts, labels)), ("predict_one", (dicts,))):
        calls = (getattr(model, name) for model in (adapted, river))
        fast, slow = race(
            *(lambda c=c, a=arguments: list(map(c, *a, strict=True)) for c in calls), budget=60
        )
        result = f"{slow / fast:.1f}x ({fast / 5000 * 1e6:.1f} µs)"
        report(f"{name} through the adapter beside River", result, "2x")
    assert list(map(adapted.predict_one, dicts)) == list(map(river.predict_one, dicts))

    models = [
        m.partial_fit(X[:9], y[:9], [0, 1])
        for m in (PA1(0.1, fit_intercept=False), _peer(fit_intercept=False, shuffle=False))
    ]
    chunks = X[:300, None], y[:300, None]
    fast, slow = race(
        *(lambda m=m: list(map(m.partial_fit, *chunks, strict=True)) for m in models), budget=60
    )
    np.testing.assert_allclose(models[0].coef_, models[1].coef_, atol=1e-9)
    report("partial_fit of one row", f"{slow / fast:.0f}x ({fast / 300 * 1e6:.0f} µs)", "20x")


def predicting() -> None:
    ratios = {}
    for n, d, classes in [
        (1, 20, 2),
        (1000, 20, 2),
        (10**6, 2, 2),
        (10**6, 20, 2),
        (20_000, 1000, 2),
        (1, 64, 10),
        (10**5, 64, 10),
    ]:
        X, y = problem(max(n, 1000), d, classes=classes)
        ours, theirs = PA1(0.1, max_epochs=1).fit(X, y), _peer(max_iter=1, tol=None).fit(X, y)
        theirs.coef_, theirs.intercept_, X = ours.coef_, ours.intercept_, X[:n]
        assert (ours.predict(X) == theirs.predict(X)).all()
        fast, slow = race(partial(ours.predict, X), partial(theirs.predict, X), rounds=20)
        ratios[f"{n:,} x {d}, {classes} classes"] = slow / fast
    worst = min(ratios, key=ratios.__getitem__)
    report(
        f"predict, worst ({worst})",
        f"{ratios[worst]:.1f}x, up to {max(ratios.values()):.0f}x",
        "1x",
    )


def predicting_wide() -> None:
    X, y = text_like(5000)[0], np.arange(5000) % 100
    ours, theirs = PA1(max_epochs=1).fit(X, y), _peer(max_iter=1, tol=None).fit(X[:200], y[:200])
    theirs.coef_, theirs.intercept_ = ours.coef_, ours.intercept_
    for n in (1, 100, 1000, 5000):
        assert (ours.predict(X[:n]) == theirs.predict(X[:n])).all()
        fast, slow = race(partial(ours.predict, X[:n]), partial(theirs.predict, X[:n]))
        result = f"{slow / fast:.1f}x ({fast * 1e3:.2f} ms)"
        report(f"predict, {n:,} sparse rows 100,000 wide, 100 classes", result, "1x")


def _plain_loop(X: np.ndarray, y: np.ndarray, rows: np.ndarray, step_size: Any) -> list[Any]:
    X = np.column_stack([X, np.ones(len(X))])
    w, history = np.zeros(X.shape[1]), []
    for i in rows.tolist():
        x = X[i]
        loss = 1 - y[i] * (w @ x)
        if loss > 0:
            w += step_size(loss, x @ x) * y[i] * x
            margins = y * (X @ w)
            history.append((np.mean(margins > 0), np.maximum(0, 1 - margins).sum()))
    return history


def recording() -> None:
    X, y = datasets.iris(scaling="centred")
    models = [PA(order="random"), PA1(0.01, order="random"), PA2(0.01, order="random")]
    rules = [lambda h, q: h / q, lambda h, q: min(0.01, h / q), lambda h, q: h / (q + 50)]

    def ours() -> list[Any]:
        return [record(model, X, y, steps=100_000) for model in models]

    traces = ours()

    def plain() -> list[Any]:
        return [_plain_loop(X, y, traces[0].rows, rule) for rule in rules]

    for trace, history in zip(traces, plain(), strict=True):
        assert trace.complete
        np.testing.assert_allclose((trace.accuracy[-1], trace.hinge_loss[-1]), history[-1], 1e-9)
    fast, slow = race(ours, plain, budget=60)
    report(
        "record of the Iris comparison beside a NumPy loop",
        f"{slow / fast:.0f}x ({fast * 1e3:.0f} ms)",
        "50x",
    )


def main() -> None:
    one_row()
    predicting()
    predicting_wide()
    recording()
