"""Batches, executors, threads and processes all give the serial answers."""

import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import fastga

BATCH = [np.random.default_rng(n).random((n, 2)) for n in (150, 3, 40, 90, 12, 400)]


def tour_of(points):
    return fastga.solve(points, seed=2, closed=False).tour.tolist()


def tours_of(results):
    return [result.tour.tolist() for result in results]


@pytest.fixture(scope="module")
def serial():
    return [tour_of(points) for points in BATCH]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_batch_keeps_its_order(serial, tmp_path):
    for _ in range(2):
        results = fastga.solve_many(iter(BATCH), seed=2, closed=False, checkpoint=tmp_path)
        assert tours_of(results) == serial
    assert fastga.solve_many([]) == []


def test_batch_of_matrices():
    results = fastga.solve_many(matrix=[[[0, 1], [2, 0]], np.ones((20, 20))])
    assert [result.length for result in results] == [3, 20]


def test_batch_answers_ctrl_c():
    def interrupt(status):
        if not sent:
            sent.append(os.kill(os.getpid(), signal.SIGINT))

    sent = []
    results = fastga.solve_many(BATCH, time_limit=600, callback=interrupt, threads=1)
    assert results[0].stop_reason == "interrupted" and results[1:] == [None] * 5


def test_concurrent_threads(serial):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tour_of, BATCH)) == serial


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_concurrent_processes(serial, method):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(tour_of, BATCH)) == serial
        assert tours_of(fastga.solve_many(BATCH, seed=2, closed=False, executor=pool)) == serial


def test_batch_on_dask(serial, client):
    results = fastga.solve_many(BATCH, seed=2, closed=False, executor=client.get_executor())
    assert tours_of(results) == serial


def test_regions_on_dask_survive_a_killed_worker(client):
    points = np.random.default_rng(0).random((30_000, 2))
    options = {"seed": 3, "population": 8}
    local = fastga.solve(points, **options)
    victim = next(iter(client.run(os.getpid).values()))

    def kill_a_worker(status):
        if status.generation == len(local.history) - 4:
            threading.Timer(0.05, os.kill, (victim, signal.SIGKILL)).start()

    remote = fastga.solve(points, executor=client.get_executor(), callback=kill_a_worker, **options)
    assert victim not in client.run(os.getpid).values()
    assert np.array_equal(remote.tour, local.tour)


def test_ten_thousand_solves_leave_nothing_behind():
    rng, process = np.random.default_rng(0), psutil.Process()

    def footprint(solves):
        for i in range(solves):
            fastga.solve(rng.random((500 if i % 5000 == 0 else 20 if i % 10 == 0 else 8, 2)))
        gc.collect()
        return process.memory_info().rss, threading.active_count()

    memory, threads = footprint(200)
    memory_after, threads_after = footprint(10_000)
    assert memory_after - memory < 10e6 and threads_after <= threads
