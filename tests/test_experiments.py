import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from numpy.testing import assert_allclose

from linclf import AROW, PA1, AdalineGD, AdalineSGD, DivergenceWarning, experiments
from linclf.engine import splitmix

ANGLES = [0.0433, 0.0147, 0.1718, 0.0800, 0.4307, 0.1888]  # D = 2, 10, 100 by 1,000 and 10,000
ERRORS = [
    [0.023, 0.032, 0.019],
    [0.208, 0.126, 0.114],
    [0.338, 0.222, 0.211],
    [0.429, 0.317, 0.308],
]


def test_samples_against_dimension_matches_the_published_table():
    table = experiments.samples_against_dimension(sizes=(1000, 10_000), trials=300).run()
    assert (abs(table["angle"] - ANGLES) < 3.5 * table["se"]).all()
    assert (table["se"] < 0.12 * table["angle"]).all()
    assert experiments.slopes(table)[100] == pytest.approx(-0.35, abs=0.03)
    assert experiments.angle_error(10, 1000, 300) == pytest.approx(table["angle"][2])


def test_label_noise_matches_the_reference():
    table = experiments.label_noise(levels=(0, 0.1, 0.2, 0.3), repeats=60).run()
    assert_allclose(table["error"].to_numpy().reshape(4, 3), ERRORS, atol=0.004)


def test_instance_noise_nears_the_best_possible_error():
    # With variances (2.2, 4), the best line errs with chance Φ(−√(1/2.2 + 1/4)) = 0.2006.
    pa, *soft = experiments.instance_noise(levels=[2], repeats=30).run()["error"]
    assert 0.2 < min(soft) <= max(soft) < 0.22 < 0.26 < pa


def test_a_large_c_starts_faster_and_ends_worse():
    study = experiments.stream_length([PA1()], lengths=(200, 25_000), repeats=100)
    large_early, large_late, small_early, small_late = study.run()["error"]
    assert large_early < small_early
    assert large_late > small_late


def test_all_learners_and_sweeps_see_the_same_streams():
    swept = experiments.aggressiveness([PA1(), AROW()], Cs=(0.001, 1), levels=[0.1]).run()
    alone = experiments.label_noise([AROW(), PA1(0.001)], levels=[0.1]).run()
    assert swept["error"][[0, 2, 3]].tolist() == alone["error"][[1, 0, 0]].tolist()


@pytest.mark.parametrize(
    "study",
    [
        experiments.samples_against_dimension(dims=[3], sizes=[50, 500], trials=9, seed=2),
        experiments.label_noise(levels=[0.1], rows=300, repeats=9, seed=2),
    ],
)
def test_any_workers_give_the_same_table(study):
    expected = study.run()
    pd.testing.assert_frame_equal(study.run(n_jobs=3), expected, check_exact=True)
    cluster = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**cluster, dashboard_address=None) as client, joblib.parallel_config("dask"):
        pd.testing.assert_frame_equal(study.run(n_jobs=-1), expected, check_exact=True)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) > 0


def test_memory_does_not_grow_with_the_samples():
    experiments.angle_error(100, 10, 1)
    tracemalloc.start()
    experiments.angle_error(100, 500_000, 1)  # 200 MB if drawn at once
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6


def test_points_are_uniform_and_independent():
    X = splitmix.uniform(100_001, 3, seed=1)
    assert_allclose(np.histogram(X, 10, (-1, 1))[0], X.size / 10, rtol=0.03)
    assert_allclose(np.corrcoef(X.T), np.eye(3), atol=0.015)


def test_a_batch_learner_is_refused():
    with pytest.raises(ValueError, match="online learner"):
        experiments.label_noise([AdalineGD()])


def test_a_learner_that_diverges_has_no_result():
    with pytest.warns(DivergenceWarning):
        errors = experiments.label_noise([AdalineSGD(1), AROW()], [0], repeats=2).run()["error"]
        table = experiments.samples_against_dimension(AdalineSGD(1), [50], [99, 999], 2).run()
    assert errors.isna().tolist() == [True, False]
    assert np.isnan(experiments.slopes(table)[50])
