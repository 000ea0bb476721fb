"""Nothing that a user sets or passes is ignored in silence."""

import pickle
import sys
import threading
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import plain
from linclf import (
    AROW,
    LEARNERS,
    PA,
    PA1,
    AdalineSGD,
    AveragedPerceptron,
    DivergenceWarning,
    Perceptron,
    PocketPerceptron,
    datasets,
    record,
)
from linclf.learners.base import OnlineLearner
from linclf.learners.definition import learner
from linclf.learners.inputs import Parameter
from plain import noisy, weights_of

every = pytest.mark.parametrize("cls", LEARNERS.values())
GATE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)


@every
@pytest.mark.parametrize("classes", [2, 3])
def test_edited_weights_predict_and_are_pickled(cls, classes):
    X, y = noisy()
    y = y if classes == 2 else np.where(X[:, 0] > 0.5, 0, y)
    model = cls(max_epochs=2).fit(X, y)
    model.predict(X)
    model.coef_[0, 1] = 7
    model.intercept_ = model.intercept_ + 0.25
    expected = (X @ model.coef_.T + model.intercept_).squeeze()
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert each.coef_[0, 1] == 7
        assert_allclose(each.decision_function(X), expected, atol=1e-12)
        assert [each.predict_one(x) for x in X] == each.predict(X).tolist()


@pytest.mark.parametrize(("name", "own"), [("perceptron", {"eta": 0.1}), ("pa2", {"C": 0.3})])
def test_learning_goes_on_from_assigned_weights(name, own):
    X, y = noisy()
    start = np.array([0.5, -1, 2, 0.123, 0.75])
    chunks, rows, blank = (LEARNERS[name](**own) for _ in range(3))
    chunks.fit(X, y)
    rows.learn_one(X[0], 1, [-1, 1]).learn_one(X[1], 1).learn_one(X[2], 1)
    rows.coef_[:], rows.intercept_[:] = start[:-1], start[-1]
    for model in (chunks, blank):
        model.coef_, model.intercept_ = start[None, :-1], start[-1:]
        model.partial_fit(X, y)
    for x, label in zip(X, y, strict=True):
        rows.learn_one(x, label)
    for model in (chunks, rows, blank):
        assert_allclose(weights_of(model), plain.train(name, X, y, range(120), start=start, **own))


@pytest.mark.parametrize("cls", [AveragedPerceptron, PocketPerceptron, AROW])
def test_assigned_weights_stay_through_a_passive_step(cls):
    model = cls(max_epochs=3).fit(*noisy(d=2))
    model.coef_, model.intercept_ = [3, 4], 0
    assert weights_of(model.learn_one([1, 1], 1)).tolist() == [3, 4, 0]


def test_weights_from_elsewhere_need_no_fit():
    model = PA()
    model.coef_, model.intercept_, model.classes_ = [[1, -1]], [0.5], ["no", "yes"]
    assert model.predict([[0, 0], [0, 1]]).tolist() == ["yes", "no"]
    three = PA(fit_intercept=False)
    three.coef_, three.classes_ = 2 * np.eye(3), ["c", "a", "b"]
    assert three.partial_fit(np.eye(3), ["c", "a", "b"]).predict([[0, 1, 0]]).tolist() == ["a"]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("coef_", np.ones((1, 3)), r"shape \(1, 3\), not \(1, 4\)"),
        ("coef_", np.ones((4, 1)), "shape"),
        ("coef_", 0, "shape"),
        ("coef_", [[1, 2, 3, np.nan]], "finite"),
        ("intercept_", [1, 2], "shape"),
        ("classes_", [1, 2, 3], "3 classes"),
    ],
)
def test_weights_that_do_not_fit_are_refused(name, value, cause):
    model = PA1(max_epochs=1).fit(*noisy())
    before = weights_of(model)
    with pytest.raises(ValueError, match=cause):
        setattr(model, name, value)
    assert_array_equal(weights_of(model), before)


def test_a_weight_edited_to_nan_is_refused_when_it_is_used():
    X, y = noisy()
    model = PA1(max_epochs=1).fit(X, y)
    model.coef_[0, 0] = np.nan
    for use in (
        model.predict,
        lambda X: model.predict_one(X[0]),
        lambda X: model.partial_fit(X, y),
    ):
        with pytest.raises(ValueError, match="coef_ and intercept_ must be finite"):
            use(X)


def test_weights_read_before_more_learning_are_a_snapshot():
    model = Perceptron().learn_one([1.0], 1, [0, 1])
    earlier = model.coef_
    assert (model.learn_one([5.0], 0).coef_.item(), earlier.item()) == (-4, 1)
    with pytest.raises(ValueError, match="read-only"):
        earlier[0, 0] = 9


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (PA1(), {"fit_intercept": False}),
        (PA1(fit_intercept=False), {"fit_intercept": True}),
        (PA1(), {"average": True}),
        (AROW(), {"covariance": "diagonal"}),
        (AROW(covariance="diagonal"), {"covariance": "full"}),
    ],
)
def test_a_change_that_a_stream_cannot_follow_is_refused(model, change):
    X, y = noisy()
    before = weights_of(model.partial_fit(X, y).learn_one(X[0], y[0]).learn_one(X[1], y[1]))
    model.set_params(**change)
    for call in (lambda: model.partial_fit(X, y), lambda: model.learn_one(X[0], y[0])):
        with pytest.raises(ValueError, match=f"{next(iter(change))}=.* cannot change"):
            call()
    assert_array_equal(weights_of(model), before)
    assert (weights_of(model.fit(X, y)) != before).any()


def test_the_perceptron_s_rate_can_change_in_mid_stream():
    model = Perceptron(0.1, fit_intercept=False).learn_one([1], 1, [0, 1])
    assert model.set_params(eta=0.5).learn_one([1], 0).coef_.item() == pytest.approx(-0.4)


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_stream_that_diverges_says_so_once(size, classes):
    X, y = datasets.iris(scaling="raw")
    y = y if classes == 2 else np.where(X[:, 0] > 5.5, 0, y)
    model = AdalineSGD(eta=0.1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for k in np.tile(range(0, 100, size), 9):
            if size == 1:
                model.learn_one(X[k], y[k], np.unique(y))
            else:
                model.partial_fit(X[k : k + size], y[k : k + size], np.unique(y))
            assert model.status_ == "diverged" or abs(model.coef_).max() < 1000
    assert [(each.category, each.filename) for each in caught] == [(DivergenceWarning, __file__)]
    assert model.status_ == "diverged"
    assert np.isfinite(model.coef_).all()


@pytest.mark.parametrize("eta", [1, 0.1, 0.3, 0.01, 0.7, 1e-9, 17.3])
@pytest.mark.parametrize(
    ("y", "updates", "epochs", "weights"),
    [([-1, -1, -1, 1], 18, 9, [3, 2, -4]), ([-1, 1, 1, 1], 9, 6, [2, 2, -1])],
)
def test_a_gate_takes_the_same_steps_at_any_rate(eta, y, updates, epochs, weights):
    model, stream = Perceptron(eta, order="cyclic"), Perceptron(eta)
    trace, ones = (record(Perceptron(rate, order="cyclic"), GATE, y) for rate in (eta, 1))
    for x, label in list(zip(GATE, y, strict=True)) * epochs:
        stream.learn_one(x, label, [-1, 1])
    assert (trace.n_updates, model.fit(GATE, y).n_iter_) == (updates, epochs)
    for found in (weights_of(model), weights_of(stream), trace.weights[-1]):
        assert_array_equal(found, eta * np.array(weights))
    assert_array_equal(trace.margins, eta * ones.margins)
    assert_array_equal(trace.accuracy, ones.accuracy)


@pytest.mark.parametrize("cls", [Perceptron, AveragedPerceptron, PocketPerceptron])
def test_ties_fall_alike_at_any_rate_from_a_typed_start(cls):
    random = np.random.RandomState(0)
    X, y = random.randint(-3, 4, (40, 3)), random.choice([-1, 1], 40)
    whole = cls(1, max_epochs=20).fit(X, y, [3, -7, 1], 6)
    tenth = cls(0.1, max_epochs=20).fit(sparse.csr_array(X), y, [0.3, -0.7, 0.1], 0.6)
    assert_allclose(weights_of(tenth), weights_of(whole) / 10, rtol=1e-14)
    assert_array_equal(tenth.predict(X), whole.predict(X))


def test_a_prediction_during_a_refit_is_the_old_model_s_or_the_new_one_s():
    wide = sparse.random_array((60, 300_000), density=0.001, format="csr", rng=0)
    cases = [(wide, np.arange(60) % 2), (wide[:, :900], np.arange(60) % 3 + 5)]
    expected = [PA(max_epochs=1).fit(*case).predict(case[0]).tolist() for case in cases]
    model, done, answers = PA(max_epochs=1).fit(*cases[0]), threading.Event(), []

    def refit():
        while not done.is_set():
            model.fit(*cases[1]).fit(*cases[0])

    interval, thread = sys.getswitchinterval(), threading.Thread(target=refit)
    sys.setswitchinterval(1e-6)
    thread.start()
    try:
        for k in [0, 1] * 1000:
            try:
                answers.append(model.predict(cases[k][0]).tolist() == expected[k])
            except ValueError as error:
                assert "features" in str(error)
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(interval)
    assert set(answers) == {True}


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
@pytest.mark.parametrize("index", [2, 10**8, -1])
def test_a_sparse_index_outside_the_shape_is_refused(kind, index):
    model, X, row = PA().fit(np.eye(2), [0, 1]), kind(np.eye(2)), kind([[1.0, 1.0]])
    for matrix in (X, row):
        (matrix.col if matrix.format == "coo" else matrix.indices)[-1] = index
    for call in (
        lambda: PA().fit(X, [0, 1]),
        lambda: record(PA(), X, [0, 1]),
        lambda: model.partial_fit(X, [0, 1]),
        lambda: model.predict(X),
        lambda: model.learn_one(row, 1),
        lambda: PA().learn_one(row, 1, [0, 1]),
        lambda: model.predict_one(row),
    ):
        with pytest.raises(ValueError, match="outside its shape"):
            call()


@pytest.mark.parametrize("starts", [[0, 9, 2], [0, 1, 9], [-1, 1, 2]])
def test_sparse_rows_that_overrun_their_values_are_refused(starts):
    X = sparse.csr_array(np.eye(2))
    X.indptr[:] = starts
    with pytest.raises(ValueError, match="damaged sparse matrix"):
        PA().fit(X, [0, 1])


def test_single_precision_rows_are_scored_in_double():
    random = np.random.RandomState(0)
    X, y = random.normal(1000, 1, (20_000, 20)).astype(np.float32), random.randint(5, size=20_000)
    model = PA(max_epochs=1).fit(X[:900].astype(float), y[:900])
    model.intercept_ = -X.mean(axis=0) @ model.coef_.T  # so that every class has its rows
    expected = model.predict(X.astype(float))
    assert_array_equal(model.predict(X), expected)
    assert_array_equal(model.predict(sparse.csr_array(X)), expected)
    assert [model.predict_one(x) for x in X] == expected.tolist()


def define(function, **parameters):
    fields = {"rule": function, "parameters": dict.fromkeys(parameters, Parameter("p", ""))}
    fields["__annotations__"] = dict.fromkeys(parameters, float)
    return learner(type("Mine", (OnlineLearner,), {"name": "Mine", **fields, **parameters}))


def test_a_rule_takes_any_number_of_parameters_by_name():
    def digits(margin, norm, weight, d, a, c, b):
        return 1000 * a + 100 * b + 10 * c + d

    assert define(digits, a=1, b=2, c=3, d=4)(c=9).learn_one([1], 1, [0, 1]).coef_.item() == 1294


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda margin, norm, weight, rate: rate, "takes 'rate', which is not among"),
        (lambda margin, norm, weight: 1.0, "'eta', which its rule ignores"),
        (lambda margin, eta: eta, "a margin, a norm and a weight"),
        (lambda margin, norm, weight, *, eta: eta, "plain arguments"),
    ],
)
def test_a_rule_that_does_not_match_its_parameters_is_refused_at_once(rule, cause):
    with pytest.raises(TypeError, match=cause):
        define(rule, eta=1.0)


def test_a_new_rule_inherits_no_bound():
    class Eager(Perceptron):
        def rule(margin, norm, weight, eta):
            return eta if margin < 1 else 0.0

    model = Eager(0.25, fit_intercept=False, order="cyclic").fit([[1], [-1]], [1, 0])
    assert (model.coef_.item(), model.bound) == (1, None)
