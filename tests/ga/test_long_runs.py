"""Checkpoints and executors."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import fastga
from fastga import Binary, Integer, Permutation, Real
from fastga.run import history as histories

BOX = Real([(-5, 5)] * 3)
ROOT = Path(__file__).parents[2]


def bumpy(x):
    return float(np.abs(x * np.arange(len(x)) % 3 - 1).sum())


def assert_same(found, expected):
    np.testing.assert_array_equal(found.x, expected.x)
    np.testing.assert_array_equal(found.population, expected.population)
    np.testing.assert_array_equal(found.history.table[:, 1:], expected.history.table[:, 1:])
    assert (found.nfev, found.stop_reason) == (expected.nfev, expected.stop_reason)


@pytest.mark.parametrize(
    ("space", "options"),
    [
        (BOX, {"generations": 250}),
        (Integer([(0, 9)] * 2), {}),
        (Binary(30), {"population": 10, "patience": 60}),
        (Permutation(9), {"population": 10, "survival": "replace", "evaluations": 1234}),
    ],
)
def test_a_run_resumed_many_times_equals_the_unbroken_one(space, options, tmp_path):
    expected = fastga.maximize(bumpy, space, seed=1, **options)
    options |= {"checkpoint": tmp_path / "run", "callback": lambda now: now.generation % 23 == 0}
    found, breaks = fastga.maximize(bumpy, space, seed=1, **options), 0
    while found.stop_reason == "callback":
        found, breaks = fastga.maximize(bumpy, space, **options), breaks + 1
    assert breaks > 2
    assert_same(found, expected)
    assert_same(fastga.maximize(bumpy, space, **options), expected)


@pytest.mark.parametrize(("last", "stride"), [(19, 1), (20, 2), (38, 2), (39, 4), (301, 16)])
def test_a_long_history_is_thinned_evenly_and_resumes(last, stride, tmp_path, monkeypatch):
    whole = fastga.minimize(bumpy, BOX, generations=last, seed=1).history
    monkeypatch.setattr(histories, "MAX_ROWS", 20)
    thinned = fastga.minimize(bumpy, BOX, generations=last, seed=1)
    kept = [*range(0, last, stride), last]
    assert thinned.history.generation.tolist() == kept
    np.testing.assert_array_equal(thinned.history.table[:, 1:], whole.table[kept, 1:])
    for count in (last // 3, last - 2, last):
        pieced = fastga.minimize(bumpy, BOX, generations=count, seed=1, checkpoint=tmp_path / "a")
    assert_same(pieced, thinned)


@pytest.mark.parametrize("call", [5, 100])
def test_ctrl_c_in_mid_generation_resumes_exactly(call, tmp_path):
    calls = iter(range(10**6))

    def interrupted(x):
        if next(calls) == call:
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.01)
        return bumpy(x)

    options = {"generations": 30, "seed": 2}
    first = fastga.minimize(interrupted, BOX, checkpoint=tmp_path / "run", **options)
    assert (first.stop_reason, first.nfev) == ("interrupted", call + 1)
    resumed = fastga.minimize(bumpy, BOX, checkpoint=tmp_path / "run", **options)
    assert_same(resumed, fastga.minimize(bumpy, BOX, **options))


SCRIPT = """
import sys, time
import numpy as np
import fastga
from fastga.run import monitor

monitor.SAVE_INTERVAL, monitor.SAVE_SHARE = 0, 1  # so that a kill is likely to meet a write

def slowly(status):
    print(flush=True)
    time.sleep(0.005)

space = fastga.Real([(-5, 5)] * 3)
fastga.minimize(np.ptp, space, generations=2000, seed=3, checkpoint=sys.argv[1], callback=slowly)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_killed_process_loses_nothing(tmp_path):
    path, options = tmp_path / "run", {"generations": 2000, "seed": 3}
    expected, reached = fastga.minimize(np.ptp, BOX, **options), 0
    delays = np.random.default_rng(0).uniform(0, 0.1, 3)
    for sent, delay in zip(["SIGKILL", "SIGTERM", "SIGINT"], delays, strict=True):
        command = [sys.executable, "-c", SCRIPT, path]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
            assert process.stdout.read(3) == b"\n\n\n"
            time.sleep(delay)
            process.send_signal(signal.Signals[sent])
            process.stdout.read()
        assert process.returncode == (0 if sent == "SIGINT" else -signal.Signals[sent])
        with np.load(path) as saved:
            assert reached < (reached := int(saved["generation"])) < 2000
    assert_same(fastga.minimize(np.ptp, BOX, checkpoint=path, **options), expected)


@pytest.mark.parametrize(
    "change",
    [
        {"func": np.sum},
        {"func": lambda x: bumpy(x) + 1},
        {"space": Real([(-5, 6)] * 3)},
        {"population": 30},
        {"crossover": "uniform"},
        {"seed": 2},
    ],
)
def test_another_problems_checkpoint_is_refused_and_kept(change, tmp_path):
    call = {
        "func": bumpy,
        "space": BOX,
        "seed": 1,
        "generations": 3,
        "checkpoint": tmp_path / "run",
    }
    fastga.minimize(**call)
    saved = call["checkpoint"].read_bytes()
    with pytest.raises(ValueError, match="is the checkpoint of"):
        fastga.minimize(**call | change)
    assert call["checkpoint"].read_bytes() == saved


def test_a_noisy_function_resumes(tmp_path):
    noise = np.random.default_rng(0).random
    for count in (3, 6):
        found = fastga.minimize(
            lambda x: noise(), BOX, generations=count, checkpoint=tmp_path / "a"
        )
    assert found.nit == 6


def test_a_process_pool_gives_the_local_result():
    options = {"generations": 5, "seed": 1}
    expected = fastga.maximize(np.ptp, BOX, **options)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert_same(fastga.maximize(np.ptp, BOX, executor=pool, **options), expected)
        rows = {"args": (1,), "vectorized": True}
        assert_same(fastga.maximize(np.ptp, BOX, executor=pool, **rows, **options), expected)
        with pytest.raises(np.exceptions.AxisError):
            fastga.maximize(np.ptp, BOX, args=(5,), executor=pool)


def test_the_clock_cancels_what_an_executor_has_not_begun():
    calls = []

    def slow(x):
        calls.append(time.sleep(0.02))
        return bumpy(x)

    with ThreadPoolExecutor(2) as pool:
        found = fastga.minimize(slow, BOX, population=500, time_limit=0.1, executor=pool)
    assert found.stop_reason == "time_limit" and found.fun == bumpy(found.x)
    assert 0 < found.nfev <= len(calls) < 200


def test_cheap_evaluations_travel_together():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *job):
            self.tasks += 1
            return super().submit(*job)

    options = {"population": 5000, "generations": 3, "seed": 1}
    with Counting(2) as pool:
        found = fastga.minimize(lambda x: x[0], BOX, executor=pool, **options)
    assert pool.tasks < found.nfev / 4
    assert_same(found, fastga.minimize(lambda x: x[0], BOX, **options))


def test_dask_runs_a_closure_and_survives_a_dead_worker():
    distributed = pytest.importorskip("distributed")
    centre = np.array([1.0, 2.0, 3.0])

    def closure(x):
        time.sleep(0.005)
        return float(abs(x - centre).sum())

    options = {"generations": 6, "population": 10, "seed": 1}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        killer = threading.Timer(0.01, os.kill, (cluster.workers[0].pid, signal.SIGKILL))

        def callback(status):
            if status.generation == 2:
                killer.start()

        found = fastga.minimize(
            closure, BOX, executor=client.get_executor(), callback=callback, **options
        )
        killer.join()
        noisy = fastga.minimize(
            lambda x: np.random.default_rng().random(),
            Binary(1),
            population=10,
            generations=0,
            cache=False,
            executor=client.get_executor(),
        )
    assert len(set(noisy.scores)) == 10  # Dask would merge the calls on equal points
    assert_same(found, fastga.minimize(closure, BOX, **options))
