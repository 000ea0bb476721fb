import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from linclf.datasets.tables.preparing import prepare
from linclf.errors import DataError


@pytest.fixture
def table():
    random = np.random.RandomState(0)
    return pd.DataFrame(
        {
            "row": np.arange(100),
            "size": random.normal(50, 5, 100),
            "colour": random.choice(["red", "blue"], 100),
            "kind": ["a"] * 20 + ["b"] * 40 + ["c"] * 40,
        }
    )


def rows_of(table, **options):
    data = prepare(table, "kind", ["row"], "a", scaling="raw", **options)
    return data.X[:, 0].astype(int), data.X_test[:, 0].astype(int)


def test_the_split_is_shuffled_stratified_and_complete(table):
    data = prepare(table, "kind", ["row", "size"], "a", scaling="raw")
    train, test = rows_of(table)
    assert sorted([*train, *test]) == list(range(100))
    assert list(train) != sorted(train)
    assert (len(test), (data.y_test == 1).sum()) == (25, 5)
    np.testing.assert_array_equal(data.y, np.where(train < 20, 1, -1))
    np.testing.assert_array_equal(data.y_test, np.where(test < 20, 1, -1))
    np.testing.assert_array_equal(data.X[:, 1], table["size"][train])
    assert (data.X.dtype, data.y.dtype, data.X.flags.c_contiguous) == (np.float64, np.int8, True)


def test_the_seed_fixes_the_split(table):
    assert list(rows_of(table, seed=3)[1]) == list(rows_of(table, seed=3)[1])
    assert set(rows_of(table, seed=3)[1]) != set(rows_of(table, seed=4)[1])


def test_nothing_held_out(table):
    assert [len(rows) for rows in rows_of(table, held_out=0)] == [100, 0]


def test_two_classes_or_one_against_the_rest(table):
    pair = prepare(table, "kind", ["size"], "a", "c")
    assert (pair.class_names, len(pair.y) + len(pair.y_test)) == (("c", "a"), 60)
    assert pair.notes == ["Left out 40 rows of other classes."]
    assert prepare(table, "kind", ["size"], "a").class_names == ("not a", "a")
    assert prepare(table[:60], "kind", ["size"], "a").class_names == ("b", "a")


@pytest.mark.parametrize("scaling", ["centred", "standardised"])
def test_scaling_matches_scikit_learn(table, scaling):
    wide = pd.DataFrame(np.random.RandomState(1).gamma(2, size=(100, 19))).add_prefix("x")
    features = list(wide.columns)
    wide["kind"] = table["kind"]
    raw = prepare(wide, "kind", features, "a", scaling="raw")
    data = prepare(wide, "kind", features, "a", scaling=scaling)
    scaler = StandardScaler(with_std=scaling == "standardised").fit(raw.X)
    np.testing.assert_array_equal(raw.X, wide[features].to_numpy()[rows_of(table)[0]])
    np.testing.assert_allclose(data.X, scaler.transform(raw.X), atol=1e-12)
    np.testing.assert_allclose(data.X_test, scaler.transform(raw.X_test), atol=1e-12)


def test_a_constant_column_becomes_zero(table):
    assert not prepare(table.assign(size=0.1), "kind", ["size"], "a").X.any()


def test_held_out_rows_have_no_effect_on_training(table):
    table.loc[::7, "size"] = np.nan
    before = prepare(table, "kind", ["size", "colour"], "a")
    table.loc[rows_of(table)[1], ["size", "colour"]] = [1e6, "green"]
    after = prepare(table, "kind", ["size", "colour"], "a")
    np.testing.assert_array_equal(after.X, before.X)
    assert after.feature_names == ["size", "colour = blue", "colour = red"]


def test_missing_cells_are_filled_and_counted(table):
    train = rows_of(table)[0]
    table.loc[train[:3], "size"] = [np.nan, np.nan, np.inf]
    table.loc[train[2:4], "colour"] = None
    original = table.copy()
    data = prepare(table, "kind", ["size", "colour"], "a", scaling="raw")
    assert data.X[:3, 0] == pytest.approx(table["size"][train[3:]].median())
    assert data.feature_names[-1] == "colour = (missing)"
    assert data.X[2, 1:].tolist() == [0, 0, 1]
    assert "1 infinite value" in data.notes[0]
    assert "4 rows with missing cells" in data.notes[1]
    pd.testing.assert_frame_equal(table, original)


def test_stray_words_and_unlabelled_rows_are_reported(table):
    table["size"] = table["size"].astype(object)
    table.loc[4, "size"] = "big"
    table.loc[[8, 9], "kind"] = None
    data = prepare(table, "kind", ["size"], "a")
    assert (data.feature_names, len(data.y) + len(data.y_test)) == (["size"], 98)
    assert data.notes[0] == "Left out 2 rows with no label."
    assert '"big" in row 5' in data.notes[1]


@pytest.mark.parametrize(
    ("rows", "changes", "cause"),
    [
        (20, {}, "one class"),
        (1, {}, "fewer than two rows"),
        (21, {}, '"b" has only one row'),
        (100, {"features": []}, "no features"),
        (100, {"features": ["kind"]}, "is the label"),
        (100, {"features": ["mass"]}, 'no column named "mass"'),
        (100, {"features": ["huge"]}, "too large"),
        (100, {"positive": "z"}, 'no label "z"'),
        (100, {"negative": "a"}, "must differ"),
        (100, {"held_out": 1}, "held-out share"),
        (100, {"scaling": "log"}, "Scaling"),
    ],
)
def test_refusals(table, rows, changes, cause):
    table["huge"] = table["row"] * 1e300
    with pytest.raises(DataError, match=cause):
        prepare(table[:rows], "kind", **{"features": ["size"], "positive": "a", **changes})
