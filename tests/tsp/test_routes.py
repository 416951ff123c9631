"""Every kind of route, against brute force and against planted optima."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastga
from fastga.tsp.exact import optimal_tour
from fastga.tsp.reduction import find_stops
from tests.tsp.oracles import brute_force, euclidean_matrix, follows_route, length_of, route_along

ROUTES = list(itertools.product([True, False], [False, True], [False, True], [0, 1]))
seeds = st.integers(0, 2**32)


@settings(max_examples=400)
@given(
    seeds, st.integers(1, 6), st.sampled_from(ROUTES), st.booleans(), st.booleans(), st.booleans()
)
def test_small_routes_are_optimal(seed, n, shape, symmetric, forbid, warm):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(-20, 100, (n, n)).astype(float)
    if forbid:
        matrix[rng.random((n, n)) < 0.25] = np.inf
    if symmetric:
        matrix = np.minimum(matrix, matrix.T)
    route = route_along(rng.permutation(n), rng, *shape[:3], shape[3] * rng.integers(1, 7))
    best = brute_force(matrix, **route)
    initial = rng.permutation(n) if warm else None
    if best == math.inf:
        with pytest.raises(ValueError, match="inf"):
            fastga.solve(matrix=matrix, initial_tour=initial, **route)
        return
    result = fastga.solve(matrix=matrix, initial_tour=initial, **route)
    assert follows_route(list(result.tour), n, np.array_equal(matrix, matrix.T), **route)
    assert result.length == best == length_of(matrix, result.tour, route["closed"])
    assert result.stop_reason == "optimal"


@pytest.mark.parametrize("shape", ROUTES)
@pytest.mark.parametrize("kind", ["symmetric", "asymmetric", "sparse", "circle"])
def test_planted_optimum_is_found(kind, shape):
    n, rng = 120, np.random.default_rng(5)
    planted = rng.permutation(n)
    route = route_along(planted, rng, *shape[:3], shape[3] * 50)
    if kind == "circle":
        angles = np.empty(n)
        angles[planted] = np.sort(rng.uniform(0, 4.5, n))
        source = {"source": np.c_[np.cos(angles), np.sin(angles)]}
        matrix = euclidean_matrix(source["source"])
    else:
        matrix = rng.uniform(10, 100, (n, n))
        if kind == "sparse":
            matrix[rng.random((n, n)) < 0.95] = np.inf
        matrix[planted, np.roll(planted, -1)] = 9.0
        if kind == "symmetric":
            matrix = np.minimum(matrix, matrix.T)
        # Amounts on rows and columns hide the cheap edges, and change all closed tours alike.
        extra = rng.uniform(0, 500, n) * route["closed"]
        matrix += extra[:, None] + extra
        source = {"matrix": matrix}
    result = fastga.solve(**source, **route, seed=1, initial_tour=rng.permutation(n))
    assert follows_route(list(result.tour), n, kind in ("symmetric", "circle"), **route)
    assert result.length == pytest.approx(length_of(matrix, planted, route["closed"]))


@settings(max_examples=30)
@given(seeds, st.booleans(), st.booleans())
def test_search_agrees_with_the_exact_method(seed, symmetric, ties):
    matrix = np.random.default_rng(seed).integers(0, 4 if ties else 1000, (15, 15))
    matrix = matrix + matrix.T if symmetric else matrix
    problem = fastga.Problem(matrix=matrix, zeros="free")
    optimum = length_of(matrix, optimal_tour(problem, find_stops(problem)))
    assert fastga.solve(matrix=matrix, seed=0).length == optimum


@settings(max_examples=60)
@given(seeds, st.integers(14, 60), st.sampled_from(ROUTES), st.integers(1, 60), st.booleans())
def test_routes_hold_among_duplicates(seed, n, shape, fixed, rounded):
    rng = np.random.default_rng(seed)
    points, tour = rng.integers(0, 6, (n, 2)), rng.permutation(n)
    route = route_along(tour, rng, *shape[:3], shape[3] * fixed)
    metric = "EUC_2D" if rounded else "euclidean"
    result = fastga.solve(points, metric=metric, seed=0, **route)
    assert follows_route(list(result.tour), n, True, **route)
    assert result.length <= result.problem.length(tour) + 1e-9


def test_open_path_example():
    matrix = [[0, 4, 4, 10], [4, 0, 8, 5], [4, 8, 0, 3], [10, 5, 3, 0]]
    assert fastga.solve(matrix=matrix, closed=False).length == 11
    assert fastga.solve(matrix=matrix, closed=False, start=0).length == 12


def test_no_short_cuts():
    assert fastga.solve(matrix=[[0, 1, 1], [1, 0, 3], [1, 3, 0]]).length == 5


def test_open_path_drops_the_edge_between_far_clusters():
    rng = np.random.default_rng(0)
    points = rng.random((600, 2)) + 100 * (np.arange(600) % 3)[:, None]
    assert fastga.solve(points, closed=False, seed=0).length < 2 * 100 * 2**0.5 + 3 * 12


@pytest.mark.parametrize("n", [6, 40])
def test_no_finite_tour(n):
    matrix = np.ones((n, n))
    matrix[: n // 2, n // 2 :] = np.inf
    with pytest.raises(ValueError, match="no finite tour"):
        fastga.solve(matrix=matrix)


def test_names_come_back_in_tour_order():
    result = fastga.solve({"b": (1, 0), "c": (2, 0), "a": (0, 0)}, closed=False, start="a")
    assert result.names == ["a", "b", "c"]


def test_warm_start_is_never_worsened():
    points = np.random.default_rng(2).random((700, 2))
    good = fastga.solve(points, seed=0)
    again = fastga.solve(points, initial_tour=[*good.tour, good.tour[0]], time_limit=0)
    assert again.length <= good.length
    assert fastga.improve(points, good.tour).length <= good.length


@pytest.mark.parametrize("closed", [True, False])
def test_improve_untangles_a_random_tour(closed):
    points = np.random.default_rng(3).random((400, 2))
    problem = fastga.Problem(points, closed=closed, fixed_edges=[(5, 6)])
    result = fastga.improve(problem, np.arange(400))
    assert follows_route(list(result.tour), 400, True, closed, fixed_edges=[(5, 6)])
    assert result.length < 1.02 * fastga.solve(problem, seed=0).length


@pytest.mark.parametrize("seed", range(4))
def test_open_path_on_a_ring_drops_the_longest_gap(seed):
    rng = np.random.default_rng(seed)
    angles = np.sort(rng.uniform(0, 2 * np.pi, 1000))
    ring = np.c_[np.cos(angles), np.sin(angles)]
    gaps = np.hypot(*(ring - np.roll(ring, 1, axis=0)).T)
    result = fastga.solve(rng.permutation(ring), closed=False, seed=0)
    assert result.length == pytest.approx(gaps.sum() - gaps.max())


@pytest.mark.parametrize("seed", range(4))
def test_a_cycle_is_found_among_few_finite_edges(seed):
    rng, matrix = np.random.default_rng(seed), np.full((300, 300), np.inf)
    planted = rng.permutation(300)
    matrix[planted, np.roll(planted, 1)] = rng.uniform(1, 2, 300)
    matrix[tuple(rng.integers(300, size=(2, 150)))] = rng.uniform(1, 2, 150)
    matrix = np.minimum(matrix, matrix.T)
    assert fastga.solve(matrix=matrix, seed=0).length <= length_of(matrix, planted) + 1e-9


@pytest.mark.parametrize(
    "route", [{}, {"closed": False}, {"closed": False, "start": 3}, {"end": 5}]
)
@pytest.mark.parametrize("skew", [1e-12, 1e-5])
def test_nearly_symmetric_costs_do_as_well_as_symmetric_ones(route, skew):
    rng = np.random.default_rng(0)
    matrix = euclidean_matrix(rng.random((200, 2)))
    result = fastga.solve(matrix=matrix * (1 + skew * rng.random((200, 200))), seed=0, **route)
    assert follows_route(list(result.tour), 200, False, **route)
    assert result.length < 1.0001 * fastga.solve(matrix=matrix, seed=0, **route).length
