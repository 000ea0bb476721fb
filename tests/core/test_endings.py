"""Every run ends, says how, and stays finite."""

import _thread
import signal
import threading
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris

from linclf import (
    AROW,
    CW,
    LEARNERS,
    PA1,
    SCW1,
    SCW2,
    AdalineGD,
    AdalineSGD,
    DivergenceWarning,
    Perceptron,
    PocketPerceptron,
    datasets,
    record,
)
from plain import noisy, weights_of

IRIS = load_iris().data[:100, [0, 2]], load_iris().target[:100]


@pytest.mark.parametrize("order", ["cyclic", "shuffle", "random"])
def test_the_perceptron_does_not_stop_early(order):
    X = [[2, 3], [5, 4], [4, 0], [3, 5], [9, 11], [9, 9], [8, 9], [12, 8]]
    y = [1] * 4 + [-1] * 4
    for seed in range(50):
        model = Perceptron(order=order, random_state=seed).fit(X, y)
        assert (model.score(X, y), model.status_) == (1, "converged")


@pytest.mark.parametrize("order", ["cyclic", "shuffle"])
def test_the_default_budget_separates_raw_sepals(order):
    X, y = datasets.iris("setosa", "versicolor", ["sepal length", "sepal width"])
    model = Perceptron(order=order).fit(X, y)
    assert (model.score(X, y), model.status_) == (1, "converged")


def test_large_data_gets_few_epochs():
    assert Perceptron().fit(*noisy(n=300_000, d=2)).n_iter_ == 2


@pytest.mark.parametrize("cls", [cls for cls in LEARNERS.values() if cls is not AdalineGD])
def test_xor_never_converges(cls):
    assert cls().fit([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]).status_ == "budget"


@pytest.mark.parametrize("epochs", [1, 10, 5000])
def test_batch_adaline_names_its_limit(epochs):
    model = AdalineGD(eta=0.01, max_epochs=epochs)
    with pytest.warns(DivergenceWarning, match="limit of 0.0004939") as caught:
        model.fit(*IRIS)
    assert caught[0].filename == __file__
    trace = record(model, *IRIS)
    assert model.status_ == trace.status == "diverged"
    assert "0.0004939" in trace.reason
    assert np.isfinite(weights_of(model)).all()
    assert np.isfinite(trace.to_frame()).all(axis=None)
    assert np.isfinite(trace.epochs()).all(axis=None)


@pytest.mark.parametrize("epochs", [1, 5000])
def test_stochastic_adaline_says_that_it_diverged(epochs):
    with pytest.warns(DivergenceWarning, match="safe limit"):
        model = AdalineSGD(eta=0.1, max_epochs=epochs).fit(*IRIS)
    assert model.status_ == "diverged"
    assert np.isfinite(record(model, *IRIS).to_frame()).all(axis=None)


@pytest.mark.parametrize("cls", [AdalineGD, AdalineSGD])
def test_a_chunk_that_blows_up_warns_too(cls):
    with pytest.warns(DivergenceWarning, match="limit"):
        assert cls(eta=0.1).partial_fit(*IRIS).status_ == "diverged"


@pytest.mark.parametrize("cls", [AdalineGD, AdalineSGD])
@pytest.mark.parametrize("scale", [1e-30, 1e-6, 1, 1e6, 1e30, [1e-6, 1, 1e3, 1e9] * 5])
def test_auto_eta_never_diverges(cls, scale):
    X, y = noisy(d=20)
    X = (X + 1) * scale
    model = cls(max_epochs=200).fit(X, y)
    assert model.status_ != "diverged"
    assert np.sum((y - model.decision_function(X)) ** 2) < 1.2 * len(y)


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
@pytest.mark.parametrize("cls", [CW, AROW, SCW1, SCW2])
def test_the_covariance_survives_a_million_noisy_steps(cls, covariance):
    model = cls(covariance=covariance, max_epochs=1000).fit(*noisy(n=1000, d=5, noise=0.3))
    sigma = model.covariance_[0]
    assert (model.n_iter_, model.status_) == (1000, "budget")
    assert np.isfinite(weights_of(model)).all()
    assert (np.linalg.eigvalsh(sigma) if covariance == "full" else sigma).min() > 0


def test_wide_data_gets_a_diagonal_covariance():
    X = sparse.random_array((50, 50_000), density=0.001, format="csr", rng=0)
    y = np.arange(50) % 2
    assert AROW().fit(X, y).covariance_.shape == (1, 50_001)
    with pytest.raises(ValueError, match="at most 10,000 features"):
        AROW(covariance="full").fit(X, y)


def test_the_pocket_is_no_worse_than_the_last_weights_on_large_data():
    X, y = noisy(n=20_011, noise=0.2)
    pocket, last = (
        cls(max_epochs=2).fit(X, y).score(X, y) for cls in (PocketPerceptron, Perceptron)
    )
    assert pocket >= max(last, 0.75)


@pytest.mark.parametrize("cls", LEARNERS.values())
def test_ctrl_c_stops_an_endless_fit_and_keeps_the_old_model(cls):
    X, y = noisy(n=1500, d=30)
    X[:, 0] *= 1e6  # so that batch ADALINE is endless too
    model = cls(max_epochs=1).fit(X, y)
    before = weights_of(model)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.set_params(max_epochs=10**12).fit(X, y)
    assert (weights_of(model) == before).all()


def test_memory_stays_flat_over_ten_million_rows():
    X, y = noisy(n=50_000, d=2)
    model = PA1().partial_fit(X, y)
    tracemalloc.start()
    for _ in range(200):
        model.partial_fit(X, y)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 50_000
    assert peak < 2 * X.nbytes


@pytest.mark.parametrize(
    ("model", "y", "cause"),
    [
        (PA1(C=0), [0, 1], "C must be a number above 0"),
        (PA1(C=float("nan")), [0, 1], "C must be"),
        (Perceptron(eta="auto"), [0, 1], "eta must be"),
        (CW(confidence=0.5), [0, 1], "above 0.5 and below 1"),
        (PA1(order="sorted"), [0, 1], "order must be one of"),
        (PA1(max_epochs=0), [0, 1], "max_epochs must be"),
        (PA1(class_weight={"x": 2}), [0, 1], "class_weight names"),
        (PA1(), [1, 1], "only one class"),
        (PA1(), ["a", None], "missing label"),
        (PA1(), ["a", float("nan")], "missing label"),
        (PA1(), [0, 1, 0], "2 and 3"),
    ],
)
def test_bad_settings_name_their_cause(model, y, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit([[0], [1]], y)


def test_a_parameter_changed_in_mid_stream_takes_effect():
    model = PA1(C=0.01, fit_intercept=False).learn_one([1], 1, classes=[0, 1]).learn_one([1], 1)
    model.C = 0.1
    assert model.learn_one([1], 1).coef_.item() == pytest.approx(0.12)
