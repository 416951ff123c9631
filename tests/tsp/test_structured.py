"""Cost matrices with groups, directions and forbidden edges."""

import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import fastga
from benchmarks.tsp.families import FAMILIES, instance, village_points
from benchmarks.tsp.matrix_solvers import optimum
from fastga.jit.threads import Team
from fastga.problem.connectivity import check_connected
from fastga.tsp.engine.eax.subtours import new_subtours
from fastga.tsp.engine.groups import find_groups, link_groups
from fastga.tsp.engine.patching import patch
from fastga.tsp.engine.tour import new_edits, new_tour
from tests.tsp.oracles import (
    assert_is_tour,
    euclidean_matrix,
    follows_route,
    graph_of,
    route_along,
)

seeds = st.integers(0, 2**32)


def solve(family, n, seed=0, closed=True, **options):
    problem = fastga.Problem(**instance(family, n, seed, closed), zeros="free")
    return fastga.solve(problem, seed=0, **options)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_solved_as_well_as_by_a_milp(family, closed):
    result = solve(family, 18, closed=closed)
    matrix = np.pad(result.problem.matrix, (0, int(not result.problem.closed)))
    assert result.length == optimum(matrix, seconds=600)


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_parcels_cost_what_their_addresses_do(seed, closed):
    rng = np.random.default_rng(seed)
    places, parcels = rng.random((25, 2)), rng.permutation(400) % 25
    roads = euclidean_matrix(places) + np.maximum(places[:, 0] - places[:, :1], 0) * (seed % 2)
    alone = fastga.solve(matrix=roads, closed=closed, seed=0).length
    found = fastga.solve(matrix=roads[parcels][:, parcels], closed=closed, seed=0).length
    assert found == pytest.approx(alone)


@pytest.mark.parametrize("seed", range(6))
def test_a_matrix_of_tight_clusters_gives_as_good_a_tour_as_its_points(seed):
    points = village_points(320, np.random.default_rng(seed))
    from_points = fastga.solve(points, seed=0).length
    assert fastga.solve(matrix=euclidean_matrix(points), seed=0).length == pytest.approx(
        from_points, rel=2e-4
    )


@pytest.mark.parametrize("levels", [1, 2])
def test_groups_are_taken_in_their_best_order_and_left_by_their_best_edges(levels):
    """One tour has no cost but the cheapest change into each group. Others come close."""
    rng, job = np.random.default_rng(0), np.arange(360)
    matrix = rng.integers(1, 10, (360, 360))
    matrix[job, np.roll(job, -1)] = 0
    for size, base in [(10, 100), (60, 5000)][:levels]:
        count = 360 // size
        changes = rng.integers(base + 1, 3 * base, (count, count)) * (1 - np.eye(count, dtype=int))
        changes[np.arange(count), np.roll(np.arange(count), -1)] = base
        matrix += changes[job // size][:, job // size]
    shuffled = rng.permutation(360)
    result = fastga.solve(matrix=matrix[shuffled][:, shuffled], seed=0, population=16)
    assert result.length == matrix[job, np.roll(job, -1)].sum()


@pytest.mark.parametrize("family", ["disk", "no_wait_shop", "superstring"])
def test_the_search_ends_early_at_the_assignment_bound(family):
    for seed in range(20):
        matrix = instance(family, 300, seed)["matrix"] + np.diag([np.inf] * 300)
        result = solve(family, 300, seed, generations=0)
        if result.length == matrix[linear_sum_assignment(matrix)].sum():
            assert len(solve(family, 300, seed).history) == len(result.history)
            return
    pytest.fail("no first tour was as short as the cheapest assignment")


@pytest.mark.parametrize("seed", range(6))
def test_a_hidden_ring_is_found(seed):
    assert solve("two_exits", 1000, seed).length < 100 * 1000


@pytest.mark.parametrize("barrier", [np.inf, 1e7])
@pytest.mark.parametrize("adjacent", [False, True])
@pytest.mark.parametrize("classes", [3, 20, 70, 200])
def test_classes_are_served_in_order_from_the_first_tours_on(classes, adjacent, barrier):
    rng = np.random.default_rng(classes)
    rank = rng.permutation(200) % classes
    step = rank - rank[:, None]
    allowed = (step >= 0) & (step <= (1 if adjacent else classes))
    matrix = np.where(allowed, rng.integers(1, 1000, (200, 200)), barrier)
    result = fastga.solve(matrix=matrix, closed=False, seed=0, population=4, generations=1)
    assert (np.diff(rank[result.tour]) >= 0).all()


def test_the_order_that_inf_forces_is_tried_whatever_the_first_tour(monkeypatch):
    def by_number(graph, key):
        ways_in = np.flatnonzero(graph.city < 0).astype(np.uint32)
        return np.c_[ways_in, graph.mate[ways_in]].ravel()

    monkeypatch.setattr("fastga.tsp.reduction.reduce.first_order", by_number)
    rng = np.random.default_rng(0)
    rank = rng.permutation(400) % 50
    allowed = np.isin(rank - rank[:, None], (0, 1))
    matrix = np.where(allowed, rng.integers(1, 1000, (400, 400)), np.inf)
    first = fastga.solve(matrix=matrix, closed=False, seed=0, generations=0).history.best[0]
    assert first < np.inf


def test_a_population_ends_when_most_of_it_ties_with_the_best_tour():
    """Its members differ in the order of the parcels at each address, and would go on doing so."""
    assert len(solve("one_way_addresses", 200, population=64).history) < 25


@given(seeds, st.sampled_from(sorted(FAMILIES)), st.booleans(), st.booleans(), st.integers(0, 9))
def test_groups_keep_the_ends_and_the_fixed_edges(seed, family, closed, pinned, fixed):
    rng = np.random.default_rng(seed)
    matrix = np.minimum(instance(family, 90, seed)["matrix"], 1e8)
    route = route_along(rng.permutation(90), rng, closed, pinned, seed % 3 == 0, fixed)
    problem = fastga.Problem(matrix=matrix, zeros="free", **route)
    result = fastga.solve(problem, seed=0, population=4, generations=3)
    assert follows_route(list(result.tour), 90, problem.symmetric, **route)


def test_a_seed_gives_one_tour_at_any_thread_count_and_across_a_checkpoint(tmp_path):
    whole, options = (
        solve("set_ups", 150, threads=1),
        {"checkpoint": tmp_path / "run", "threads": 3},
    )
    for stop in range(0, len(whole.history), 7):
        solve(
            "set_ups", 150, callback=lambda status, stop=stop: status.generation >= stop, **options
        )
    resumed = solve("set_ups", 150, **options)
    assert np.array_equal(resumed.tour, whole.tour)
    assert np.array_equal(resumed.history.mean, whole.history.mean)


@given(seeds, st.sampled_from(["disk", "two_exits", "random_directed"]), st.floats(0, 5))
def test_a_patched_assignment_is_a_tour(seed, family, walk):
    graph = graph_of(**instance(family, 50, seed, closed=bool(seed % 2)), zeros="free")
    n = len(graph.mate)
    tour = new_tour(np.arange(n))
    assume(patch(graph, tour, new_edits(n), new_subtours(n), walk, np.uint64(seed)))
    assert_is_tour(graph, tour.order)
    assert ((graph.city[tour.order] < 0) != np.roll(graph.city[tour.order] < 0, 1)).all()


def test_groups_are_found_and_linked_by_their_cheapest_edges():
    rng, group = np.random.default_rng(0), np.arange(240) // 20
    changes = rng.integers(100, 1000, (12, 12)) * (1 - np.eye(12))
    matrix = changes[group][:, group] + rng.random((240, 240))
    graph = graph_of(matrix=matrix + matrix.T)
    order = fastga.solve(matrix=matrix + matrix.T, seed=0, population=8).tour.astype(np.uint32)
    found = find_groups(graph, order)
    assert len(set(zip(found, group, strict=True))) == len(set(found)) < 20
    reached = group[link_groups(graph, group.astype(np.int32), Team(1), bool).near]
    assert all(len(set(row)) >= 5 for row in reached.tolist())
    assert (
        find_groups(
            graph_of(matrix=(plane := euclidean_matrix(rng.random((240, 2))))),
            fastga.solve(matrix=plane).tour.astype(np.uint32),
        )
        is None
    )


@given(seeds, st.integers(3, 7), st.booleans())
def test_a_lack_of_successors_is_proved_exactly_when_there_is_one(seed, n, closed):
    rng = np.random.default_rng(seed)
    roads = rng.random((n, n)) < 0.2
    hub = int(rng.integers(n))
    roads[hub] = roads[:, hub] = roads[hub - 1] = roads[:, hub - 1] = True  # all is connected
    np.fill_diagonal(roads, False)
    most = max(roads[range(n), order].sum() for order in itertools.permutations(range(n)))
    problem = fastga.Problem(matrix=np.where(roads, 1, np.inf), closed=closed)
    if most >= n - (not closed):
        check_connected(problem)
    else:
        with pytest.raises(ValueError, match=r"exists: the roads from \[city .* lead to only"):
            check_connected(problem)


def test_a_tour_that_is_neither_found_nor_ruled_out_is_reported_as_such():
    matrix = np.full((19, 19), np.inf)
    matrix[:10, :10] = matrix[9:, 9:] = 1  # city 9 would have to be passed twice
    with pytest.raises(ValueError, match=r"was found .* none is ruled out.* needs 1 of the edges"):
        fastga.solve(matrix=matrix)
