"""Separability, the margin and the best line, against answers worked out another way."""

import tracemalloc
from fractions import Fraction
from itertools import combinations, count
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.sparse import csr_array
from sklearn.datasets import load_breast_cancer, load_iris

from linclf.theory import margin, problem, separability
from linclf.theory.best_line import EXACT_LIMIT, best_accuracy
from linclf.theory.margin import max_margin
from linclf.theory.problem import Undecided
from linclf.theory.separability import is_separable

SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
XOR = [0, 1, 1, 0]

# None of these changes which rows a line can separate, but all of them round.
DISGUISES = {
    "raw": lambda X: X,
    "centred": lambda X: X - X.mean(axis=0),
    "standardised": lambda X: (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0), X.std(axis=0), 1),
    "tiny": lambda X: X * 1e-12,
    "huge": lambda X: X * 1e12,
    "mixed": lambda X: X * np.geomspace(1e-12, 1e12, X.shape[1]),
    "timestamps": lambda X: X + 1.7e9,
    "one timestamp": lambda X: X + 1.7e9 * np.eye(X.shape[1])[0],
}
disguised = pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)


def iris(positive, negative, columns):
    X, species = load_iris(return_X_y=True)
    keep = np.isin(species, [positive, negative])
    return X[keep][:, columns], np.where(species[keep] == positive, 1, -1)


def planted(seed, n_rows, n_columns):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, n_columns))
    scores = X @ rng.normal(size=n_columns)
    return X, np.where(scores > np.quantile(scores, 0.4), 1, -1)


def grid_problem(seed):
    """Points on a small integer grid, so that ties and collinear points are everywhere."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, rng.integers(2, 6), size=(rng.integers(3, 14), 2))
    y = np.where(X @ rng.integers(-2, 3, size=2) + rng.normal(size=len(X)) > 0, 1, -1)
    y[1] = -y[0]
    return X, y


def most_right(X, y):
    """Try, in integers, every order that projecting onto a direction can put the points in."""
    steep = 4 * int(np.ptp(X)) ** 2 + 1
    directions = [np.array([1, 0])]
    for p, q in combinations(np.unique(X, axis=0), 2):
        normal = steep * np.array([p[1] - q[1], q[0] - p[0]])
        directions += [normal + (q - p), normal - (q - p)]
    best = 0
    for direction in directions:
        heights = X @ direction
        right = (np.where(heights >= heights[:, None], 1, -1) == y).sum(axis=1)
        best = max(best, right.max(), len(y) - right.min())
    return best


def exact_rows(X, y):
    return np.array([[Fraction(v) * int(s) for v in (*x, 1)] for x, s in zip(X, y, strict=True)])


def exact_gamma_squared(X, y):
    """The least ‖v‖ with z·v ≥ 1, in fractions, by trying every set of support rows."""
    rows = exact_rows(X, y)
    for size in range(1, rows.shape[1] + 1):
        for support in map(np.array, combinations(rows, size)):
            system = np.column_stack([support @ support.T, [Fraction(1)] * size])
            for i in range(size):
                if system[i, i] == 0:
                    break
                pivot = system[i] / system[i, i]
                system -= np.outer(system[:, i], pivot)
                system[i] = pivot
            else:
                weights = system[:, -1] @ support
                if min(system[:, -1]) >= 0 and min(rows @ weights) >= 1:
                    return 1 / (weights @ weights)
    raise AssertionError("not separable")


def assert_attained(found, X, y):
    rows = exact_rows(X, y)
    weights = np.array([Fraction(v) for v in (*found.coef, found.intercept)])
    smallest = min(rows @ weights)
    assert float(smallest) == pytest.approx(1, rel=1e-4)
    assert Fraction(found.gamma) ** 2 <= smallest**2 / (weights @ weights)
    assert Fraction(found.radius) ** 2 >= max((rows * rows).sum(axis=1))


@pytest.fixture(scope="module")
def grids():
    problems = [grid_problem(seed) for seed in range(30)]
    solved = [(X, y, most_right(X, y)) for X, y in problems]
    assert 5 < sum(right == len(y) for _, y, right in solved) < 25
    return solved


@disguised
def test_decimal_grids_agree_with_brute_force(grids, disguise):
    for grid, y, right in grids:
        X = disguise(4.3 + 0.1 * grid)
        assert is_separable(X, y) is bool(right == len(y))
        assert best_accuracy(X, y) == right / len(y)


def test_best_accuracy_of_many_points_agrees_with_brute_force():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 9, size=(120, 2))
    y = np.where(X @ [2, -3] + rng.normal(0, 6, len(X)) > 0, 1, -1)
    assert best_accuracy(X / 10, y) == most_right(X, y) / len(y)


@disguised
def test_iris(disguise):
    X, y = iris(1, 2, [2, 3])
    assert best_accuracy(disguise(X), y) == 0.97
    assert max_margin(disguise(X), y) is None
    X, y = iris(0, 1, [0, 1])
    assert best_accuracy(disguise(X), y) == 1


@disguised
def test_thirty_features_with_a_thin_margin(disguise):
    X, y = load_breast_cancer(return_X_y=True)
    X = X / X.std(axis=0)
    assert is_separable(disguise(X), y)
    assert not is_separable(disguise(X[:, :20]), y)


def test_xor():
    assert not is_separable(SQUARE, XOR)
    assert max_margin(SQUARE, XOR) is None
    assert best_accuracy(SQUARE, XOR) == 0.75


@pytest.mark.parametrize("gap", [1e-4, 1e-7, 1e-9, 1e-11])
@pytest.mark.parametrize("n_columns", [2, 5])
def test_tiny_gaps_and_tiny_overlaps(gap, n_columns):
    rng = np.random.default_rng(0)
    y = np.tile([1, -1], 100)
    X = rng.uniform(-1, 1, size=(200, n_columns))
    X[:, 0] = y * np.where(np.arange(200) < 60, gap, np.abs(X[:, 0]))
    rotation = np.linalg.qr(rng.normal(size=(n_columns, n_columns)))[0]
    assert is_separable(X @ rotation, y)
    X[0] = X[1:60:2].mean(axis=0)
    X[0, 0] = -2 * gap
    assert not is_separable(X @ rotation, y)
    if n_columns == 2:
        assert best_accuracy(X @ rotation, y) == 199 / 200


def test_an_outlier_does_not_hide_a_gap():
    X = [[1e-6], [2e-6], [3e-6], [4e-6], [1e12]]
    assert is_separable(X, [0, 0, 1, 1, 1])
    assert best_accuracy(X, [0, 1, 0, 1, 1]) == 0.8


def test_values_equal_on_paper_are_one_point():
    X, y = [[0.3, 1], [0.1 + 0.2, 1], [0, 1], [1, 1]], [0, 1, 0, 1]
    assert not is_separable(X, y)
    assert best_accuracy(X, y) == 0.75


def test_constant_columns():
    X, y = planted(0, 50, 2)
    assert is_separable(np.column_stack([X, np.zeros(50), np.full(50, 1e18)]), y)
    assert not is_separable(np.full((4, 2), 7), [0, 1, 1, 1])
    assert best_accuracy(np.full((4, 2), 7), [0, 1, 1, 1]) == 0.75


def test_one_row_among_many_decides():
    X, y = planted(0, 20_000, 6)
    assert is_separable(X, y)
    X[777], y[777] = X[12_345], -y[12_345]
    assert not is_separable(X, y)
    marker = 1e-12 * (np.arange(len(X)) == 777)
    assert is_separable(np.column_stack([X, marker]), y)


def test_more_columns_than_rows():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 400)), np.tile([1, -1], 15)
    assert max_margin(X, y).gamma > 0
    X[0] = (X[1] + X[3]) / 2
    assert not is_separable(X, y)


def test_large_input_is_not_copied():
    X, y = planted(0, 100_000, 20)
    tracemalloc.start()
    try:
        assert is_separable(X, y, time_limit=60)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < X.nbytes * 0.75


def test_reference_margins():
    X, y = iris(0, 1, [0, 1])
    centred = max_margin(X - X.mean(axis=0), y)
    assert [*centred.coef, centred.intercept] == pytest.approx([-6.316, 5.263, -0.927], abs=5e-4)
    assert (centred.radius, centred.gamma) == pytest.approx((1.830, 0.1209), rel=5e-4)
    assert round(centred.mistake_bound) == 229
    assert round(max_margin(X, y).mistake_bound) == 22_134


@pytest.mark.parametrize("seed", range(4))
def test_margin_agrees_with_a_general_optimiser(seed):
    X, y = planted(seed, 700, 2 + 2 * seed)
    X += 0.1 * y[:, None] * np.linalg.lstsq(X, y)[0]
    rows = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    expected = minimize(
        lambda v: (v @ v / 2, v),
        np.zeros(rows.shape[1]),
        jac=True,
        constraints={"type": "ineq", "fun": lambda v: rows @ v - 1, "jac": lambda v: rows},
        method="SLSQP",
        tol=1e-12,
    ).x
    found = max_margin(X, y)
    assert [*found.coef, found.intercept] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("name", DISGUISES)
def test_margin_agrees_with_exact_fractions(grids, name):
    small = [(X, y) for X, y, right in grids if right == len(y) <= 8]
    for grid, y in small[:5]:
        X = DISGUISES[name](grid + 1.0)
        found = max_margin(X, y)
        expected = float(exact_gamma_squared(X, y)) ** 0.5
        tolerance = 1e-4 if "timestamp" in name else 1e-9
        assert found.gamma == pytest.approx(expected, rel=tolerance, abs=0)
        assert_attained(found, X, y)


@pytest.mark.parametrize("offset", [1e9, 1.7e9, -1.7e9, 2e9])
def test_a_margin_at_a_large_offset_does_not_hang_on_the_order_of_rows(grids, offset):
    small = [(X, y) for X, y, right in grids if right == len(y) <= 8]
    for grid, y in small[:5]:
        expected = float(exact_gamma_squared(grid + offset, y)) ** 0.5
        for turn in range(len(y)):
            found = max_margin(np.roll(grid + offset, turn, axis=0), np.roll(y, turn))
            assert found.gamma == pytest.approx(expected, rel=1e-4, abs=0)


@pytest.mark.parametrize("name", ["raw", "standardised"])
def test_a_thin_margin_is_attained(name):
    X, y = load_breast_cancer(return_X_y=True)
    X = DISGUISES[name](X)
    assert_attained(max_margin(X, y), X, 2 * y - 1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-160, 1e160])
def test_a_margin_beyond_floating_point_is_undecided(scale):
    X, y = planted(0, 50, 2)
    assert is_separable(X * scale, y)
    with pytest.raises(Undecided, match="separable, but"):
        max_margin(X * scale, y)


@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), (2, 4), (False, True), ("M", "R")])
def test_the_larger_label_is_positive(labels):
    assert max_margin([[3], [1]], labels).coef == pytest.approx([-1])


def test_the_exact_limit_counts_distinct_points():
    X = np.column_stack([np.arange(EXACT_LIMIT + 1), np.arange(EXACT_LIMIT + 1) ** 2])
    y = np.arange(len(X)) % 2
    with pytest.raises(Undecided, match="distinct points"):
        best_accuracy(X, y)
    # A line cuts a parabola twice, so of alternating labels it gains just one over a constant.
    twice = np.tile(np.arange(EXACT_LIMIT), 2)
    assert best_accuracy(X[twice], y[twice]) == (EXACT_LIMIT // 2 + 1) / EXACT_LIMIT


@pytest.mark.parametrize("function", [is_separable, max_margin, best_accuracy])
def test_a_solver_that_gives_up_is_undecided(monkeypatch, function):
    def impatient(**program):
        return linprog(**{**program, "options": {"maxiter": 0, "presolve": False}})

    monkeypatch.setattr(separability, "linprog", impatient)
    with pytest.raises(Undecided, match="solver stopped"):
        function(*iris(1, 2, [2, 3]))


def test_a_second_method_takes_over_when_the_first_fails(monkeypatch):
    def no_simplex(**program):
        failed = SimpleNamespace(success=False, message="numerical difficulties")
        return failed if program["method"] == "highs-ds" else linprog(**program)

    monkeypatch.setattr(separability, "linprog", no_simplex)
    assert not is_separable(*iris(1, 2, [2, 3]))


@pytest.mark.parametrize("claim", [1.0, 0.0, np.nan], ids=["line", "overlap", "nan"])
@pytest.mark.parametrize("separable", [True, False])
def test_a_solver_that_lies_is_not_believed(monkeypatch, claim, separable):
    def liar(c, b_eq, **_):
        duals = SimpleNamespace(marginals=np.full(len(b_eq), claim))
        return SimpleNamespace(success=True, x=np.eye(len(c))[0], eqlin=duals)

    monkeypatch.setattr(separability, "linprog", liar)
    X, y = planted(0, 300, 2) if separable else (SQUARE, XOR)
    with pytest.raises(Undecided, match="solver"):
        is_separable(X, y)


def test_a_line_short_of_the_maximum_margin_is_not_returned(monkeypatch):
    monkeypatch.setattr(margin, "SLACK", 0.9)
    with pytest.raises(Undecided, match="margin"):
        max_margin(*load_breast_cancer(return_X_y=True))


@pytest.mark.parametrize("function", [is_separable, max_margin])
def test_time_can_run_out_at_any_stage(monkeypatch, function):
    X, y = planted(0, 300, 3)
    clock = count()  # a second passes each time it is read
    monkeypatch.setattr(problem, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    assert function(X, y, time_limit=np.inf)
    for limit in range(next(clock)):
        with pytest.raises(Undecided, match="time limit"):
            function(X, y, time_limit=limit)


def test_the_solver_gets_only_the_time_that_is_left(monkeypatch):
    limits = []

    def spy(**program):
        limits.append(program["options"]["time_limit"])
        return linprog(**program)

    monkeypatch.setattr(separability, "linprog", spy)
    is_separable(SQUARE, XOR, time_limit=60)
    assert 0 < max(limits) < 60


@pytest.mark.parametrize("function", [is_separable, max_margin, best_accuracy])
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([[0], [np.nan]], [0, 1], "X contains NaN"),
        ([[0], [np.inf]], [0, 1], "infinity"),
        ([[0], [1]], [0, np.nan], "y contains NaN"),
        ([[0], [1]], ["a", None], "missing labels"),
        ([[0], [1]], [1, 1], "two classes, but it has 1"),
        ([[0], [1], [2]], [0, 1, 2], "two classes, but it has 3"),
        ([[0], [1]], [0, 1, 1], "2 rows but y has 3"),
        ([[0], [1]], [[0], [1]], "one-dimensional"),
        ([0, 1], [0, 1], "rows and columns"),
        (np.empty((0, 2)), [], "rows and columns"),
        ([["a"], ["b"]], [0, 1], "numbers"),
        ([[1j], [1]], [0, 1], "complex"),
        (csr_array(np.eye(2)), [0, 1], "sparse"),
    ],
)
def test_bad_input_names_the_cause(function, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        function(X, y)


def test_bad_arguments():
    with pytest.raises(ValueError, match="one or two features, but X has 3"):
        best_accuracy(np.eye(3), [0, 1, 1])
    with pytest.raises(ValueError, match="time_limit"):
        is_separable(SQUARE, XOR, time_limit=np.nan)
