import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.metrics import confusion_matrix, recall_score

from linclf import datasets
from linclf.datasets.tables.schema import Format
from linclf.lab import downloads, your_data
from linclf.lab.comparison import Comparison
from linclf.lab.fields import Pick
from linclf.lab.your_data import Upload, YourData

AWKWARD = ["<b>x</b>", "=1+1", '"); x', "bias"]


@pytest.fixture
def upload(tmp_path):
    table = datasets.breast_cancer().iloc[:, -5:].set_axis([*AWKWARD, "it's\\"], axis=1)
    table["it's\\"] = table["it's\\"].map({"benign": "=A1", "malignant": '"""'})
    table.iloc[::9, -1] = "third"
    table["bias"] = (table["bias"] * 30).round()
    table.to_csv(path := tmp_path / "a'b.csv", index=False, sep=":")
    return Upload(str(path), path.read_bytes(), format=Format(sep=":"), types={"bias": "category"})


def prepared(upload, settings):
    table = datasets.read_table(io.BytesIO(upload.content), **upload.options)
    table = datasets.retype(table, upload.types)
    schema = upload.chosen(upload.propose(table))
    return schema, datasets.prepare(table, **upload.arguments(schema, settings))


@pytest.mark.parametrize("positive", [None, "third"])
@pytest.mark.parametrize(
    "settings", [YourData(balanced=True), YourData(steps=700, start="small", seed=4)]
)
def test_the_code_and_scikit_learn_give_the_page_s_figures(upload, settings, positive):
    upload.label, upload.positive = "it's\\", positive
    schema, data = prepared(upload, settings)
    names = {}
    exec(your_data.script(upload, upload.types, schema, settings, data), names)
    result, model = your_data.train(settings.picks()[-1], data, settings), names["model"]
    assert_array_equal(result.coef, model.coef_)
    said = model.predict(data.X_test)
    assert_array_equal(result.confusion, confusion_matrix(data.y_test, said))
    assert_allclose(result.recalls, recall_score(data.y_test, said, average=None))
    assert result.accuracy == model.score(data.X_test, data.y_test)
    dummy = DummyClassifier().fit(data.X, data.y)
    assert your_data.baseline(data)[1] == dummy.score(data.X_test, data.y_test)


def test_awkward_names_stay_text_in_downloads(upload):
    upload.types = {}
    comparison = Comparison(your_data.replayed(prepared(upload, YourData())[1], "=A1"), YourData())
    history = pd.read_csv(io.BytesIO(downloads.history(comparison)))
    assert list(history)[-5:] == ["bias", "<b>x</b>", "'=1+1", '"); x', "weight of bias"]
    rows = pd.read_csv(io.BytesIO(downloads.rows(comparison)))
    assert set(rows["label"]) == {"'=A1", "not =A1"}


def test_balanced_weights_raise_a_rare_class_s_recall():
    random = np.random.RandomState(0)
    rare = random.rand(4000) < 0.04
    table = pd.DataFrame({"x": random.normal(size=4000) + 1.5 * rare, "class": rare})
    data = datasets.prepare(table, "class", ["x"])
    plain, balanced = (
        [your_data.train(pick, data, settings).recalls[1] for pick in settings.picks()]
        for settings in (YourData(), YourData(balanced=True))
    )
    assert max(plain) < 0.4 < 0.6 < min(balanced)


@pytest.mark.parametrize("steps", ["auto", 2000])
def test_a_diverged_learner_is_marked(upload, steps):
    settings = YourData(steps=steps).with_learners(Pick.of("adaline-sgd", eta=5), Pick.of("pa"))
    data = prepared(upload, settings)[1]
    reasons = [your_data.train(pick, data, settings).reason for pick in settings.picks()]
    assert [bool(reason) for reason in reasons] == [True, False]


def test_telling_words_are_those_with_the_largest_weights():
    texts = ["free prize now", "tea at home", "free cash now", "tea now"]
    table = pd.DataFrame({"n": range(4), "text": texts, "class": ["spam", "ham"] * 2})
    data = datasets.prepare(
        datasets.retype(table, {"text": "text"}), "class", ["text", "n"], held_out=0
    )
    assert data.feature_names[:3] == ["n", "text: at", "text: cash"]
    result = your_data.Result("", None, np.array([[9, -1, 2, 3, 0, 1, 0.5, -4]]), 0, None)
    found = your_data.telling_words(data, result, 3)
    assert found == {"ham": ["tea", "at"], "spam": ["free", "cash", "now"]}


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("classes", [(), ("1",), ("1", "2")])
@pytest.mark.parametrize("learner", ["pa1", "logistic-sgd"])
def test_a_second_file_s_tally_is_a_plain_count(learner, classes, header):
    random = np.random.RandomState(0)
    kinds = random.randint(3, size=300)
    table = pd.DataFrame({"kind": kinds, "x": kinds + random.normal(size=300).round(2), "z": 0.5})
    table["z"] += random.random_sample(300).round(2)

    def file(rows):
        return io.BytesIO(rows.to_csv(index=False, header=header).encode())

    read = datasets.read_table(file(table[:200]))
    data = datasets.prepare(read, read.columns[0], read.columns[1:], *classes)
    result = your_data.train(Pick.of(learner), data, YourData())
    model = datasets.TableModel.from_weights(data, result.coef, result.intercept, learner, {})
    second = table[200:].astype({"kind": float})  # so its labels are written 1.0
    second.iloc[5, 0] = np.nan
    scored = model.score_file(file(second))
    as_class = {(): "012", ("1",): ["not 1", "1", "not 1"], ("1", "2"): [None, "1", "2"]}[classes]
    pairs = zip(second["kind"], scored["prediction"], strict=True)
    judged = [as_class[int(k)] == said for k, said in pairs if k == k and as_class[int(k)]]
    sentence = your_data.tally(model, scored)
    assert f" {sum(judged)} of {len(judged)} are right" in sentence
    assert f"1 {list(scored['prediction']).count('1')}" in sentence.partition(".")[0]
    assert (
        your_data.tally(model, model.score_file(file(second.rename(columns=str.upper)))) == sentence
    )
    unlabelled = model.score_file(file(second.iloc[:, 1:]))
    assert your_data.tally(model, unlabelled) == sentence.partition(" Of")[0]
