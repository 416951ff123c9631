"""A bound is never above the optimum, and a proof ends at it, whatever tour it starts from."""

import csv
import itertools
import math

import highspy
import numpy as np
import pytest

import fastga
from benchmarks.tsp.families import instance
from fastga import datasets
from fastga.jit.threads import Team
from fastga.metrics import METRICS, dimensions
from fastga.run import Monitor
from fastga.tsp.bounds import params, separation
from fastga.tsp.bounds.cuts import NO_CUTS, single_sets
from fastga.tsp.bounds.duals import Duals
from fastga.tsp.bounds.lp import Relaxation, Snapshot
from fastga.tsp.bounds.model import Model
from fastga.tsp.bounds.network import new_network
from fastga.tsp.bounds.pricing import NO_LIMIT, Pricer
from fastga.tsp.bounds.proof import Proof
from fastga.tsp.exact import optimal_tour
from fastga.tsp.incumbent import Incumbent
from fastga.tsp.reduction import find_stops, obeys
from tests.tsp.oracles import brute_force, by_milp, public_file, route_along


def prove_from(problem, tour):
    """The incumbent, its bound, and whether that is a proof. No search helps."""
    best = Incumbent(problem, Monitor(threads=1))
    best.offer(np.asarray(tour, np.int32))
    proof = Proof(best, Team(1))
    proof.run(branch=True)
    return best, best.monitor.bound, proof.proved


def assert_proves(problem, tour, optimum):
    best, bound, proved = prove_from(problem, tour)
    assert proved and bound <= optimum and obeys(problem, best.tour)
    if problem.integral or optimum == math.inf:
        assert best.length == bound == optimum
    else:
        size = np.abs(problem.legs(best.tour)).sum()
        assert best.length - bound <= 1.001e-9 * size


def random_costs(kind, n, symmetric, rng):
    whole = rng.integers(1, 100, (n, n)).astype(float)
    matrix = {
        "whole": whole,
        "ties": whole % 3,
        "fractions": rng.random((n, n)),
        "tiny": rng.random((n, n)) * 1e-200,
        "negative": rng.normal(size=(n, n)),
        "forbidden": np.where(rng.random((n, n)) < 0.5, np.inf, whole),
        "large": whole + 1e9,
    }[kind]
    return np.triu(matrix, 1) + np.triu(matrix, 1).T if symmetric else matrix


KINDS = "whole", "ties", "fractions", "tiny", "negative", "forbidden", "large"


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_every_route_option_against_brute_force(kind, symmetric):
    rng = np.random.default_rng(0)
    for closed, pin_start, pin_end, fixed in itertools.product(*[(False, True)] * 3, (0, 2)):
        matrix, tour = random_costs(kind, 6, symmetric, rng), rng.permutation(6)
        route = route_along(tour, rng, closed, pin_start, pin_end, fixed)
        for a, b in route["fixed_edges"]:
            matrix[a, b] = matrix[b, a] = matrix[matrix < np.inf].max()
        problem = fastga.Problem(matrix=matrix, zeros="free", **route)
        assert_proves(problem, tour, brute_force(matrix, **route))


@pytest.mark.parametrize("combs", [True, False], ids=["combs", "branching alone"])
@pytest.mark.parametrize("kind", KINDS)
def test_random_starts_against_dynamic_programming(kind, combs, monkeypatch):
    if not combs:
        monkeypatch.setattr(separation, "find_combs", lambda *arguments: NO_CUTS)
        monkeypatch.setattr(params, "CORE_EDGES", 2)
    rng = np.random.default_rng(combs)
    for symmetric, closed in itertools.product((True, False), (True, True, True, False)):
        matrix = random_costs(kind, 14, symmetric, rng)
        problem = fastga.Problem(matrix=matrix, zeros="free", closed=closed)
        optimum = problem.length(optimal_tour(problem, find_stops(problem)))
        assert_proves(problem, np.arange(14), optimum)


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_against_a_milp(metric):
    points = np.random.default_rng(0).uniform(-12, 12, (18, dimensions(metric) or 3))
    points[:4] = points[4]  # the search would merge these, which rounding makes unsafe
    problem = fastga.Problem(points, metric=metric)
    assert_proves(problem, np.arange(18), by_milp(problem) * (1 + 1e-14 * (not problem.integral)))


@pytest.mark.parametrize("family", ["crane", "disk", "soft_priorities", "set_ups", "floors"])
def test_structured_costs_against_a_milp(family):
    problem = fastga.Problem(matrix=instance(family, 24, 0)["matrix"], zeros="free")
    assert_proves(problem, np.arange(24), by_milp(problem))


@pytest.mark.parametrize("closed", [True, False])
def test_cities_at_one_point_are_one_node_and_all_in_the_tour(closed):
    rng = np.random.default_rng(0)
    points, tour = rng.random((16, 2)).repeat(3, axis=0), rng.permutation(48)
    route = route_along(tour, rng, closed, True, True, 3)
    problem = fastga.Problem(points, **route)
    assert Model(problem, tour).n < 30
    unmerged = fastga.solve(problem.tabulated(), prove=True)
    assert_proves(problem, tour, unmerged.length * (1 + 1e-14))


@pytest.mark.parametrize("metric", METRICS)
def test_pricing_finds_what_a_scan_of_all_edges_finds(metric):
    rng = np.random.default_rng(0)
    points = rng.uniform(-89, 89, (150, dimensions(metric) or 3))
    points[:50] = points[50] + points[:50] / 1e4 * (points[:50] * points[50] < 0)
    problem = fastga.Problem(points, metric=metric, closed=False)
    model = Model(problem, fastga.solve(problem, generations=0, seed=0).tour)
    n, size = model.n, int(np.median(model.tour.cost))
    member = rng.random((12, n)) < rng.random((12, 1))
    bounds = np.append(0, member.sum(axis=1).cumsum())
    cuts = single_sets(bounds, member.nonzero()[1].astype(np.int32))
    duals = Duals(rng.integers(-size, size, n), cuts, rng.integers(-size // 4, size // 4, 12))
    every = model.edges(np.argwhere(np.tri(n, k=-1)))
    a, b = every.ends.T
    reduced = np.full((n, n), NO_LIMIT)
    charges = duals.nodes[a] + duals.nodes[b] + duals.values @ (member[:, a] != member[:, b])
    reduced[a, b] = reduced[b, a] = every.cost - charges
    a, b = model.tour.ends.T
    reduced[a, b] = reduced[b, a] = NO_LIMIT
    offers = Pricer(model).cheapest(duals, new_network(n, model.tour.ends), 4, size, bool)
    assert np.array_equal(offers.reduced, np.sort(reduced)[:, :4].clip(max=size))


def test_an_edge_can_enter_the_lp_at_one_and_is_then_free_to_leave():
    corners = [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)]
    model = Model(fastga.Problem(corners), np.arange(6, dtype=np.int32))
    lp = Relaxation(np.zeros(6, np.int64), Snapshot(model.tour), bool)
    assert lp.solve()
    lp.add_edges(model.edges(np.array([(0, 3), (1, 4)])), at_one=True)
    assert lp.snapshot().basis.col_status[6:] == [highspy.HighsBasisStatus.kUpper] * 2
    assert lp.solve() and lp.x[6] == 0 and lp.x.min() >= 0


def test_an_lp_that_lies_cannot_raise_a_bound(monkeypatch):
    rng, honest = np.random.default_rng(0), Relaxation._translate
    problem = fastga.Problem(rng.integers(1000, size=(60, 2)), metric="EUC_2D")
    result = fastga.solve(problem, prove=True, seed=0)
    for noise in (1e9, 1e12, 1e14, 1e17, 1e30, np.nan):

        def lying(lp, rows, noise=noise):
            return honest(lp, rows + noise * rng.normal(size=len(rows)))

        monkeypatch.setattr(Relaxation, "_translate", lying)
        best, bound, proved = prove_from(problem, np.arange(60))
        assert bound <= result.length and (best.length == result.length or not proved)


@pytest.mark.parametrize("closed", [True, False])
def test_regions_agree_with_the_whole(closed, monkeypatch):
    points = np.random.default_rng(2).integers(10**4, size=(160, 2))
    problem = fastga.Problem(points, metric="EUC_2D", closed=closed, fixed_edges=[(1, 2), (5, 9)])
    subtour, result = fastga.lower_bound(problem), fastga.solve(problem, prove=True, seed=0)
    passes = [params.Pass(60, 10, combs=False)] * 6
    for name, value in (("REGIONS_FROM", 0), ("SUBTOUR_PASSES", passes), ("COMB_REGION", 50)):
        monkeypatch.setattr(params, name, value)
    assert_proves(problem, fastga.solve(problem, generations=0, seed=0).tour, result.length)
    monkeypatch.setattr(params, "WHOLE_NODES", 0)
    assert 0.99 * subtour < fastga.lower_bound(problem) <= subtour


def test_a_graph_with_no_tour_is_proved_to_have_none():
    """The generalised Petersen graph on 22 nodes passes every quick check."""
    matrix, ring = np.full((22, 22), np.inf), np.arange(11)
    for a, b in ((ring, (ring + 1) % 11), (ring, ring + 11), (ring + 11, (ring + 2) % 11 + 11)):
        matrix[a, b] = matrix[b, a] = 1
    with pytest.raises(ValueError, match="no finite tour exists"):
        fastga.solve(matrix=matrix, prove=True)
    with pytest.raises(ValueError, match="no finite tour exists"):
        fastga.lower_bound(matrix=matrix, time_limit=math.inf)


@pytest.mark.parametrize("huge", [1e18, 1e300])
def test_huge_costs_that_no_good_tour_needs_do_not_stop_a_proof(huge):
    rng = np.random.default_rng(0)
    matrix = random_costs("whole", 20, False, rng)
    barred = rng.random((20, 20)) < 0.4
    result = fastga.solve(
        matrix=np.where(barred, huge, matrix), prove=True, method="classic", generations=0, seed=0
    )
    optimum = by_milp(fastga.Problem(matrix=np.where(barred, np.inf, matrix)))
    assert (result.length, result.bound, result.stop_reason) == (optimum, optimum, "optimal")


def test_costs_with_too_many_digits_get_a_bound_and_no_proof():
    small = random_costs("whole", 20, True, np.random.default_rng(0)).astype(np.int64)
    result = fastga.solve(matrix=small + 2**58, prove=True, seed=0)
    assert result.bound <= by_milp(fastga.Problem(matrix=small)).astype(int).item() + 20 * 2**58
    assert result.stop_reason == "converged" and 0 < result.gap < 1e-9


SMALL = "gr48", "pr76", "gr96", "brg180", "d198", "br17", "ft53", "ftv70", "ry48p"


@pytest.mark.parametrize("name", SMALL)
def test_catalogued_optima_are_reached_from_a_descent(name, instances):
    problem = fastga.read(datasets.path(name))
    start = fastga.solve(problem, generations=0, seed=0).tour
    assert_proves(problem, start, datasets.best_length(name))


def test_no_catalogued_optimum_is_below_its_bound():
    """`benchmarks.bounds` checks the larger ones that it is given."""
    instances = public_file("berlin52.tsp").parent
    with (instances / "catalog.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if int(row["cities"]) <= 700]
    for row in filter(lambda row: row["best_length"], rows):
        bound = fastga.lower_bound(instances / row["file"])
        assert 0.8 * float(row["best_length"]) < bound <= float(row["best_length"]), row["name"]
    assert len(rows) > 80


def test_the_default_is_the_subtour_bound(instances):
    assert fastga.lower_bound(datasets.path("pr1002")) == 256_766
