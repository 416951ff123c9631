"""The options and the result of `solve`."""

import math
import os
import pickle
import signal

import numpy as np
import pytest

import fastga

POINTS = np.random.default_rng(0).random((800, 2))


def test_result():
    given = POINTS[:200].copy()
    result = fastga.solve(given, seed=0)
    assert np.array_equal(given, POINTS[:200])
    path = given[[*result.tour, result.tour[0]]]
    assert result.length == pytest.approx(
        sum(map(math.dist, path, path[1:], strict=False)), rel=1e-14
    )
    history = result.history
    assert history.best[-1] == result.length
    assert (np.diff(history.best) <= 0).all() and (np.diff(history.seconds) >= 0).all()
    assert (history.minimum <= history.mean).all() and (history.mean <= history.maximum).all()
    assert "200 cities" in str(result) and "converged" in str(result)
    assert np.array_equal(pickle.loads(pickle.dumps(result)).tour, result.tour)


@pytest.mark.parametrize("options", [{}, {"target": 21.2}, {"target": 21.2, "time_limit": 500}])
def test_a_seed_gives_one_tour_at_any_thread_count(options):
    one, *others = (fastga.solve(POINTS, seed=7, threads=t, **options) for t in (1, 2, 5))
    for other in others:
        assert np.array_equal(one.tour, other.tour)
        assert np.array_equal(one.history.mean, other.history.mean)


def test_seeds_differ():
    one, other = (fastga.solve(POINTS, seed=seed, population=4) for seed in (1, 2))
    assert one.length != other.length


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "eax"),
        ({"population": 300}, "eax"),
        ({"generations": 2000}, "eax"),
        ({"crossover": "eax", "generations": 500, "backend": "numba"}, "eax"),
        ({"method": "classic", "generations": 5}, "classic"),
        ({"crossover": "ox", "generations": 5}, "classic"),
        ({"mutation": "swap", "generations": 5}, "classic"),
        ({"crossover_rate": 0, "generations": 5}, "classic"),
        ({"backend": "numpy", "generations": 5}, "classic"),
    ],
)
def test_only_a_method_or_an_operator_selects_the_classic_algorithm(options, method):
    result = fastga.solve(POINTS[:100], seed=0, **options)
    assert result.method == method and f"by {method}" in str(result)
    assert (result.length == pytest.approx(fastga.solve(POINTS[:100]).length)) == (method == "eax")


@pytest.mark.parametrize("population", [10, 100])  # bred on one thread, and on several
def test_generations_cap_the_default_solver(tmp_path, population):
    lengths = []
    for cap in (1, 6, 14):
        path = tmp_path / f"{cap}.npz"
        result = fastga.solve(
            POINTS, seed=0, population=population, generations=cap, checkpoint=path
        )
        saved = np.load(path)
        assert (result.stop_reason, saved["phase.generation"]) == ("generations", cap)
        assert len(saved["phase.orders"]) == 1 + population
        lengths.append(result.length)
    assert lengths[0] > lengths[-1]


def test_target():
    reached, missed = fastga.solve(POINTS, target=22), fastga.solve(POINTS[:50], target=1)
    assert reached.stop_reason == "target" and reached.length <= 22
    assert missed.stop_reason == "converged"


@pytest.mark.parametrize("limit", [0, 0.05, 0.5])
def test_time_limit(limit):
    result = fastga.solve(POINTS, time_limit=limit)
    assert result.stop_reason == "time_limit"
    assert sorted(result.tour) == list(range(800))


@pytest.mark.parametrize("closed", [True, False])
def test_a_limit_that_cuts_set_up_short_still_gives_a_route(closed):
    points = np.random.default_rng(0).random((300_000, 2))
    result = fastga.solve(points, time_limit=0, closed=closed, start=5, fixed_edges=[(5, 9)])
    assert result.tour[0] == 5 and 9 in (result.tour[1], result.tour[-1])


def test_callback_sees_each_best_tour_and_can_stop():
    problem, seen = fastga.Problem(POINTS), []

    def watch(status):
        seen.append(status.best)
        assert problem.length(status.x) == status.best
        status.x[:] = 0
        return status.generation == 5

    result = fastga.solve(problem, callback=watch)
    assert (result.stop_reason, len(seen), seen[-1]) == ("callback", 6, result.length)


def test_callback_errors_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        fastga.solve(POINTS, callback=lambda status: 1 / 0)


def test_ctrl_c_keeps_the_best_tour():
    def interrupt(status):
        if status.generation == 3:
            os.kill(os.getpid(), signal.SIGINT)

    result = fastga.solve(POINTS, callback=interrupt, time_limit=600)
    assert result.stop_reason == "interrupted" and result.length == result.history.best[-1]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time_limit": -1}, "time_limit"),
        ({"time_limit": "5"}, "time_limit"),
        ({"target": math.nan}, "target"),
        ({"seed": -1}, "seed"),
        ({"seed": 1.5}, "seed"),
        ({"threads": 0}, "threads"),
        ({"callback": 3}, "callback"),
        ({"executor": "dask"}, "executor"),
        ({"crossover": "erx"}, "eax"),
        ({"crossover": "eax", "mutation": "swap"}, "mutation"),
        ({"method": "eax", "crossover_rate": 0.5}, "method='classic' does"),
        ({"method": "classic", "crossover": "eax"}, "pmx"),
        ({"method": "lkh"}, "method"),
        ({"generations": -1}, "generations"),
        ({"crossover": "eax", "population": 10**9}, "population"),
        ({"backend": "cuda"}, "backend"),
        ({"initial_tour": [0, 1, 1]}, "1"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fastga.solve(POINTS[:3], **options)
