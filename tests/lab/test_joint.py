"""Classes that are learnt jointly, held against exact fractions and an optimiser."""

import io
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import minimize
from sklearn.datasets import load_digits, load_iris

from linclf import AROW, PA, PA1, Perceptron, record_joint, show
from linclf.errors import DataError
from linclf.lab import on_paper, typed, worksheets
from linclf.lab.by_hand import ByHand
from linclf.lab.exercise import Exercise, carried
from linclf.lab.fields import Pick
from linclf.lab.joint_working import work_out
from linclf.plots import player
from plain import jointly

TENTH = Fraction(1, 10)
RULES = {
    "perceptron": ({"eta": 0.1}, lambda wrong, lead, norm: TENTH * wrong),
    "pa": ({}, lambda wrong, lead, norm: max(0, 1 - lead) / norm),
    "pa1": ({"C": 0.1}, lambda wrong, lead, norm: min(TENTH, max(0, 1 - lead) / norm)),
    "pa2": ({"C": 0.1}, lambda wrong, lead, norm: max(0, 1 - lead) / (norm + 5)),
}
THREE = "1 2 A\n2 -1 B\n-1 -1 C"


def solve(table, learner="perceptron", parameters=(), **settings):
    pick = Pick.of(learner, **dict(parameters))
    return work_out(Exercise.of(ByHand(table=typed.stored(table), l1=pick, **settings)))


def read(text):
    return [Fraction(part) for part in text.replace("−", "-").strip("()").split(", ")]


@pytest.mark.parametrize("winner", ["first", "last", "none"])
@pytest.mark.parametrize("when", ["short", "mistake"])
@pytest.mark.parametrize("learner", RULES)
def test_the_working_and_the_player_are_those_of_exact_fractions(learner, when, winner):
    draw, (parameters, size_of), ties = random.Random(0), RULES[learner], 0

    def rule(wrong, lead, norm):
        return size_of(wrong, lead, norm) if wrong or when == "short" else 0

    for _ in range(25):
        classes, width, bias = draw.randint(3, 6), draw.randint(1, 4), draw.random() < 0.5
        labels = [*draw.choices(range(classes), k=5), classes - 1]
        rows = [([TENTH * draw.randint(-3, 3) for _ in range(width)], k) for k in labels]
        W = [[TENTH * draw.randint(-1, 1) for _ in range(width + bias)] for _ in range(classes)]
        working = solve(
            "\n".join(" ".join([*map(str, x), "ABCDEF"[k]]) for x, k in rows), learner, parameters,
            weights="_".join(str(v) for w in W for v in w), steps=18, winner=winner, when=when,
            bias="last" if bias else "none",
        )  # fmt: skip
        rows = [(x + [1] * bias, k) for x, k in rows]
        steps = jointly(rows, W, rule, winner, working.trace.n_steps)
        context, marks = working.exercise.context, np.arange(len(steps) + 1)
        (frame,) = player.frames([working.trace], marks, context)["columns"]
        tolerance = 0 if learner == "perceptron" else 1e-4
        for t, (line, step) in enumerate(zip(working.lines[2:], steps, strict=True), 1):
            scores, guess, size, after = step
            shown = [v for cell in (line[4], *line[7:]) for v in read(cell)]
            exact = [*scores, size, *(v for w in after for v in w)]
            assert all(abs(a - b) <= tolerance * abs(b) for a, b in zip(shown, exact, strict=True))
            assert line[5:7] == ["ABCDEF"[guess], "right" if line[3] == line[5] else "wrong"]
            drawn = [frame[f"score{k}"][t] for k in range(classes)] + [frame["τ"][t]]
            assert_allclose(drawn, np.array([*scores, size], float), rtol=1e-6)
            right = sum(jointly([row], after, rule, winner, 1)[0][1] == row[1] for row in rows)
            assert frame["right"][t] == working.right[t].sum() == right
            held = np.searchsorted(working.trace.steps, t, "right") - 1
            assert working.trace.accuracy[held] == right / len(rows)
            ties += scores.count(max(scores)) > 1
    assert ties


def test_a_pa_step_is_the_least_change_that_gives_a_lead_of_one():
    x, W = np.array([-2.0, 3, 1]), np.array([[-2.0, 2, 1], [0, 3, 4], [1, 4, -2]])
    trace = record_joint(PA(fit_intercept=False), [x], [2], 1, W, classes=[0, 1, 2])
    lead = {"type": "ineq", "fun": lambda w: (w[6:] - w[3:6]) @ x - 1}
    best = minimize(lambda w: np.sum((w - W.ravel()) ** 2), W.ravel(), constraints=lead)
    assert_allclose(trace.coef.ravel(), best.x, atol=1e-5)


def test_mira_leaves_a_right_row_alone_and_says_so():
    table, start = "1 0 A\n0 1 B", {"weights": "1/2_0_0_1/4_0_0", "bias": "none"}
    mira, names = solve(table, "pa1", when="mistake", **start), {}
    exec(mira.exercise.script(), names)
    assert (names["trace"].n_updates, mira.trace.status) == (0, "converged")
    assert "only after a mistake, add τ·x" in worksheets.worksheet(mira)
    assert solve(table, "pa1", **start).lines[2][7] == "0.25"


def test_one_row_takes_its_classes_from_the_starting_weights():
    working = solve("-2 3 1 b", weights="-2_2_1_0_3_4_1_4_-2", bias="none", steps=1)
    assert working.lines[2][3:7] == ["B", "(11, 13, 8)", "B", "right"]


def test_it_converges_where_one_against_the_rest_cannot():
    working = solve("1 1\n2 2\n3 3\n5 ?")
    assert working.outcome()[1] == "It has converged."
    assert working.outcome()[2].endswith("so ŷ = 3.")
    assert Perceptron(max_epochs=500).fit([[1], [2], [3]], [1, 2, 3]).status_ == "budget"


def test_a_cycle_and_a_tie_are_named():
    assert "so it will never stop" in solve("1 A\n1 B\n2 C").outcome()[1]
    asked = "1 0 A\n0 1 B\n-1 -1 C\n0 0 ?"
    endings = [solve(asked, bias="none", winner=w).outcome()[2] for w in ("first", "last", "none")]
    assert [text.split(", ")[-1] for text in endings] == [
        "so ŷ = A.",
        "so ŷ = C.",
        "which is a tie.",
    ]


@pytest.mark.parametrize("learner", RULES)
def test_its_script_and_its_files_hold_the_same_run(learner):
    working, names = solve(THREE, learner, weights="1_0_0_0_1/2_0_0_0_2", bias="first"), {}
    exec(working.exercise.script(), names)
    assert_array_equal(names["trace"].weights, working.trace.weights)
    table = pd.read_csv(io.BytesIO(worksheets.csv(working)))
    assert_allclose(table.iloc[-1, -9:].astype(float), np.roll(working.after[-1], 1, 1).ravel())
    assert "class C" in worksheets.worksheet(working)
    assert on_paper.scene(working)


def test_each_class_keeps_its_starting_weights_when_the_bias_moves():
    settings = ByHand(table=typed.stored(THREE), weights="1_2_3_4_5_6_7_8_9")
    assert carried(replace(settings, bias="first"), "last")[0] == "3_1_2_6_4_5_9_7_8"
    unbiased = replace(settings, bias="none", weights="1_0_0_1_1_1")  # typed before Bias was set
    assert carried(unbiased, "last")[0] == unbiased.weights
    weights, spare = carried(replace(settings, bias="none"), "last")
    assert carried(replace(settings, weights=weights), "none", spare)[0] == settings.weights


@pytest.mark.parametrize(
    "text",
    [
        "1,2,A\n0,1,a\n2,1,B\n0,3,C",
        "A: (1, 2), (0, 1)\nB: (2, 1)\nC: (0, 3)",
        "A (1, 2)\nA (0, 1)\nB (2, 1)\nC (0, 3)",
        "y x1 x2\nA 1 2\nA 0 1\nB 2 1\nC 0 3",
        "A 1 2\nA 0 1\nB 2 1\nC 0 3",
        "class\tx1\tx2\nA\t1\t2\nA\t0\t1\nB\t2\t1\nC\t0\t3",
        "x1 1 0 2 0\nx2 2 1 1 3\ny A A B C",
        "1: (1, 2), (0, 1)\n2: (2, 1)\n3: (0, 3)",
        "name x1 x2 y\nA 1 2 0\nB 0 1 0\nC 2 1 1.0\nD 0 3 2",
    ],
)
def test_classes_are_read_as_books_write_them(text):
    table = typed.table(typed.stored(text))
    assert (table.X.tolist(), table.y.tolist()) == ([[1, 2], [0, 1], [2, 1], [0, 3]], [0, 0, 1, 2])


def test_one_bracketed_row_a_letter_is_one_row_a_class():
    assert typed.stored("A: (1, 2)\nB: (2, 1)\nC: (0, 3)") == "1_2_A~2_1_B~0_3_C"


@pytest.mark.parametrize(
    ("table", "settings", "says"),
    [
        ("A 1 2\nB 2 1\nC 0 3", {}, "names or their classes"),
        ("1 A\n2 B\n3 F", {}, "No row is of class C, though one is of class F"),
        ("1 1\n2 2\n3 33", {}, 'Row 3, label: "33" must be a digit'),
        (THREE, {"weights": "1_0_0_1_1_1"}, "set Bias to None"),
        ("1 A\n2 B", {}, "add a row of class C"),
        ("1 A\n2 B\n3 C\n4 1", {}, 'Row 4, label: "1" must be a letter'),
        ("1 0\n2 1\n3 2\n4 x", {}, 'Row 4, label: "x" must be a digit'),
        ("1 -1\n2 1\n3 2\n4 0", {}, 'Row 3, label: "2" must be'),
        ("\n".join(f"1 {k}" for k in range(7)), {}, "up to 6 classes"),
        (THREE, {"weights": "1_2_3"}, "for each of A, B, C, so they need 9 numbers, not 3"),
        (THREE, {"weights": "0_0_0_0_x_0_0_0_0"}, "Starting weight w₂ of class B"),
        ("3/2√2 1", {}, "Write 3√2/2 if the root is above the line, or 3/√8 if it is below"),
        (THREE, {"learner": "arow"}, "AROW takes two classes here"),
    ],
)
def test_a_refusal_names_its_cause(table, settings, says):
    with pytest.raises(DataError, match=says):
        solve(table, **settings)


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_array])
def test_the_library_fits_and_shows_real_data(storage):
    X, y = load_digits(return_X_y=True)
    trace = record_joint(PA1(), storage(X), y, 2000)
    assert trace.accuracy[-1] == trace.model.score(X, y) > 0.85
    assert_allclose(trace.coef.sum(axis=0), 0, atol=1e-12)
    assert "renderAlone" in show(trace).html()


def test_the_library_refuses_what_it_would_ignore():
    X, y = load_iris(return_X_y=True)
    for model, labels, steps, says in [
        (AROW(), y, 9, "cannot learn classes jointly"),
        (Perceptron(ties="positive"), y, 9, "ties does not apply"),
        (PA(average=True), y, 9, "average does not apply"),
        (PA(class_weight="balanced"), y, 9, "class_weight does not apply"),
        (PA(), y > 0, 9, "use record"),
        (PA(), y, 200_001, "at most 200,000"),
    ]:
        with pytest.raises(ValueError, match=says):
            record_joint(model, X, labels, steps)
