"""Scheme 1 on the TSP."""

import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastga
from fastga import Problem
from fastga.run import Monitor
from fastga.tsp.classic import solve_classic


def classic(problem, initial=None, run=(), **options):
    with Monitor(**{"seed": 1, **dict(run)}) as monitor:
        tour = solve_classic(problem, monitor, initial, **options)
    return tour, monitor


def obeys(problem, tour):
    tour = list(tour)
    start = (problem.start or 0) if problem.closed else problem.start
    legs = set(itertools.pairwise(tour + tour[: problem.closed]))
    legs |= {(v, u) for u, v in legs if problem.symmetric}
    return (
        start in (None, tour[0])
        and problem.end in (None, tour[-1])
        and legs.issuperset(map(tuple, problem.fixed_edges.tolist()))
    )


def planted(rng, n):
    """A problem with a random set of rules, and a tour that obeys them."""
    matrix, tour = rng.integers(-20, 100, (n, n)).astype(float), rng.permutation(n)
    closed, symmetric, pin_start, pin_end = (rng.random(4) < 0.5).tolist()
    if closed and not pin_start:
        tour = np.roll(tour, -tour.argmin())
    matrix[rng.random((n, n)) < rng.choice([0, 0.3])] = np.inf
    legs = np.column_stack([tour, np.roll(tour, -1)])[: n if closed and n > 1 else n - 1]
    matrix[legs[:, 0], legs[:, 1]] = matrix[legs[:, 1], legs[:, 0]] = 60
    if symmetric:
        matrix = np.maximum(matrix, matrix.T)
    np.fill_diagonal(matrix, np.nan)
    rules = {
        "start": int(tour[0]) if pin_start else None,
        "end": int(tour[-1]) if pin_end else None,
        "fixed_edges": rng.permutation(legs[rng.random(len(legs)) < rng.choice([0, 0.4, 1])]),
    }
    return Problem(matrix=matrix, closed=closed, **rules), tour.astype(np.int32)


@settings(max_examples=200)
@given(st.integers(0, 2**32), st.integers(1, 6))
def test_every_kind_of_route_against_brute_force(seed, n):
    problem, _ = planted(np.random.default_rng(seed), n)
    tour, monitor = classic(problem, generations=30, population=400)
    assert obeys(problem, tour)
    orders = (order for order in itertools.permutations(range(n)) if obeys(problem, order))
    assert problem.length(tour) == min(map(problem.length, orders)) == monitor.best


@given(st.integers(0, 2**32), st.integers(1, 30), st.sampled_from(["pmx", "ox", "cx"]))
def test_back_ends_agree_and_keep_a_warm_start(seed, n, crossover):
    rng = np.random.default_rng(seed)
    problem, start = planted(rng, n)
    length = problem.length(start)
    if problem.closed:
        start = np.roll(start, rng.integers(n))
    if problem.symmetric:
        start = start[:: rng.choice([1, -1])]
    for count in (0, 8):
        options = {"generations": count, "population": 6, "crossover": crossover}
        tour, first = classic(problem, start, **options)
        twin, second = classic(problem, start, backend="numpy", **options)
        assert tour.tolist() == twin.tolist()
        np.testing.assert_array_equal(first.history.table[:, 1:], second.history.table[:, 1:])
        assert obeys(problem, tour) and problem.length(tour) <= length


def test_forbidden_edges_are_bred_out():
    rng = np.random.default_rng(0)
    matrix = np.where(rng.random((30, 30)) < 0.35, np.inf, rng.random((30, 30)))
    problem = Problem(matrix=np.maximum(matrix, matrix.T))
    tour, monitor = classic(problem, generations=500)
    assert monitor.history.best[0] == np.inf > problem.length(tour)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("metric", ["euclidean", "haversine"])
def test_many_points_need_no_matrix_and_threads_change_nothing(closed, metric):
    problem = Problem(np.random.default_rng(0).random((3000, 2)), metric=metric, closed=closed)
    options = {"generations": 3, "population": 20}
    tour, monitor = classic(problem, run={"threads": 2}, **options)
    assert monitor.best == pytest.approx(problem.length(tour))
    assert (tour == classic(problem, run={"threads": 1}, **options)[0]).all()
    tracemalloc.start()
    twin = classic(problem, backend="numpy", **options)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (tour == twin).all() and peak < 3000 * 3000 * 2


def test_a_resumed_run_equals_the_unbroken_one(tmp_path):
    points = np.random.default_rng(0).random((40, 2))
    problem, saving = Problem(points, closed=False, start=3), {"checkpoint": tmp_path / "run"}
    tour, whole = classic(problem, generations=300)
    classic(problem, run=saving | {"callback": lambda now: now.generation == 77}, generations=300)
    resumed, pieced = classic(problem, run=saving, generations=300)
    assert (resumed == tour).all()
    np.testing.assert_array_equal(pieced.history.table[:, 1:], whole.history.table[:, 1:])
    with pytest.raises(ValueError, match="another problem"):
        classic(Problem(points, closed=False), run=saving, generations=300)


@pytest.mark.parametrize(
    ("crossover", "rate", "mutation", "low", "high"),
    [
        ("pmx", 0.7, "swap", 9500, 10_500),
        ("pmx", 0.6, "inversion", 7900, 8500),
        ("ox", 0.7, "inversion", 7900, 8500),
        ("cx", 0.7, "inversion", 7900, 8500),
    ],
)
def test_berlin52(instances, crossover, rate, mutation, low, high):
    problem = Problem(fastga.read(instances / "berlin52.tsp").points)
    options = {"crossover": crossover, "crossover_rate": rate, "mutation": mutation}
    lengths = [classic(problem, run={"seed": seed}, **options)[1].best for seed in range(15)]
    assert low < np.median(lengths) < high


def test_ten_cities_often_reach_the_optimum(instances):
    problem = fastga.read(instances / "c10.txt")
    options = {"population": 10, "generations": 50, "crossover_rate": 0.8}
    options |= {"crossover": "pmx", "mutation": "swap"}
    lengths = [classic(problem, run={"seed": seed}, **options)[1].best for seed in range(200)]
    assert min(lengths) == pytest.approx(193.7325, abs=1e-4)
    assert sum(length < 193.733 for length in lengths) >= 20
