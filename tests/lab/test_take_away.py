import io

import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linclf import datasets
from linclf.lab import code, downloads, studies
from linclf.lab.comparison import Comparison, dataset
from linclf.lab.lessons import LESSONS
from linclf.lab.settings import STUDIES, line_up, settled

EDITED = {"edits": (("add", 1.0, 2.0, -1), ("flip", 3)), "scaling": "centred", "l4": "scw2"}
AWKWARD = ["<b>x</b>", "=1+1", '"); x', "bias"]


def assert_same_weights(script, comparison):
    names = {}
    exec(script, names)
    for trace, tape in zip(names["traces"], comparison.tapes(), strict=True):
        assert_array_equal(trace.weights[-1], [*tape.coef, tape.intercept])


@pytest.mark.parametrize(
    ("page", "settings"), [*((each.page, each.settings) for each in LESSONS), ("blobs", EDITED)]
)
def test_the_code_gives_the_same_weights(page, settings):
    values = settled(page, settings)
    comparison = Comparison(dataset(page, values), values)
    assert_same_weights(code.built_in(page, comparison), comparison)


def test_awkward_names_stay_text_in_code_and_downloads(tmp_path):
    table = datasets.breast_cancer().iloc[:, -5:].set_axis([*AWKWARD, "it's\\"], axis=1)
    table["it's\\"] = table["it's\\"].map({"benign": "=A1", "malignant": "'''"})
    table.to_csv(path := tmp_path / "a'b.csv", index=False)
    arguments = {"label": "it's\\", "features": AWKWARD, "positive": "'''", "seed": 4}
    data = datasets.prepare(datasets.read_table(path), **arguments)
    comparison = Comparison(data, settled("your-data", {"start": "small", "seed": 4}))
    assert_same_weights(code.from_file(str(path), arguments, comparison), comparison)
    history = pd.read_csv(io.BytesIO(downloads.history(comparison)))
    assert list(history)[-5:] == ["bias", "<b>x</b>", "'=1+1", '"); x', "weight of bias"]
    assert set(pd.read_csv(io.BytesIO(downloads.rows(comparison)))["label"]) == {"'=A1", "'''"}


@pytest.mark.parametrize("study", STUDIES)
def test_an_experiment_s_code_gives_its_table(study):
    values, names = settled("experiments", {"study": study, "seed": 3}), {}
    exec(studies.script(values), names)
    pd.testing.assert_frame_equal(names["table"], studies.study(values).run())


def test_the_table_of_steps_holds_the_player_s_step():
    learners = line_up(("pa", {}), ("perceptron", {}))
    values = settled("blobs", learners | {"steps": 250_000, "step": 150_000, "spread": 1.5})
    comparison = Comparison(dataset("blobs", values), values)
    table = pd.read_csv(io.BytesIO(downloads.visits(comparison, 250_000)))
    assert set(table["learner"]) == {"1. PA", "2. Perceptron (η = 1)"}
    part = table[table["learner"] == "1. PA"]
    assert part["step"].tolist() == list(range(100_001, 200_001))
    change = part["step_size"] * part["y"] * comparison.data.X[part["row"], 0]
    assert_allclose(part["w1"].diff()[1:], change[1:], atol=1e-12)
