import io
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow
import pytest

from linclf import PA1, datasets, host, progress
from linclf.datasets import DataError
from linclf.datasets.downloads import to_csv
from linclf.datasets.tables import footprint
from linclf.lab import downloads, your_data
from linclf.lab.comparison import Comparison
from linclf.lab.fields import Pick
from linclf.lab.scheduler import SAFE, Job, Scheduler
from linclf.lab.settings import Blobs, Iris
from linclf.plots import player
from linclf.plots.page import Page
from linclf.theory.verdicts import examine


class Stopped(BaseException):
    pass


def quiet(why, share):
    pass


@pytest.fixture
def scheduler(monkeypatch):
    """With room for 100 bytes."""
    monkeypatch.setattr(host, "memory", lambda: 1000 / SAFE)
    monkeypatch.setattr(host, "memory_in_use", lambda: 900)
    return Scheduler(cores=2)


def test_work_waits_for_memory_and_says_why_or_is_refused_before_it_starts(scheduler):
    order, started, heard = [], threading.Event(), threading.Event()

    def first():
        started.set()
        assert heard.wait(20)
        order.append("first")

    with ThreadPoolExecutor() as pool:
        running = pool.submit(scheduler.run, first, 70, quiet)
        started.wait()
        scheduler.run(lambda: order.append("small"), 20, quiet)
        scheduler.run(
            lambda: order.append("second"), 70, lambda why, _: "memory" in why and heard.set()
        )
        running.result()
    for memory, spare in [(101, 0), (70, 40)]:
        with pytest.raises(DataError, match="short of memory"):
            scheduler.run(lambda: order.append("too large"), memory, quiet, spare)
    assert order == ["small", "first", "second"]
    assert scheduler.room() == pytest.approx(100)


def test_long_jobs_take_turns_and_short_ones_pass_them(scheduler):
    turns, done = [], threading.Event()

    def endless(name):
        while not done.is_set():
            end = time.thread_time() + 0.005
            while time.thread_time() < end:
                pass
            progress.tick()
            if scheduler.jobs[threading.get_ident()].is_long:
                turns.append(name)

    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(scheduler.run, lambda n=n: endless(n), 1, quiet) for n in "abc"]
        try:
            for _ in range(3000):
                if set(turns[-60:]) == set("abc") and len(turns) > 200:
                    break
                time.sleep(0.01)
            assert set(turns[-60:]) == set("abc")
            with scheduler.changed:
                assert sum(job.running for job in scheduler.jobs.values()) <= 1
            assert scheduler.run(lambda: "passed", 1, quiet) == "passed"
        finally:
            done.set()
    assert [job.result() for job in jobs] == [None] * 3


def test_a_page_cannot_stay_ahead_by_cutting_its_work_into_short_jobs(scheduler):
    def is_long():
        end = time.thread_time() + 0.1
        while time.thread_time() < end:
            pass
        return scheduler.jobs[threading.get_ident()].is_long

    with scheduler.page():
        first, *_, last = [scheduler.run(is_long, 1, quiet) for _ in range(4)]
    assert (first, last, scheduler.run(is_long, 1, quiet)) == (False, True, False)


def test_long_work_pauses_for_a_page_unless_that_waits_for_its_memory(scheduler):
    long, page = Job(70, quiet, admitted=True, worked=1), Job(70, quiet)
    scheduler.jobs, scheduler.drawing = {1: long, 2: page}, {1: 0, 2: 0}
    scheduler.polite_until = time.monotonic() + 100
    assert "sharing" in scheduler._hindrance(long, 0)
    assert "memory" in scheduler._hindrance(page, 0)
    assert scheduler._hindrance(long, 0) == ""


def test_a_long_job_that_waits_for_memory_does_not_block_the_one_that_has_it(scheduler):
    waiting, holding = Job(70, quiet, worked=1), Job(70, quiet, admitted=True, worked=1)
    scheduler.jobs = {1: waiting, 2: holding}
    assert "memory" in scheduler._hindrance(waiting, 0)
    assert scheduler._hindrance(holding, 0) == ""


def table_of(kind, rows=20_000):
    random = np.random.RandomState(0)
    columns = {
        "numbers": lambda: random.normal(size=(rows, 20)).round(4),
        "digits": lambda: random.randint(10, size=(rows, 30)),
        "amounts": lambda: np.char.add("$", random.randint(10**6, size=(rows, 4)).astype(str)),
        "categories": lambda: random.choice([f"c{k}" for k in range(12)], (rows, 8)),
        "text": lambda: [
            " ".join(f"w{k}" for k in row) for row in random.zipf(1.3, (rows // 2, 15))
        ],
    }[kind]()
    table = pd.DataFrame(columns).add_prefix("x")
    return to_csv(table.assign(label=random.randint(3, size=len(table))))


def peak(work):
    """The result, and the most bytes that Python, NumPy and Arrow held at once on the way."""
    most, before = 0, pyarrow.total_allocated_bytes()

    def listen(_):
        nonlocal most
        most = max(most, pyarrow.total_allocated_bytes() - before)

    token = progress.listener.set(listen)
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1] + most
    finally:
        tracemalloc.stop()
        progress.listener.reset(token)


@pytest.mark.parametrize("kind", ["numbers", "digits", "amounts", "categories", "text"])
def test_the_memory_that_is_set_aside_for_a_file_is_enough(kind):
    content, settings = (
        table_of(kind),
        your_data.YourData(l1=Pick.of("adaline-gd"), l3=Pick.of("arow")),
    )
    table, used = peak(lambda: datasets.read_table(io.BytesIO(content)))
    assert used < footprint.of_reading(content)
    schema = datasets.propose_schema(table)
    data, used = peak(lambda: datasets.prepare(table, "label", schema.features))
    assert used < footprint.of_preparing(table, schema)
    for pick in settings.picks():
        your_data.train(pick, data, settings)  # which may compile
        result, used = peak(lambda pick=pick: your_data.train(pick, data, settings))
        assert used < your_data.memory_to_train(pick, data, settings)
    model = datasets.TableModel.from_weights(
        data, result.coef, result.intercept, "logistic-sgd", {}
    )
    assert peak(lambda: to_csv(model.score_file(io.BytesIO(content))))[1] < footprint.of_scoring(
        content, 3
    )


def wide(rows, width):
    X = np.random.RandomState(0).normal(size=(rows, width))
    table = pd.DataFrame(X).add_prefix("x").assign(label=np.arange(rows) % 2)
    return Comparison(datasets.prepare(table, "label", table.columns[:-1]), your_data.YourData())


@pytest.mark.parametrize(
    "make",
    [
        lambda: Comparison.of(Iris()),
        lambda: Comparison.of(Iris(steps=1_000_000, l4=Pick.of("averaged"))),
        lambda: Comparison.of(Iris(species="three")),
        lambda: Comparison.of(Blobs(n=2000, noise=0.2)),
        lambda: wide(20_000, 29),
        lambda: wide(500, 1000),
    ],
)
def test_the_memory_that_is_set_aside_for_a_replay_or_a_download_is_enough(make):
    comparison = make()
    player.scene(comparison.traces(), comparison.context)  # which may compile
    used = peak(lambda: player.scene(comparison.traces(), comparison.context))[1]
    assert used < comparison.memory
    for download in [
        lambda: downloads.history(comparison),
        lambda: downloads.visits(comparison, comparison.steps),
        lambda: downloads.rows(comparison),
        lambda: Page(comparison.traces(), comparison.context).html(),
    ]:
        assert peak(download)[1] < downloads.memory(comparison)


def test_each_kind_of_work_can_be_stopped():
    content = table_of("numbers", 2000)
    table = datasets.read_table(io.BytesIO(content))
    data = datasets.prepare(table, "label", ["x0", "x1", "x2"], "1")
    model = datasets.TableModel.from_weights(data, [1, 2, 3], 0, "pa", {})

    def stop(_):
        raise Stopped

    token = progress.listener.set(stop)
    try:
        for work in [
            lambda: datasets.read_table(io.BytesIO(content)),
            lambda: datasets.prepare(table, "label", ["x0"]),
            lambda: PA1().fit(data.X, data.y),
            lambda: examine(data.X, data.y),
            lambda: model.score_table(table),
            lambda: to_csv(table),
        ]:
            with pytest.raises(Stopped):
                work()
    finally:
        progress.listener.reset(token)
