"""The rules against independent answers: a plain loop, scikit-learn and an optimiser."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import brentq, minimize
from scipy.special import expit
from scipy.stats import norm as gaussian
from sklearn import linear_model

import plain
from linclf import (
    AROW,
    CW,
    LEARNERS,
    PA,
    PA1,
    PA2,
    SCW1,
    SCW2,
    AdalineSGD,
    BayesianLogistic,
    LogisticSGD,
    Perceptron,
    record,
)
from plain import SETTINGS, noisy, weights_of


@pytest.mark.parametrize("width", [3, 40])
@pytest.mark.parametrize("order", ["cyclic", "shuffle", "random"])
@pytest.mark.parametrize("name", LEARNERS)
def test_fit_and_record_agree_with_a_plain_loop(name, order, width):
    X, y = noisy(d=width, n=150, noise=0.02 if name == "cw" and width == 3 else 0.2)
    own = {key: SETTINGS[key] for key in LEARNERS[name].parameters}
    model = LEARNERS[name](**own, max_epochs=1 if name == "cw" else 3, random_state=5)
    if "order" in model.get_params():
        model.set_params(order=order)
    start = np.linspace(-0.1, 0.2, width + 1)
    trace = record(model, X, y, coef_init=start[:-1], intercept_init=start[-1])
    expected = plain.train(name, X, y, trace.rows, start=start, **own)
    assert trace.n_steps == 150 * model.max_epochs
    assert_allclose(trace.weights[-1], expected, rtol=1e-9, atol=1e-11)
    assert_allclose(weights_of(model.fit(X, y, start[:-1], start[-1])), expected, 1e-9, 1e-11)


@pytest.mark.parametrize("name", ["cw", "arow", "scw1", "scw2", "logistic-bayes"])
@pytest.mark.parametrize(
    ("form", "forgetting"), [("diagonal", 0), ("diagonal", 0.01), ("full", 0.01)]
)
def test_other_covariances_agree_with_a_plain_loop(name, form, forgetting):
    X, y = noisy(n=60, d=8, noise=0.05)
    X[np.abs(X) < 0.5] = 0
    expected = plain.train(name, X, y, range(60), diagonal=form != "full", forgetting=forgetting)
    model = LEARNERS[name](covariance=form, forgetting=forgetting, order="cyclic")
    assert_allclose(record(model, X, y, 60).weights[-1], expected, 1e-9)
    model.partial_fit(sparse.csr_array(X[:30]), y[:30]).partial_fit(X[30:], y[30:])
    assert_allclose(weights_of(model), expected, 1e-9)


@pytest.mark.parametrize("name", [k for k, c in LEARNERS.items() if "average" in c().get_params()])
def test_an_average_is_the_mean_of_a_plain_loop_s_weights(name):
    X, y = noisy(n=60, noise=0.03)
    own = {key: SETTINGS[key] for key in LEARNERS[name].parameters}
    model = LEARNERS[name](**own, average=True, max_epochs=2)
    trace = record(model, X, y)
    expected = plain.train(name, X, y, trace.rows, average=True, **own)
    assert_allclose(trace.weights[-1], expected, 1e-8)
    assert_allclose(weights_of(model.fit(X, y)), expected, 1e-8)


@pytest.mark.parametrize("v", [1e-12, 0.3, 50, 1e9, 1e90])
@pytest.mark.parametrize("margin", [-1e6, -30, -1, 0, 2, 40])
def test_the_bayesian_step_solves_its_equation_at_any_scale(margin, v):
    new = brentq(lambda z: z - margin - 2 * v * expit(-z), -2e6, 1e3, xtol=1e-14, maxiter=900)
    assert BayesianLogistic.rule(margin, v, 2.0) == pytest.approx(2 * expit(-new), rel=1e-7)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Perceptron(0.1), {"loss": "perceptron", "learning_rate": "constant", "eta0": 0.1}),
        (AdalineSGD(0.01), {"loss": "squared_error", "learning_rate": "constant", "eta0": 0.01}),
        (LogisticSGD(0.1), {"loss": "log_loss", "learning_rate": "constant", "eta0": 0.1}),
        (PA(), {"learning_rate": "pa1", "eta0": 1e300}),
        (PA1(0.05), {"learning_rate": "pa1", "eta0": 0.05}),
        (PA2(0.05), {"learning_rate": "pa2", "eta0": 0.05}),
    ],
)
@pytest.mark.parametrize("classes", [2, 4])
def test_agrees_with_scikit_learn_given_a_column_of_ones(ours, theirs, classes):
    X, y = noisy()
    y = y if classes == 2 else y + (X[:, 0] > 0)
    peer = linear_model.SGDClassifier(
        **theirs, penalty=None, fit_intercept=False, shuffle=False, max_iter=7, tol=None
    ).fit(np.column_stack([X, np.ones(len(X))]), y)
    ours.set_params(order="cyclic", max_epochs=7).fit(X, y)
    assert_allclose(weights_of(ours), peer.coef_.squeeze(), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(("model", "tau"), [(PA(), 0.04), (PA1(0.01), 0.01), (PA2(0.01), 1 / 75)])
def test_step_sizes(model, tau):
    model.set_params(fit_intercept=False).partial_fit([[3, 4]], [1], classes=[-1, 1])
    assert_allclose(model.coef_[0], [3 * tau, 4 * tau])


def test_pa2_uses_the_plain_hinge():
    model = PA2(C=1, fit_intercept=False, order="cyclic")
    trace = record(model, [[1, 0], [0, 1]], [1, -1], steps=1, coef_init=[-1, 0])
    assert trace.step_sizes[0] == pytest.approx(4 / 3)


def test_the_bias_counts_in_the_norm():
    model = PA().partial_fit([[0.1, 0.2]], [1], classes=[-1, 1])
    assert model.decision_function([[0.1, 0.2]])[0] == pytest.approx(1)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (CW(0.9), (0.788386, 0.378448)),
        (SCW1(0.5, 0.9), (0.5, 0.532437)),
        (SCW2(0.5, 0.9), (0.474820, 0.549092)),
    ],
)
def test_one_second_order_step(model, expected):
    model.set_params(fit_intercept=False).partial_fit([[1]], [1], classes=[-1, 1])
    assert (model.coef_.item(), model.covariance_.item()) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("cls", [CW, AROW, SCW1, SCW2])
def test_second_order_steps_solve_the_problems_that_define_them(cls, seed):
    X, y = noisy(seed, n=4, d=2, noise=0)
    model = cls(**{key: SETTINGS[key] for key in cls.parameters}, fit_intercept=False)
    model.partial_fit(X, y, classes=[-1, 1])
    mean, sigma = model.coef_[0], model.covariance_[0]
    x = np.random.RandomState(seed).normal(size=2)
    label, weight = (-1 if mean @ x > 0 else 1), (1.0 if cls is CW else 1.7)
    phi, C, r = gaussian.ppf(0.8), 0.05 * weight, 2.0 / weight
    precision = np.linalg.inv(sigma)

    def unpack(p):
        root = np.array([[p[2], 0], [p[3], p[4]]])
        return p[:2], root @ root.T, p[5]

    def objective(p):
        w, s, slack = unpack(p)
        ratio, shift = precision @ s, w - mean
        kl = (np.trace(ratio) - np.log(np.linalg.det(ratio)) + shift @ precision @ shift - 2) / 2
        return (
            kl
            + {
                CW: 0,
                SCW1: C * slack,
                SCW2: C * slack**2,
                AROW: (max(0, 1 - label * w @ x) ** 2 + x @ s @ x) / (2 * r),
            }[cls]
        )

    def confident(p):
        w, s, slack = unpack(p)
        return label * w @ x - phi * np.sqrt(x @ s @ x) + slack * (cls is not CW)

    best = minimize(
        objective,
        np.r_[mean, np.linalg.cholesky(sigma)[np.tril_indices(2)], 1],
        method="SLSQP",
        bounds=[(None, None)] * 5 + [(0, None)],
        constraints=[] if cls is AROW else [{"type": "ineq", "fun": confident}],
        options={"ftol": 1e-14, "maxiter": 500},
    )
    model.partial_fit([x], [label], sample_weight=[weight])
    assert_allclose(model.coef_[0], unpack(best.x)[0], atol=2e-5)
    assert_allclose(model.covariance_[0], unpack(best.x)[1], atol=2e-5)
