"""Node penalties, against the linear programs whose dual prices they are."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog
from scipy.sparse import coo_array

import fastga
from benchmarks.tsp.families import instance
from fastga.jit.threads import Team
from fastga.tsp.engine.candidates import find_candidates
from fastga.tsp.engine.graph import rows_of
from fastga.tsp.reduction import Reduction, find_stops
from fastga.tsp.reduction.assignment import assign
from tests.tsp.oracles import edges_of, euclidean_matrix, graph_of


def unprepared(matrix):
    problem = fastga.Problem(matrix=matrix)
    return Reduction(problem, find_stops(problem)).graph


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", ["no_wait_shop", "disk", "two_exits", "set_ups", "superstring"])
def test_the_auction_finds_the_cheapest_assignment_and_its_dual_prices(family, seed):
    matrix = instance(family, 60, seed)["matrix"] + np.diag([np.inf] * 60)
    graph, least = (
        assign(unprepared(matrix), bool, bool),
        matrix[linear_sum_assignment(matrix)].sum(),
    )
    arrive, leave = -graph.penalty.reshape(2, 60) / graph.scale
    assert graph.cheapest and sorted(graph.partner[60:]) == list(range(60))
    assert matrix[np.arange(60), graph.partner[60:]].sum() == least
    assert (matrix - leave[:, None] - arrive).min() > -1e-3
    assert leave.sum() + arrive.sum() == pytest.approx(least, rel=1e-3)


def test_the_prices_are_the_least_that_are_optimal():
    matrix = instance("tilted_drill", 30, 0)["matrix"] + np.diag([np.inf] * 30)
    graph = assign(unprepared(matrix), bool, bool)
    floor, successor = (matrix.min(axis=1)[:, None] - matrix).max(axis=0), graph.partner[30:]
    price = floor
    for _ in range(30):  # raise each column until no row prefers it to the one that it has
        paid = matrix[np.arange(30), successor] + price[successor]
        price = np.maximum(price, (paid[:, None] - matrix).max(axis=0))
    assert graph.penalty[:30] / graph.scale == pytest.approx(price, abs=1e-3 * np.ptp(price))


def test_an_auction_that_is_cut_short_does_not_claim_the_cheapest_assignment():
    calls = iter(range(9))
    graph = assign(unprepared(instance("disk", 60, 0)["matrix"]), bool, lambda: next(calls) > 0)
    assert not graph.cheapest


@pytest.mark.parametrize("penalty", [np.inf, 1e6])
def test_potentials_keep_candidates_within_classes_that_must_come_in_order(penalty):
    rng, rank = np.random.default_rng(0), np.arange(300) // 15
    matrix = np.where(rank < rank[:, None], penalty, euclidean_matrix(rng.random((300, 2))) * 1000)
    graph = graph_of(matrix=matrix, closed=False)
    of_node = np.append(rank, -1)[rows_of(graph)]
    assert (of_node[graph.near[:600, :5]] == of_node[:600, None]).mean() > 0.95


def two_matching(matrix):
    """The least cost of giving each node two edges, in fractions."""
    a, b = np.triu_indices(len(matrix), 1)
    ends = coo_array((np.ones(2 * len(a)), (np.r_[a, b], np.tile(np.arange(len(a)), 2))))
    return linprog(matrix[a, b], A_eq=ends, b_eq=np.full(len(matrix), 2), bounds=(0, 1)).fun


def neighbour_bound(matrix, penalty):
    """Half of each node's two cheapest edges: a lower bound, whatever the penalties are."""
    costs = matrix + penalty[:, None] + penalty + np.diag([np.inf] * len(matrix))
    return np.sort(costs, axis=1)[:, :2].sum() / 2 - 2 * penalty.sum()


def test_degree_penalties_raise_the_bound_to_that_of_the_two_matching():
    matrix = np.random.default_rng(0).random((150, 150))
    matrix = matrix + matrix.T
    graph, best = graph_of(matrix=matrix), two_matching(matrix)
    assert neighbour_bound(matrix, np.zeros(150)) < 0.92 * best
    assert 0.98 * best < neighbour_bound(matrix, graph.penalty / graph.scale) <= best * (1 + 1e-9)


def test_degree_penalties_rank_the_edges_of_a_good_tour_higher_in_a_plane():
    matrix = euclidean_matrix(np.random.default_rng(0).random((700, 2)))
    plain, wanted = unprepared(matrix), edges_of(fastga.solve(matrix=matrix, seed=0).tour)
    find_candidates(plain, None, Team(1), bool)

    def among_first_two(graph):
        return sum((b in graph.near[a, :2]) + (a in graph.near[b, :2]) for a, b in wanted)

    assert among_first_two(graph_of(matrix=matrix)) > 1.03 * among_first_two(plain)


def test_service_times_do_not_draw_all_candidates_to_a_few_cities():
    rng = np.random.default_rng(0)
    matrix, service = euclidean_matrix(rng.random((200, 2))), rng.uniform(0, 50, 200)
    graph, nearest = graph_of(matrix=matrix + (service[:, None] + service)), matrix.argsort()[:, 1]
    assert (graph.near == nearest[:, None]).any(axis=1).mean() > 0.95
