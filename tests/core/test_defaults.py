"""What `fit` does when it is told nothing, and weights, probabilities and drift."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from sklearn.datasets import load_breast_cancer, load_wine, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, recall_score
from sklearn.preprocessing import scale

import plain
from linclf import (
    AROW,
    LEARNERS,
    PA,
    PA1,
    PA2,
    BayesianLogistic,
    LogisticSGD,
    Perceptron,
    PocketPerceptron,
    datasets,
    progressive_accuracy,
    record,
)
from plain import noisy, weights_of

FIVE = [Perceptron, PA, PA1, PA2, AROW]
EIGHT = [[2, 3], [5, 4], [4, 0], [3, 5], [9, 11], [9, 9], [8, 9], [12, 8]], [1] * 4 + [-1] * 4


@pytest.mark.parametrize("cls", FIVE)
def test_with_noisy_labels_a_default_fit_is_near_logistic_regression(cls):
    gaps = []
    for seed in range(10):
        X, y = noisy(seed, n=3000, d=10)
        ours, theirs = (m.fit(X[:800], y[:800]) for m in (cls(), LogisticRegression()))
        gaps.append(theirs.score(X[800:], y[800:]) - ours.score(X[800:], y[800:]))
    assert np.mean(gaps) < 0.01


@pytest.mark.parametrize("cls", FIVE)
def test_only_a_fit_that_chose_its_epochs_and_ran_out_averages(cls):
    X, y = noisy(n=600, noise=0.2)
    chosen = cls().fit(X, y)
    named = {average: cls(max_epochs=chosen.n_iter_, average=average) for average in (True, "auto")}
    mean, last = (weights_of(model.fit(X, y)) for model in named.values())
    assert chosen.n_iter_ == cls.enough_epochs
    assert_allclose(weights_of(chosen), mean, rtol=1e-9)
    assert_allclose(weights_of(cls(average=False).fit(X, y)), last, rtol=1e-9)
    assert_allclose(record(cls(), X, y, 600 * chosen.n_iter_).weights[-1], last, rtol=1e-9)
    assert not np.allclose(mean, last)


def test_a_stream_goes_on_from_the_average_that_fit_left():
    X, y = noisy(noise=0.2)
    model = PA1().fit(X, y)
    expected = plain.train("pa1", X, y, range(120), start=weights_of(model))
    assert_allclose(weights_of(model.partial_fit(X, y)), expected)


@pytest.mark.parametrize("cls", [Perceptron, PA, PA1, PA2])
@pytest.mark.parametrize("seed", range(5))
def test_stopping_early_loses_no_run_that_would_converge(cls, seed):
    wine = load_wine(return_X_y=True)
    cases = [EIGHT, (scale(wine[0]), wine[1]), noisy(seed, 300, 10, 0), datasets.blobs(spread=0.5)]
    cases += [datasets.true_boundary(n, seed=seed) for n in (20, 900)]
    converged = 0
    for X, y in cases:
        patient = cls(max_epochs=min(5000, 10**6 // len(y)), random_state=seed).fit(X, y)
        if patient.status_ == "converged":
            model, converged = cls(random_state=seed).fit(X, y), converged + 1
            assert (model.status_, model.score(X, y)) == ("converged", 1)
            assert_allclose(weights_of(model), weights_of(patient), rtol=1e-9)
    assert converged >= 3


def test_a_sparse_budget_goes_by_the_stored_values():
    X, y = datasets.iris("setosa", "versicolor", ["sepal length", "sepal width"])
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((100, 500_000))], format="csr")
    model = Perceptron().fit(wide, y)
    assert (model.status_, model.score(wide, y)) == ("converged", 1)


@pytest.mark.parametrize("cls", LEARNERS.values())
def test_balanced_weights_move_the_boundary_towards_the_rare_class(cls):
    X, y = make_classification(900, 6, weights=[0.95], class_sep=0.5, flip_y=0.02, random_state=0)

    def recall(model):
        return recall_score(y, model.fit(X, y).predict(X))

    peer = recall(LogisticRegression(class_weight="balanced"))
    assert recall(cls()) + 0.2 < recall(cls(class_weight="balanced")) > peer - 0.15


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_logistic_sgd_s_own_rate_is_four_over_the_largest_norm(scale):
    X, y = noisy(n=600)
    model = LogisticSGD(fit_intercept=False).fit(X * scale, y)
    assert model.eta_ == pytest.approx(4 / np.sum((X * scale) ** 2, axis=1).max())
    peer = LogisticRegression(fit_intercept=False).fit(X, y)
    assert log_loss(y, model.predict_proba(X * scale)) < 1.05 * log_loss(y, peer.predict_proba(X))


def test_a_light_row_takes_its_share_of_the_heaviest_row_s_step():
    model = PA(class_weight={0: 1, 1: 4}).learn_one([3, 4], 0, [0, 1])
    assert model.decision_function([[3, 4]])[0] == pytest.approx(-0.25)


@pytest.mark.parametrize("size", [1, 7])
def test_on_a_stream_the_pocket_keeps_the_longest_run_of_right_answers(size):
    X, y = noisy(n=1401, noise=0.1)
    model, run, longest = PocketPerceptron().learn_one(X[0], y[0], [-1, 1]), 0, 0
    for k in range(1, len(y), size):
        model.partial_fit(X[k : k + size], y[k : k + size])
    for step in plain.steps("perceptron", X, y, range(len(y))):
        run = run + 1 if step["m"] > 0 else 0
        if run >= longest:
            longest, expected = run, step["u"]
    assert_allclose(weights_of(model), expected)
    assert (expected != step["u"]).any()


@pytest.mark.parametrize("cls", LEARNERS.values())
def test_only_the_logistic_learners_offer_probabilities(cls):
    offered = [hasattr(cls(), name) for name in ("predict_proba", "predict_proba_one")]
    assert offered == [cls in (LogisticSGD, BayesianLogistic)] * 2


@pytest.mark.parametrize("cls", [LogisticSGD, BayesianLogistic])
@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_probabilities_follow_the_scores(cls, classes):
    X, y = noisy()
    y = np.array(list(classes))[np.where(X[:, 0] > 0.5, -1, y > 0)]
    model = cls().fit(X, y)
    X = np.vstack([X, 1e4 * X[:9]])
    chances, scores = model.predict_proba(sparse.csr_array(X)), model.decision_function(X)
    assert_allclose(chances.sum(axis=1), 1)
    assert_array_equal(model.classes_[chances.argmax(axis=1)], model.predict(X))
    assert model.predict_proba_one(X[3]) == pytest.approx(
        dict(zip(classes, chances[3], strict=True))
    )
    if classes == "ab":
        assert_allclose(chances[:, 1], expit(scores))
    else:
        assert_allclose(np.log(chances[:9, 0] / chances[:9, 1]), scores[:9, 0] - scores[:9, 1])


def test_one_bayesian_pass_has_nearly_the_log_loss_of_logistic_regression():
    X, y = load_breast_cancer(return_X_y=True)
    cases, losses = [(scale(X), y), *(noisy(seed, 900, 8) for seed in range(5))], []
    for X, y in cases:
        models = BayesianLogistic(max_epochs=1), LogisticRegression()
        losses.append(
            [log_loss(y[::2], m.fit(X[1::2], y[1::2]).predict_proba(X[::2])) for m in models]
        )
    ours, theirs = np.mean(losses, axis=0)
    assert ours < 1.05 * theirs


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
def test_forgetting_follows_a_line_that_turns(covariance):
    X, turn = np.random.RandomState(0).normal(size=(20_000, 2)), np.linspace(0, 12, 20_000)
    stream = [(X, X[:, 0] * np.cos(turn) + X[:, 1] * np.sin(turn) > 0)]
    sure, unsure = (AROW(forgetting=share, covariance=covariance) for share in (0, 0.01))
    assert progressive_accuracy(sure, stream) < 0.7 < 0.9 < progressive_accuracy(unsure, stream)


@pytest.mark.parametrize("covariance", ["full", "diagonal"])
def test_forgetting_stays_finite_on_a_feature_that_is_absent_for_a_million_rows(covariance):
    X, y = noisy(n=100_000, d=3)
    model = AROW(covariance=covariance).partial_fit(X[:50] * [1, 1, 0], y[:50])
    model.set_params(forgetting=0.01)
    for _ in range(10):
        model.partial_fit(X * [1, 1, 0], y)
    assert model.covariance_[0][(2, 2)[: 1 + (covariance == "full")]] == pytest.approx(10_001)
    assert progressive_accuracy(model, [(X[:5000], y[:5000])]) > 0.7
    assert abs(model.coef_).max() < 10
