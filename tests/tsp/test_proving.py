"""Bounds and proofs as users ask for them."""

import itertools
import json
import math
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from scipy.sparse import csr_array

import fastga
from fastga.cli import main
from fastga.compat.python_tsp import exact
from fastga.tsp.result import verdict
from tests.tsp.oracles import by_milp, euclidean_matrix, legs_of, length_of

POINTS = np.random.default_rng(3).random((120, 2))
MANY = np.random.default_rng(0).random((3000, 2))


@pytest.fixture(scope="module")
def proved():
    return fastga.solve(POINTS, prove=True, seed=0)


def test_a_proof_of_fractional_costs_has_its_tolerance(proved):
    assert proved.stop_reason == "optimal" and proved.gap == pytest.approx(1e-9, rel=0.01)
    assert proved.bound < proved.length == proved.history.best[-1]


def test_without_a_proof_nothing_is_optimal(proved):
    plain, bounded = fastga.solve(POINTS, seed=0), fastga.solve(POINTS, seed=0, bound=True)
    assert plain.bound is plain.gap is None and np.array_equal(plain.tour, bounded.tour)
    assert bounded.stop_reason == "converged" and 0.98 < bounded.bound / proved.length < 0.9999
    assert bounded.bound == pytest.approx(fastga.lower_bound(POINTS), rel=1e-5)
    assert repr(bounded).endswith("% of the optimum")


def test_with_time_the_bound_reaches_the_optimum(proved):
    assert fastga.lower_bound(POINTS, time_limit=600) == pytest.approx(proved.bound, rel=1e-12)


@pytest.mark.parametrize("poor", [{"target": 100}, {"crossover": "ox"}])
def test_a_shorter_tour_that_the_proof_finds_is_returned(proved, poor):
    assert fastga.solve(POINTS, seed=0, **poor).length > 1.0001 * proved.length
    result = fastga.solve(POINTS, seed=0, prove=True, **poor)
    assert result.stop_reason == "optimal" and result.length == pytest.approx(proved.length)


def test_threads_do_not_change_a_proof():
    grid = np.random.default_rng(1).integers(30, size=(90, 2))
    options = {"metric": "manhattan", "prove": True, "seed": 0, "crossover": "ox", "generations": 1}
    one, two = (fastga.solve(grid, threads=threads, **options) for threads in (1, 2))
    assert np.array_equal(one.tour, two.tour) and one.bound == two.bound == one.length


@pytest.mark.parametrize("n", [1, 2, 3, 13, 14])
@pytest.mark.parametrize("closed", [True, False])
def test_few_cities_and_cities_at_one_point(n, closed):
    for points in (POINTS[:n], np.ones((n, 2))):
        result = fastga.solve(points, closed=closed, prove=True, method="classic", generations=1)
        assert result.stop_reason == "optimal" and result.gap < 1.1e-9
        assert fastga.lower_bound(points, closed=closed) <= result.length


def test_a_bound_comes_even_with_no_time():
    result = fastga.solve(POINTS, prove=True, time_limit=0)
    assert result.stop_reason == "time_limit" and 0 <= result.bound <= fastga.lower_bound(POINTS)


@pytest.mark.parametrize("reason", ["callback", "interrupted"])
def test_stopping_a_proof_keeps_both_bounds(reason):
    seen = []

    def watch(status):
        if status.bound and not any(seen) and reason == "interrupted":
            signal.raise_signal(signal.SIGINT)
        seen.append(status.bound)
        return bool(status.bound) and reason == "callback"

    result = fastga.solve(MANY, prove=True, generations=0, callback=watch)
    assert result.stop_reason == reason and seen[0] is None
    assert 0 < seen[-1] <= result.bound < result.length


def test_a_finished_search_resumes_into_a_proof(proved, tmp_path):
    fastga.solve(POINTS, seed=0, checkpoint=tmp_path / "run.npz")
    assert fastga.solve(POINTS, prove=True, checkpoint=tmp_path / "run.npz").bound == proved.bound


def test_a_batch_is_proved():
    results = fastga.solve_many(POINTS.reshape(3, 40, 2), prove=True, closed=False)
    assert [result.stop_reason for result in results] == ["optimal"] * 3


@pytest.mark.parametrize(
    ("length", "bound", "words"),
    [
        (100_201, 100_000, "0.21%"),
        (101, 100, "1%"),
        (-100, -110, "10%"),
        (5, -2, "7"),
        (1334, 100, "1300%"),
    ],
)
def test_the_gap_is_rounded_up(length, bound, words):
    result = fastga.Result(None, length, None, 0.0, "converged", None, "eax", bound)
    assert verdict(result) == f"within {words} of the optimum"


def test_the_command(proved, tmp_path, capsys):
    np.save(file := str(tmp_path / "points.npy"), POINTS)
    for flag, words in (("--bound", "% of the optimum)"), ("--prove", "(proved optimal)")):
        assert main(["solve", file, flag]) == 0 and words in capsys.readouterr().out
    main(["solve", file, "--prove", "--json", "--seed", "0"])
    facts = json.loads(capsys.readouterr().out)
    assert (facts["bound"], facts["gap"]) == (proved.bound, proved.gap)


def test_python_tsp_has_no_size_limit(proved):
    tour, length = exact.solve_tsp_dynamic_programming(euclidean_matrix(POINTS))
    assert tour[0] == 0 and length == pytest.approx(proved.length)


def test_python_tsp_gives_the_first_of_equal_tours():
    for matrix in np.random.default_rng(0).integers(1, 3, (10, 6, 6)):
        tours = ([0, *rest] for rest in itertools.permutations(range(1, 6)))
        assert exact.solve_tsp_brute_force(matrix)[0] == min(tours, key=partial(length_of, matrix))


def test_python_tsp_with_no_tour_or_too_many_digits():
    none = np.full((3, 3), np.inf)
    assert exact.solve_tsp_branch_and_bound(none) == ([], math.inf)
    assert exact.solve_tsp_brute_force(none) == (None, math.inf)
    assert exact.solve_tsp_dynamic_programming(none) == ([0, 1, 2], math.inf)
    small = np.random.default_rng(0).integers(1, 100, (23, 23))
    _, least = exact.solve_tsp_brute_force(small[:14, :14])
    assert exact.solve_tsp_brute_force(small[:14, :14] + 2**58)[1] == least + 14 * 2**58
    with pytest.raises(ValueError, match="too many digits"):
        exact.solve_tsp_brute_force(small + 2**58)


def test_highs_is_imported_only_for_a_bound():
    code = "import fastga, sys; fastga.solve([(0, 0), (1, 1)]); print('highspy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def other_kinds():
    rng = np.random.default_rng(0)
    roads = np.where(rng.random((60, 60)) < 0.15, rng.random((60, 60)), 0)
    roads[np.arange(60), np.arange(-1, 59)] = 2
    strokes = rng.random((15, 2, 2))
    return {
        "sparse": lambda: fastga.Problem(matrix=csr_array(roads)),
        "graph": lambda: fastga.Problem.from_graph(csr_array(roads), np.arange(0, 60, 3)),
        "function": lambda: fastga.Problem(
            POINTS[:20], metric=lambda a, b: math.dist(a, b) * (1 + (a[0] < b[0])) - 0.2
        ),
        "cosine": lambda: fastga.Problem(rng.normal(size=(20, 9)), metric="cosine"),
        "vectors": lambda: fastga.Problem(rng.normal(size=(20, 9))),
        "stops with a matrix": lambda: fastga.Problem(POINTS[:20], matrix=rng.random((20, 20))),
        "strokes": lambda: fastga.Problem.from_strokes(strokes, closed=True),
        "strokes from home": lambda: fastga.Problem.from_strokes(strokes, home=(0, 0)),
    }


@pytest.mark.parametrize("kind", other_kinds())
def test_every_kind_of_cost(kind):
    problem = other_kinds()[kind]()
    result = fastga.solve(problem, prove=True, seed=0, target=100)
    assert result.stop_reason == "optimal" and result.problem is problem and result.gap < 1e-8
    if problem.closed and problem.strokes is None:
        assert result.length == pytest.approx(by_milp(problem), rel=1e-9)
    assert result.bound <= fastga.solve(problem, seed=1).length
    for time_limit in (None, 0):
        assert fastga.lower_bound(problem, time_limit=time_limit) <= result.length


def test_a_fixed_edge_keeps_its_direction_if_only_the_stops_are_symmetric():
    roads = np.zeros((21, 21))
    roads[:20, :20], roads[0, 20], roads[20, 0] = euclidean_matrix(POINTS[:20]), 1, 2
    for edges in ([(1, 2), (3, 4)], [(1, 2), (4, 3)]):
        problem = fastga.Problem.from_graph(csr_array(roads), np.arange(20), fixed_edges=edges)
        assert set(edges) <= set(legs_of(fastga.solve(problem, prove=True, seed=0).tour))


def test_too_many_lazy_costs_are_refused_at_once():
    with pytest.raises(ValueError, match="limited to 10,000 stops"):
        fastga.solve(np.random.default_rng(0).random((10_001, 5)), bound=True)
