"""Large jobs, which may use Numba's threads, in the settings where those can kill a process."""

import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import fastga
from fastga import ops, reference
from fastga.jit import parallel

JOB = """
import numpy as np

def job(_=None):
    from fastga import ops
    tours = np.tile(np.arange(1000, dtype=np.int32), (501, 1))
    return all((ops.tour_lengths(tours, np.ones((1000, 1000))) == 1000).all() for _ in range(20))
"""
FORK = """
import os
if os.fork() == 0:
    os._exit(0 if job() else 1)
assert os.wait()[1] == 0
"""
OWN_PRANGE = """
import numba

@numba.njit(parallel=True)
def fill(out):
    for i in numba.prange(len(out)):
        out[i] = i

fill(np.empty(100))
"""
THREADS = """
from concurrent.futures import ThreadPoolExecutor
import numba

assert all(ThreadPoolExecutor(4).map(job, range(8)))
assert numba.threading_layer() == "workqueue"
"""


def run(code, **environment):
    subprocess.run(
        [sys.executable, "-c", JOB + code],
        cwd=Path(fastga.__file__).parents[1],
        env={**os.environ, "NUMBA_NUM_THREADS": "2", **environment},
        check=True,
        timeout=120,
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("before", ["assert job()", OWN_PRANGE], ids=["ours", "the user's"])
def test_a_child_forked_after_threads_have_run(before):
    run(before + FORK)


def test_several_python_threads_on_the_work_queue():
    run(THREADS, NUMBA_THREADING_LAYER="workqueue")


def test_a_program_can_still_choose_how_its_processes_start():
    run("assert job(); import multiprocessing; multiprocessing.set_start_method('spawn')")


def test_large_jobs_match_the_reference_and_are_validated(monkeypatch):
    monkeypatch.setattr(parallel._Pool, "record", lambda *_: None)  # use threads however busy
    monkeypatch.setattr(parallel, "_pool", parallel._Pool())
    rng = np.random.default_rng(0)
    a, b = rng.permuted(np.tile(np.arange(400, dtype=np.int32), (2, 301, 1)), axis=2)
    cuts, points = np.sort(rng.integers(400, size=(301, 2))), rng.random((400, 2))
    for call in (
        lambda library: library.ox(a, b, cuts),
        lambda library: library.invert(a, cuts),
        lambda library: library.tour_lengths(a, points=points),
    ):
        assert np.array_equal(call(ops), call(reference))
        a[300, 0] += 1
        with pytest.raises(ValueError, match="row 300"):
            call(ops)
        a[300, 0] -= 1


def test_small_jobs_avoid_a_congested_pool_for_a_while(monkeypatch):
    pool = parallel._Pool()
    monkeypatch.setattr(parallel, "clock", lambda: 100.0)
    pool.record(50_000, seconds=0.008)
    assert pool.congested(50_000)
    assert not pool.congested(50_000_000)
    before = numba.get_num_threads()
    assert pool.run(lambda parts: (parts, numba.get_num_threads()), 50_000, (), 2) == (1, 1)
    assert numba.get_num_threads() == before
    monkeypatch.setattr(parallel, "clock", lambda: 101.0)
    assert not pool.congested(50_000)


def test_the_wait_for_threads_to_start_is_not_congestion(monkeypatch):
    pool, now = parallel._Pool(), [100.0]
    monkeypatch.setattr(parallel, "clock", lambda: now[0])

    def slow(parts):
        now[0] += 0.016
        return parts

    assert [pool.run(slow, 50_000, (), 2) for _ in range(3)] == [2, 2, 1]


NESTED = """
import fastga
from fastga.jit import parallel

@numba.njit
def score(x):
    fill(np.empty(100))
    return x[0]

parallel.MIN_PARALLEL_WORK = 1
fastga.minimize(score, fastga.Real([(0, 1)]), generations=9, threads=2)
"""


def test_a_function_whose_callee_has_threads_is_not_nested_in_ours():
    run(OWN_PRANGE + NESTED, NUMBA_THREADING_LAYER="workqueue")


COMPILING = """
import threading, time
from numba.core import event
from fastga.jit.compiling import clock

def job():
    before = clock()
    time.sleep(0.01)
    return clock() > before

other = threading.Thread(target=event.start_event, args=("numba:compiler_lock",))
other.start()
other.join()
assert not job()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_the_clock_runs_in_a_child_forked_while_another_thread_compiled():
    run(COMPILING + FORK)
