"""Node penalties, against the linear programs whose dual prices they are."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment, linprog
from scipy.sparse import coo_array

import fastga
from fastga.jit.threads import Team
from fastga.tsp.engine.candidates import find_candidates
from fastga.tsp.reduction import Reduction, find_stops
from fastga.tsp.reduction.penalties import assignment_penalties
from tests.tsp.oracles import edges_of, euclidean_matrix, graph_of


def unprepared(matrix):
    problem = fastga.Problem(matrix=matrix)
    return Reduction(problem, find_stops(problem)).graph


@pytest.mark.parametrize("seed", range(5))
def test_assignment_penalties_are_optimal_dual_prices(seed):
    rng = np.random.default_rng(seed)
    matrix = rng.integers(0, 1000, (40, 40)) + rng.integers(0, 5000, 40) + np.diag([np.inf] * 40)
    graph = unprepared(matrix)
    arrive, leave = -assignment_penalties(graph, bool).reshape(2, 40) / graph.scale
    assert (matrix - leave[:, None] - arrive).min() > -1e-6
    assert leave.sum() + arrive.sum() == pytest.approx(matrix[linear_sum_assignment(matrix)].sum())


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
    find_candidates(plain, None, 0, Team(1), bool)

    def among_first_two(graph):
        return sum((b in graph.near[a, :2]) + (a in graph.near[b, :2]) for a, b in wanted)

    assert among_first_two(graph_of(matrix=matrix)) > 1.03 * among_first_two(plain)


def test_service_times_do_not_draw_all_candidates_to_a_few_cities():
    rng = np.random.default_rng(0)
    matrix, service = euclidean_matrix(rng.random((200, 2))), rng.uniform(0, 50, 200)
    graph, nearest = graph_of(matrix=matrix + (service[:, None] + service)), matrix.argsort()[:, 1]
    assert (graph.near == nearest[:, None]).any(axis=1).mean() > 0.8
