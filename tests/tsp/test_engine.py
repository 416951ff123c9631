"""The engine's steps, each against a plain definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE
from fastga.tsp.engine.construct import greedy_order
from fastga.tsp.engine.graph import tour_cost
from fastga.tsp.engine.regions import cut_out, plan_waves
from fastga.tsp.engine.tour import new_tour
from fastga.tsp.params import CANDIDATES, DIRECTIONAL_CANDIDATES
from fastga.tsp.phases import Plan, Regions, Workers, start
from tests.tsp.oracles import assert_is_tour, euclidean_matrix, graph_of

ALONE = Workers(Team(1), bool)
seeds = st.integers(0, 2**32)


@given(seeds, st.integers(14, 300), st.integers(1, 3))
def test_candidates_hold_the_nearest(seed, n, dimensions):
    graph = graph_of(np.random.default_rng(seed).random((n, dimensions)))
    nearest = euclidean_matrix(graph.points).argsort(axis=1)[
        :, 1 : 1 + CANDIDATES - DIRECTIONAL_CANDIDATES
    ]
    assert (nearest[:, :, None] == graph.near[:, None, :]).any(axis=2).all()
    assert (np.diff(graph.near_cost) >= 0).all()
    assert all(len(set(row)) == CANDIDATES for row in graph.near.tolist())


@pytest.mark.parametrize("as_matrix", [False, True])
def test_candidates_lead_out_of_clusters(as_matrix):
    points = np.random.default_rng(0).random((400, 2)) + 1000 * (np.arange(400) % 2)[:, None]
    graph = graph_of(matrix=euclidean_matrix(points)) if as_matrix else graph_of(points)
    cluster = graph.city % 2
    assert set(cluster[(cluster[graph.near] != cluster[:, None]).any(axis=1)]) == {0, 1}


@given(
    seeds,
    st.integers(14, 80),
    st.booleans(),
    st.sampled_from([Plan("descend"), Plan("kicks", kicks=2), Plan("eax", 8)]),
)
def test_phases_keep_one_tour_and_know_its_cost(seed, n, directed, plan):
    rng = np.random.default_rng(seed)
    costs = {"matrix": rng.integers(0, 50, (n, n))} if directed else {"points": rng.random((n, 2))}
    graph = graph_of(**costs, closed=bool(seed % 2), fixed_edges=[(1, 2)])
    order = greedy_order(graph, seed)
    assert_is_tour(graph, order)
    phase = start(graph, order, plan, seed, ALONE)
    while not phase.done:
        phase.step()
        assert_is_tour(graph, phase.best)
        assert phase.lengths[0] == tour_cost(graph, phase.best) <= tour_cost(graph, order)


def test_waves_cover_the_graph_and_do_not_overlap():
    graph = graph_of(np.random.default_rng(2).random((5000, 2)))
    tour = new_tour(greedy_order(graph, 0))
    waves = [np.concatenate(wave) for wave in plan_waves(graph, tour, 16, 2, 64)]
    assert all(len(set(wave)) == len(wave) for wave in waves)
    assert set(np.concatenate(waves)) == set(range(5000))
    region = cut_out(graph, tour, waves[0][:500], np.full(5000, NONE, np.uint32))
    assert_is_tour(region.graph, region.order)


@pytest.mark.parametrize("plan", [Plan("descend"), Plan("eax", 6)])
def test_regions_keep_one_tour_and_its_fixed_edges(plan):
    points = np.random.default_rng(3).random((6000, 2))
    graph = graph_of(points, closed=False, fixed_edges=np.arange(200).reshape(-1, 2))
    order = greedy_order(graph, 0)
    phase = start(graph, order, plan._replace(regions=Regions(100, 2)), 0, ALONE)
    while not phase.done:
        before = phase.lengths[0]
        phase.step()
        assert_is_tour(graph, phase.best)
        assert phase.lengths[0] <= before
    assert phase.lengths[0] < 0.93 * tour_cost(graph, order)
