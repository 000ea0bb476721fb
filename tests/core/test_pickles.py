"""Pickles are a stored format. Never edit the stored ones to make a test pass.

Each case holds a learner trained on the first rows of the file's data, its weights, what it
predicts for the last 20 rows, and its weights after it has learnt those too.
"""

import base64
import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linclf import LEARNERS, SCW1, record

STORED = [json.loads(path.read_text()) for path in sorted(Path(__file__).parent.glob("pickles_v*"))]
DATA = STORED[0]["data"]
CASES = [case for stored in STORED for case in stored["cases"]]


def load(text):
    return pickle.loads(base64.b64decode(text))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_stored_learner_goes_on_where_it_was(case):
    X, y = np.array(DATA["X"]), np.array(DATA[case["labels"]])
    rows = pd.DataFrame(X, columns=list("abc")) if case["named"] else X
    stored = load(case["pickle"])
    for model in (pickle.loads(pickle.dumps(stored)), stored):
        assert repr(model) == case["repr"]
        assert (model.status_, model.n_iter_) == (case["status"], case["n_iter"])
        assert_array_equal(np.c_[model.coef_, model.intercept_], case["weights"])
        assert model.predict(rows[40:]).tolist() == case["predicts"]
        model.learn_one(X[40], y[40]).learn_one(X[41], y[41]).partial_fit(rows[42:], y[42:])
        assert_allclose(np.c_[model.coef_, model.intercept_], case["learns"], 1e-11, 1e-13)


@pytest.mark.parametrize("stored", STORED)
def test_a_stored_learner_that_was_never_fitted(stored):
    assert load(stored["unfitted"]).get_params() == SCW1(0.25, order="cyclic").get_params()


@pytest.mark.parametrize("cls", LEARNERS.values())
def test_a_pickle_names_no_class_of_ours_but_the_learner(cls):
    named = set()

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(f"{module}.{name}")
            return super().find_class(module, name)

    model = cls().partial_fit(DATA["X"], DATA["three"]).learn_one([1, 2, 3], 0)
    Watching(io.BytesIO(pickle.dumps(model.learn_one([1, 2, 3], 0)))).load()
    assert {name for name in named if "numpy" not in name} == {f"{cls.__module__}.{cls.__name__}"}


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(ValueError, match="needs a newer linclf"):
        SCW1().__setstate__(SCW1().__getstate__() | {"format": 99})


def test_a_pickled_trace_can_still_be_replayed():
    trace = record(SCW1(), DATA["X"], DATA["two"], steps=200)
    twin = pickle.loads(pickle.dumps(trace))
    assert_array_equal(twin.at([7, 150]).after, trace.at([7, 150]).after)
