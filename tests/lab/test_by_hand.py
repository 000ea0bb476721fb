"""Exercises by hand. What is shown is read back as fractions, and held against exact ones."""

import io
import itertools
import os
import random
import re
import shutil
import subprocess
from fractions import Fraction
from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linclf import LEARNERS
from linclf.errors import DataError
from linclf.lab import links, on_paper, typed, worksheets
from linclf.lab.by_hand import GATES, TARGETS, TIES, ByHand
from linclf.lab.exercise import Exercise, carried
from linclf.lab.fields import Pick
from linclf.lab.joint_working import work_out
from linclf.lab.working import Working
from plain import on_paper as exactly

FOUR = "1 0 2 +1\n0 1 1 -1\n2 1 0 +1\n1 2 1 -1"
WIDEST = "\n".join(
    " ".join([*(f"{v:.4f}" for v in row), "?" if k == 7 else str(k % 2)])
    for k, row in enumerate(np.random.RandomState(0).normal(0, 9, (50, 6)))
)


def solve(table, learner="perceptron", eta=None, **settings):
    pick = ByHand.pick(learner) if eta is None else Pick.of(learner, eta=eta)
    return work_out(Exercise.of(ByHand(table=typed.stored(table), l1=pick, **settings)))


def read(text):
    return [Fraction(part) for part in text.replace("−", "-").strip("()").split(", ")]


def assert_exact(working, steps):
    """Short decimals and simple fractions must be exact, and any other right to five digits."""
    for line, (y, score, guess, size, w) in zip(working.lines[2:], steps, strict=True):
        assert line[6] == ("right" if guess == y else "wrong")
        shown = [value for k in (3, 4, 5, 7, 8) for value in read(line[k])]
        rounded = any(Fraction(v).denominator > 1000 and (10**5 * v) % 1 for v in w)
        for k, (found, exact) in enumerate(zip(shown, [y, score, guess, size, *w], strict=False)):
            is_simple = Fraction(exact).denominator <= 1000 and not (k > 3 and rounded)
            if is_simple or (10**5 * exact) % 1 == 0:
                assert found == exact or abs(exact) > 1000
            assert abs(found - exact) <= 5.1e-5 * abs(exact) + 1e-10


@pytest.mark.parametrize("eta", ["1", "0.1", "0.3", "0.07", "2.5", "0.001"])
@pytest.mark.parametrize(
    ("gate", "updates", "epochs", "end"), [("AND", 18, 9, (3, 2, -4)), ("OR", 9, 6, (2, 2, -1))]
)
def test_the_gates_for_every_rate(gate, updates, epochs, end, eta):
    working = solve(GATES[gate], eta=float(eta))
    assert read(working.lines[-1][8]) == [Fraction(eta) * w for w in end]
    assert f"({epochs} epochs) and {updates} updates" in working.outcome()[0]
    assert working.outcome()[1] == "It has converged."
    rows = typed.cells(GATES[gate])
    assert_exact(working, exactly("perceptron", rows, 4 * epochs, [0] * 3, eta=Fraction(eta)))


def test_xor_is_back_at_zero_every_four_steps():
    working = solve(GATES["XOR"], eta=0.1, steps=40)
    assert working.trace.n_updates == 40
    assert [k for k, line in enumerate(working.lines[1:]) if line[8] == "(0, 0, 0)"] == [
        *range(0, 41, 4)
    ]
    assert working.outcome()[1] == "XOR: the weights repeat every 4 steps, so it will never stop."
    assert solve(GATES["XOR"]).trace.n_steps == 8


def test_three_features_from_given_weights():
    working = solve(FOUR, eta=0.5, weights="0_1_-1_0")
    assert working.lines[5][8] == "(0, −0.5, −1, −0.5)"
    assert "4 updates, (w₁, w₂, w₃, b) = (0.5, −0.5, 0, 0), which gets 4/4" in working.outcome()[0]
    start, n = [0, 1, -1, 0], working.trace.n_steps
    assert_exact(working, exactly("perceptron", typed.cells(FOUR), n, start, eta=Fraction(1, 2)))


def test_pa_with_no_bias():
    working = solve("1 2 +1\n2 -1 -1", "pa", bias="none")
    assert [line[7:] for line in working.lines[2:4]] == [
        ["0.2", "(0.2, 0.4)"],
        ["0.2", "(−0.2, 0.6)"],
    ]
    assert "2 updates, (w₁, w₂) = (−0.2, 0.6)" in working.outcome()[0]


def tenths(draw, count):
    return [str(draw.randint(-4, 4) / 10) for _ in range(count)]


@pytest.mark.parametrize("update", TARGETS)
@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("learner", ["perceptron", "batch"])
def test_decimal_exercises_under_every_convention(learner, ties, update):
    draw, tied, cycles = random.Random(ties + update), 0, 0
    xor, rates = typed.cells(GATES["XOR"]), ("0.1", "0.3", "1") * (learner == "batch")
    exercises = [(xor, ["0"] * 3, True, eta) for eta in rates]  # a drawn batch seldom cycles
    for _ in range(25):
        width, bias = draw.randint(1, 3), draw.random() < 0.5
        rows = [[*tenths(draw, width), draw.choice("01")] for _ in range(draw.randint(1, 6))]
        start, eta = tenths(draw, width + bias), draw.choice(["0.1", "0.3", "1", "0.05"])
        exercises.append((rows, start, bias, eta))
    for rows, start, bias, eta in exercises:
        working = solve(
            "\n".join(map(" ".join, rows)), learner, float(eta), weights="_".join(start),
            steps=120, ties=ties, update=update, bias="last" if bias else "none",
        )  # fmt: skip
        own = bias, ties, TARGETS[update], Fraction(eta)
        start += ["0"] * (not bias)
        steps = list(exactly(learner, rows, working.trace.n_steps, start, *own))
        assert_exact(working, steps)
        tied += sum(step[1] == 0 for step in steps)

        last = [next(exactly("perceptron", [row], 1, steps[-1][4], *own)) for row in rows]
        right = sum(y == guess for y, _, guess, *_ in last)
        said, ending = working.outcome()
        assert f"gets {right}/{len(rows)} right" in said
        assert (ending == "It has converged.") == (right == len(rows))
        ws = [[*map(Fraction, start)], *(step[4] for step in steps)]
        states = [(t % len(rows), w) for t, w in enumerate(ws)]
        again = next((t for t, state in enumerate(states) if state in states[:t]), None)
        if again and right < len(rows):
            first, cycles = states.index(states[again]), cycles + 1
            is_still = learner == "batch" and again - first == len(rows)
            assert ("add up to 0" if is_still else f"repeat every {again - first} step") in ending
            assert (f"{'XOR: from' if rows is xor else 'From'} step {first} " in ending) == (
                first > 0
            )
        else:
            assert "repeat" not in ending
            assert "never stop" not in ending
    assert tied > 10
    assert cycles > 2


@pytest.mark.parametrize("learner", ["pa", "pa1", "pa2", "adaline-sgd"])
def test_other_rules_against_fractions(learner):
    draw = random.Random(learner)
    for _ in range(30):
        rows = [[*(str(draw.randint(-2, 2)) for _ in "xx"), draw.choice("01")] for _ in range(3)]
        start = tenths(draw, 3)
        working = solve("\n".join(map(" ".join, rows)), learner, weights="_".join(start), steps=6)
        steps = exactly(learner, rows, working.trace.n_steps, start, eta=Fraction(1, 10))
        assert_exact(working, steps)


@pytest.mark.parametrize(
    "settings",
    [
        {"learner": "adaline-sgd", "steps": 2000},  # it only nears a cycle
        {"learner": "adaline-sgd", "eta": 1.2, "steps": 400},
        {"learner": "arow", "steps": 2000},
        {"order": "shuffle"},
        {"steps": 3},
    ],
)
def test_no_repeat_is_claimed_where_there_is_none(settings):
    assert "repeat" not in solve(GATES["XOR"], **settings).outcome()[1]


def test_a_listed_order_a_bias_written_first_and_rows_to_predict():
    table = "x y label\nA 0 0 0\nB 1/2 1/2 ???\nC 1 1 1\nD 0 1 0"
    own = {"order": "listed", "visits": "3_4_1", "bias": "first", "weights": "-2_0_1", "steps": 3}
    working = solve(table, **own)
    assert [(line[1], line[8]) for line in working.lines] == [
        ("row", "(w₀, w₁, w₂)"), ("", "(−2, 0, 1)"),
        ("3", "(−1, 1, 2)"), ("4", "(−2, 1, 1)"), ("1", "(−2, 1, 1)"),
    ]  # fmt: skip
    assert working.outcome()[2] == "Row 2 then scores −1, so ŷ = −1."
    assert "(w₀, w₁, w₂) = (−2, 0, 1), and the rows go round as 3, 4, 1." in working.conventions()


@pytest.mark.parametrize(
    "text",
    [
        "1,5\t−2\t+1\r\n0\t3\t-1\r\n",
        "(1.5, -2): +\n\n(0, 3): -",
        "a,b,y\n3/2,-2,1\n0,3.0,0",
        "| 1.5 | –2 | 1.0 |\n| 0 | 3 | -1.0 |",
        "+1: (1.5, -2)\n-1: (0, 3)",
        "+1: (1.5,-2), −1: (0,3)",
        "1: 1.5 -2\n0: 0 3",
        "+ (1.5, -2)\n- (0, 3)",
        "(+1, (1.5, -2))\n(-1, (0, 3))",
        "((1.5, -2), 1), ((0, 3), -1)",
        "[[1.5,-2,1],[0,3,-1]]",
        "X = np.array([[1.5, -2, 1],\n              [0, 3, -1]])",
        "[[ 1.5 -2.   1. ]\n [ 0.   3.  -1. ]]",
        "1.5,-2;1\n0,3.0;-1",
        "1.5,-2,1;\n0,3,-1;",
        "1.5,-2,1;0,3,-1",
        "[1.5 -2 1; 0 3 -1]",
        "A = [1.5, -2, 1;\n 0, 3, -1];",
        "(1.5; -2) +1\n(0; 3) -1",
        "1,5;-2;1\n0;3;0",
        "x 1\tx 2\tLabel\n1.5\t-2\t1\n0\t3\t-1",
        "\tx_1\tx_2\ty\t\nPoint 1\t1.5\t-2\t1\t\nPoint 2\t0\t3\t-1\t",
        ",a,b,y\n0,1.5,-2,1\n1,0,3,0",
        '"label","a","b"\n1,1.5,-2\n0,0,3',
        "x1 1.5 0\nx2 -2 3\ny 1 -1",
        "1) 1.5 -2 1\n2) 0 3 -1",
        "| # | x 1 | x 2 | **y** |\n|---|:-:|--:|---|\n| 1 | 1.5 | -2 | 1 |\n| 2 | 0 | 3 | -1 |",
        "\\begin{tabular}{|c|c|c|}\n\\hline\n$x_1$ & $x_{2}$ & $y$ \\\\ \\hline\n"
        "$\\frac{3}{2}$ & $-2$ & $+1$ \\\\\n0 & 3 & -1 \\\\\n\\end{tabular}",
    ],
)
def test_a_table_is_read_however_it_was_pasted(text):
    for kept in (typed.stored(text), typed.aligned(text)):
        X, y, *_ = typed.table(kept)
        assert (X.tolist(), y.tolist()) == ([[1.5, -2], [0, 3]], [1, -1])
    assert typed.reading(text).startswith("Read as 2 rows of 2 features")


def test_a_class_may_list_its_points_and_the_reading_is_said():
    assert typed.stored("+1: (1, 1), (2, 0)\n-1: (0, 1)") == "1_1_+1~2_0_+1~0_1_-1"
    assert typed.reading("+1: (1, 1)\n-1: (2, -1)") == (
        "Read as 2 rows of 2 features, label first. Row 1 is (1, 1), labelled +1."
    )


@pytest.mark.parametrize(
    ("table", "settings", "sentence"),
    [
        ("1 2 1\n3 O 0", {}, 'Row 2, x₂: "O" is not a number'),
        ("1 2 1\n3 1/0 0", {}, 'Row 2, x₂: "1/0" is not'),
        ("1 nan 1\n3 1 0", {}, 'Row 1, x₂: "nan" is not'),
        ("1e999/1e999 1", {}, "Row 1, x₁: .* must be 0, or from"),
        ("1 2 1\n3 4 2", {}, 'Row 2, label: "2" must be'),
        ("1 2 0\n3 4 -1", {}, "Row 1 has the label 0, and row 2 has -1"),
        ("1 1\n3 4 0\n5 6 1", {}, "Row 1 has 2 cells, and row 2 has 3"),
        ("1 2 3 4 5 6 7 1", {}, "Row 1 has 8 cells"),
        ("1 1\n" * 51, {}, "51 rows, and takes up to 50"),
        ("", {}, "empty"),
        ("1,0;1\n0,1;-1", {}, r'Row 1: "1,0" could be one number or two. Write 1.0 or \(1, 0\)'),
        ("0,5 1,5 1", {}, "one number or two"),
        ("1,000\t2\t1", {}, 'Row 1: "1,000" is ambiguous'),
        ("1 000\t2\t1", {}, "ambiguous"),
        ("1,000,2,1", {}, "ambiguous"),
        ("1\t\t2\t1", {}, "Row 1 has a blank cell"),
        ("1,2,1\n1,,1", {}, "Row 2 has a blank cell"),
        ("1\t1\t1\n1\t1\t\n\t1\t1", {}, "Row 2 has a blank cell"),
        ("1\t1\t1\n\t1\t1", {}, "Row 2 has a blank cell"),
        ("| 1 |  | 1 |", {}, "blank cell"),
        ("1 & & 1 \\\\", {}, "blank cell"),
        ("+1: 0\n-1: 1", {}, "which is the label"),
        ("+1 1:1 2:1", {}, "which is the label"),
        ("1 ?", {}, "nothing to learn"),
        (FOUR, {"weights": "1_2_3"}, r"\(w₁, w₂, w₃, b\), so they need 4 numbers, not 3"),
        (FOUR, {"weights": "0_5_1_2_3"}, r"read as \(0, 5, 1, 2, 3\)"),
        (FOUR, {"weights": "abc"}, "abc.* is not a number"),
        (FOUR, {"weights": "1_2_3_z"}, 'Starting weight b: "z"'),
        (FOUR, {"order": "listed", "visits": "1_1_2_3"}, "each of 1, 2, 3, 4 once"),
    ],
)
def test_bad_input_gets_a_sentence_and_survives_its_link(table, settings, sentence):
    with pytest.raises(DataError, match=sentence):
        solve(table, **settings)
    typed_in = ByHand(table=typed.stored(table), **settings)
    query = dict(parse_qsl(links.to_text(typed_in), keep_blank_values=True))
    assert links.from_query(ByHand, query) == (typed_in, [])


def test_the_batch_perceptron_moves_once_an_epoch_and_not_in_a_clean_one():
    working = solve("1 5 1\n2 5 1\n4 1 -1\n5 1 -1", "batch", bias="first", weights="-25_6_3")
    ends = [read(line[8]) for line in working.lines[1::4]]
    assert ends == [[-25, 6, 3], [-26, -2, 6], [-25, 0, 11], [-25, 0, 11]]
    assert "(3 epochs) and 2 updates" in working.outcome()[0]
    assert working.outcome()[1] == "It has converged."
    assert working.trace.update_steps.tolist() == [4, 8]
    assert working.model.n_updates_ == 2
    assert "after each epoch, for each mistake, add η·y·x" in working.conventions()


def test_a_batch_whose_steps_cancel_has_not_converged():
    said, ending = solve(GATES["XOR"], "batch").outcome()
    assert "0 updates, (w₁, w₂, b) = (0, 0, 0)" in said
    assert ending == "XOR: each epoch's steps add up to 0, so it will never stop."


def test_a_rate_is_stated_as_the_working_uses_it():
    assert solve(FOUR, eta=1 / 3).conventions().startswith("Perceptron (η = 1/3):")
    assert solve(FOUR, eta=0.1234567).conventions().startswith("Perceptron (η = 0.1234567):")


def test_batch_adaline_on_xor_starts_at_its_minimum():
    said, ending = solve(GATES["XOR"], "adaline-gd").outcome()
    assert "0 updates, (w₁, w₂, b) = (0, 0, 0)" in said
    assert "least-squares minimum. Every score is 0" in ending
    assert "5 updates" in solve(GATES["AND"], "adaline-gd").outcome()[0]


def test_numbers_keep_to_one_form_and_what_was_typed_stays_whole():
    assert "(1.4944, 1.1767, −1.6711)" in solve(GATES["AND"], "pa").outcome()[0]
    for line in solve(GATES["AND"], "adaline-sgd").lines[2:]:
        assert "/" in line[7] or len(line[7].lstrip("−0.")) <= 6
    working = solve("0.1234567 1", weights="0.7654321_0")
    assert (working.given()[1][1], working.lines[2][2]) == ("0.1234567",) * 2
    assert "(0.7654321, 0)" in working.conventions()


def test_starting_weights_follow_the_bias():
    assert carried(ByHand(weights="1_2_1/3", bias="first"), "last") == ("1/3_1_2", "1/3")
    assert carried(ByHand(weights="3_1_2", bias="none"), "first") == ("1_2", "3")
    assert carried(ByHand(weights="1_2", bias="last"), "none", "3") == ("1_2_3", "3")
    assert carried(ByHand(weights="1_2", bias="first"), "last") == ("1_2", "0")  # too few to move


@pytest.mark.parametrize("steps", ["auto", 100])
def test_a_worksheet_s_question_does_not_tell_when_the_run_ends(steps):
    slow, quick = (solve(GATES["AND"], weights=w, steps=steps) for w in ("", "3_2_-4"))
    assert (slow.trace.n_steps, quick.trace.n_steps) == (36, 4)
    one, other = (worksheets.worksheet(w).split("<section")[0] for w in (slow, quick))
    assert one == other.replace("(3, 2, −4)", "(0, 0, 0)")
    for order in ("shuffle", "random"):
        working = solve(GATES["AND"], order=order, seed=3, steps=steps)
        assert_array_equal(working.to_visit()[: working.trace.n_steps], working.trace.rows)
    assert "\\hline\n\\endhead\n0 &" in worksheets.latex(slow)


def test_a_stored_link_gives_its_working():
    """Links are a stored format. Never edit this one to make the test pass."""
    link = (
        "v=1&table=0_0_0~0_1_1~1_0_1~1_1_1&weights=-2_-2_0&visits=2_1_3_4&l1=perceptron&l1.eta=1"
        "&update=bits&ties=negative&bias=first&steps=auto&order=listed&seed=0&step=end"
        "&panel=arithmetic&present=0"
    )
    settings, notices = links.from_query(ByHand, dict(parse_qsl(link)))
    written = dict(parse_qsl(link), when="short", winner="first")
    assert (links.to_query(settings), notices) == (written, [])
    working, rows = Working(Exercise.of(settings)), ["011", "000", "101", "111"]
    own = True, "negative", (0, 1)
    *_, (*_, (w1, w2, b)) = exactly("perceptron", rows, 100, [-2, 0, -2], *own)
    assert read(working.lines[-1][8]) == [b, w1, w2]
    assert "5,000 characters" in links.from_query(ByHand, {"table": "1_" * 9999})[1][0]


@pytest.mark.parametrize("root", ["√2", "sqrt(2)", r"\sqrt{2}", "2/√2", r"\frac{2}{\sqrt{2}}"])
def test_a_root_times_itself_is_whole(root):
    working = solve(f"{root} 1 +1\n-{root} 2 -1", weights="0_0_0", bias="last", steps=2)
    assert working.table.X[:, 0] == pytest.approx([2**0.5, -(2**0.5)], rel=1e-15)
    assert working.lines[3][4] == "1"  # −2 + 2 + 1
    assert solve(f"{root} -2 -1", weights="√2_1", bias="none").lines[2][4] == "0"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_has_a_scene_code_and_a_csv_that_agree(learner, capsys):
    tables = ["3 4 +1", "0 0 1\n0 0 0", "1 1\n-1e6 0\n1e-6 1", GATES["XOR"], FOUR]
    for table, (order, bias) in itertools.product(tables, [("listed", "none"), ("random", "last")]):
        working, names = solve(table, learner, order=order, bias=bias, seed=5, steps=13), {}
        assert on_paper.scene(working)
        exec(working.exercise.script(), names)
        assert_array_equal(names["trace"].weights, working.trace.weights)
        file = pd.read_csv(io.BytesIO(worksheets.csv(working)))
        assert len(file) == len(working.lines) - 2
        for column, k in ("step", 0), ("row", 1), ("score", 4), ("step size", 7), ("w1", 8):
            shown = [float(read(line[k])[0]) for line in working.lines[2:]]
            assert_allclose(file[column].astype(float), shown, rtol=5.1e-5)


@pytest.mark.skipif(
    not (shutil.which("pdflatex") or os.environ.get("CI")), reason="pdflatex is not installed"
)
def test_the_latex_compiles_and_fits_its_page(tmp_path):
    workings = [solve(FOUR, learner, steps=9) for learner in LEARNERS]
    workings += [solve(GATES["XOR"], update="bits", ties="halfway", bias="first")]
    workings += [solve(WIDEST, learner, steps=150) for learner in ("adaline-gd", "cw")]
    workings += [solve(WIDEST, "averaged", steps=2000)]
    six = "\n".join(f"{row[:-1]}{k % 6}" for k, row in enumerate(WIDEST.split("\n")))
    workings += [solve(table, "pa2", steps=60) for table in (six, "1 2 A\n2 1/3 B\n0 1 C")]
    for working in workings:
        (tmp_path / "working.tex").write_text(worksheets.latex(working), "ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "working.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        assert "Output written on working.pdf" in done.stdout
        assert "Overfull" not in done.stdout
        (tmp_path / "working.aux").unlink()


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_worksheet_gives_every_symbol_a_meaning_and_keeps_its_heading_text(learner):
    working = solve("1 2 1\n2 -1 -1\n0 3 ?", learner)
    sheet = worksheets.worksheet(working, "<i>Week 2", "Is <b & c>?").split("<section")[0]
    assert "&lt;i&gt;Week 2" in sheet and "Is &lt;b &amp; c&gt;?" in sheet and "Row 3: " in sheet
    words = f"{working.conventions()} {working.definitions()}"
    for symbol in set(re.findall("[αβγζητφψℓ]", words + working.size)):
        assert re.search(f"{symbol} (=|is) ", words), symbol
    assert (working.model.served_as or "").lower() in words.lower()
