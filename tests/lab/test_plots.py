import re
from statistics import NormalDist

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linclf import LEARNERS, datasets
from linclf.lab.comparison import Comparison
from linclf.lab.fields import Pick
from linclf.lab.settings import Iris, TrueBoundary, YourData
from linclf.plots import arithmetic, curves, player
from linclf.plots.boundary import Picture


def compare(settings):
    if not isinstance(settings, YourData):
        return Comparison.of(settings)
    table = datasets.breast_cancer()
    return Comparison(datasets.prepare(table, "diagnosis", table.columns[:8], "benign"), settings)


def by_hand(text):
    """The value of a formula as it is shown."""
    for shown, python in {
        "−": "-",
        "Φ⁻¹": "quantile",
        "·": "*",
        "²": "**2",
        "⁴": "**4",
        "≤": "<=",
        ", else": " else",
    }.items():
        text = text.replace(shown, python)
    text = re.sub(r"√([\d.e+-]+)", r"√(\1)", text).replace("√", "sqrt")
    return eval(text, {"sqrt": np.sqrt, "quantile": NormalDist().inv_cdf})


@pytest.mark.parametrize("page", [Iris, YourData])
@pytest.mark.parametrize("learner", LEARNERS)
def test_the_shown_arithmetic_adds_up(learner, page):
    comparison = compare(page(steps=500).with_learners(Pick.of(learner)))
    (tape,) = comparison.tapes()
    steps = np.r_[1:40, tape.epoch]
    numbers, cases = arithmetic.numbers(tape, steps, tape.at(steps)), arithmetic.cases(tape)
    first = arithmetic.shown_features(tape)[0]
    for i in range(len(steps)):
        now = {name: float(values[i]) for name, values in numbers.items()}
        case, worked = cases[int(now["case"])], set()
        for line in case["lines"]:
            if found := re.fullmatch(r"(\S+) = (?:.* = )?(.*\{[^=].*) = \{=\1\}", line):
                filled = re.sub(r"\{(.+?)\}", lambda name, now=now: f"({now[name[1]]!r})", found[2])
                assert by_hand(filled) == pytest.approx(now[found[1]], rel=1e-7, abs=1e-10), line
                worked.add(found[1])
        assert {"m", "ℓ"} < worked
        assert now["x0"] == comparison.data.X[int(now["row"]), first]
        size = now.get("τ", now.get("α"))
        change = size * now["y"] * now.get("s0", now["x0"])
        if "g0" in now:
            change = -now["η"] * now["g0"] * (steps[i] == tape.epoch)
        assert now["u0"] - now["w0"] == pytest.approx(change, abs=1e-12)
        assert ("Passive" in case["heading"]) == (size == 0)
        assert ("capped" in case["heading"]) == (learner in ("pa1", "scw1") and size == now["C"])


@pytest.mark.parametrize("page", [Iris, TrueBoundary, YourData])
def test_figures_are_valid_and_share_their_axes_along_each_row(page):
    comparison = compare(page(l4=Pick.of("adaline-sgd"), steps=5000))
    scene = player.scene(comparison.traces(), comparison.context)
    assert go.Figure(scene["boundary"]).layout.xaxis.title.text
    assert ("angle" in scene["curves"]) == (page is TrueBoundary)
    assert [bool(figure) for figure in scene["curves"]["cost"]] == [False, False, False, True]
    for row in scene["curves"].values():
        layouts = [go.Figure(figure).layout for figure in row if figure]
        assert len({(layout.xaxis.range, layout.yaxis.range) for layout in layouts}) == 1


@pytest.mark.parametrize("log", [False, True])
def test_thinning_keeps_spikes_and_ends(log):
    values = np.linspace(2, 1, 100_001)
    values[[54_321, 77_777]] = 9, -9
    thinned = curves.thin(np.arange(100_001), values, log)
    assert len(thinned.steps) <= curves.BUCKETS + 1
    assert (thinned.high.max(), thinned.low.min()) == (9, -9)
    assert thinned.values[[0, -1]].tolist() == [2, 1]


def test_a_log_axis_has_a_place_for_zero():
    series = curves.Series("loss", np.arange(3), np.array([50, 0.3, 0]), "#000000")
    (figure,) = curves.Row(2, False, [False]).figures([[series]], "loss", log_y=True)
    axis, height = figure["layout"]["yaxis"], figure["data"][0]["y"][-1]
    assert axis["tickvals"][axis["ticktext"].index("0")] == pytest.approx(height)
    assert axis["range"][0] < np.log10(height) < np.log10(0.3)


def test_with_many_features_the_side_of_the_line_is_the_prediction():
    comparison = compare(YourData())
    picture = Picture(comparison.tapes()[0])
    for tape in comparison.tapes():
        at = tape.at([1, 30, tape.n_steps])
        levels = picture.motion(at, tape.coef, height=50.0)["levels"]
        scores = at.served[:, :-1] @ picture.X.T + at.served[:, -1:]
        assert_array_equal(np.sign(levels), np.sign(scores))
        assert_allclose(picture.across(tape.coef) @ tape.coef, 0, atol=1e-9)


def test_next_update_is_the_next_step_at_which_any_learner_moves():
    comparison = compare(Iris(steps=3000))
    frames = player.around(comparison.tapes(), 2000)
    moves = np.flatnonzero(sum(tape.step_sizes for tape in comparison.tapes())) + 1
    assert frames["nextUpdate"].tolist() == [moves[moves > step][0] for step in frames["steps"]]
