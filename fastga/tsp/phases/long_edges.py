"""The long-edge subproblem: a tour's longest edges, with all the paths between them held fixed.

It decides the order of groups. The ends of long edges are seldom candidates of each other, and no
region holds them all, so local search cannot rearrange them.
"""

from functools import partial

import numpy as np

from fastga.jit.threads import Team
from fastga.tsp.engine.arrays import NONE, Nodes
from fastga.tsp.engine.candidates import typical_spread
from fastga.tsp.engine.graph import DIRECTED, Graph, is_dummy, rows_of, tour_cost
from fastga.tsp.engine.groups import edge_excess, find_groups
from fastga.tsp.engine.kdtree import grow, new_tree
from fastga.tsp.engine.patching import first_order
from fastga.tsp.engine.regions import cut_out, put_back
from fastga.tsp.engine.tour import new_tour
from fastga.tsp.params import FEWEST_LONG, LONG_EXCESS, MOST_LONG
from fastga.tsp.phases.eax import Eax
from fastga.tsp.phases.local_search import Descent
from fastga.tsp.phases.protocol import Plan, Workers, run_to_end
from fastga.tsp.reduction.prepare import prepare_graph


class LongEdges(Descent):
    """Solves the subproblem at once, and then descends from the nodes that it changed."""

    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> None:
        tour, places = new_tour(order), _edges_to_free(graph, order)
        ends = np.union1d(order[places], order.take(places + 1, mode="wrap"))
        before = tour.links[ends]
        if len(ends) >= FEWEST_LONG:
            region = cut_out(graph, tour, ends, np.full(len(order), NONE, np.uint32))
            better, gain = _solve(region.graph, region.order, plan, key, workers)
            put_back(graph, tour, [(region, better, gain)])
        super().__init__(graph, tour.order, plan, key, workers)
        self.starts = ends[(tour.links[ends] != before).any(axis=1)]


def _edges_to_free(graph: Graph, order: Nodes) -> np.ndarray:
    """The places of the long edges and half as many more, so that a group can also be split."""
    excess, spread = edge_excess(graph, order), typical_spread(graph)
    long, free = int((excess > LONG_EXCESS * spread).sum()), int(np.isfinite(excess).sum())
    count = min(max(FEWEST_LONG, long + long // 2), MOST_LONG, free // 3) if long > 2 else 0
    least = np.partition(excess, -count - 1)[-count - 1]
    places = np.flatnonzero(excess >= least)
    return places[np.argsort(-excess[places], kind="stable")[:count]]


def _solve(graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> tuple[Nodes, int]:
    """A better order for a subproblem, and its gain. Groups of groups are put in order first."""
    graph = _stand_alone(graph, workers.team)
    cost = partial(tour_cost, graph)
    run = partial(run_to_end, key=key, stopped=workers.stopped, team=workers.team)
    best = min(order, first_order(graph, key), key=cost)
    best = run(Descent, graph, best, plan).order
    if find_groups(graph, best) is not None:
        best = run(LongEdges, graph, best, plan).order
    best = run(Eax, graph, best, plan).order
    return best, cost(order) - cost(best)


def _stand_alone(graph: Graph, team: Team) -> Graph:
    """A small part of a graph, with its own matrix, penalties and candidates."""
    rows, number = rows_of(graph), np.arange(len(graph.mate), dtype=np.int32)
    real = ~is_dummy(graph)
    if len(graph.points):
        tree = new_tree(graph.points[real])
        grow(tree, team)
        return prepare_graph(graph, tree, team)
    exits = entries = number[real]
    if graph.kind == DIRECTED:
        exits = number[graph.city >= 0]
        entries = graph.mate[exits]
        number[exits] = number[entries] = np.arange(len(exits))
    rows = np.minimum(rows, len(graph.matrix) - 1)
    number[~real] = len(exits)
    matrix = graph.matrix[rows[exits, None], rows[entries]]
    city = np.where(graph.city < 0, ~number, number)
    return prepare_graph(graph._replace(matrix=matrix, city=city), None, team)
