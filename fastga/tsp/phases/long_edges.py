"""The long-edge subproblem: a tour's longest edges, with all the paths between them held fixed.

It decides the order of clusters. The ends of long edges are seldom candidates of each other, and
no region holds them all, so no other phase can rearrange them.
"""

import numpy as np

from fastga.tsp.engine.arrays import NONE, Nodes
from fastga.tsp.engine.candidates import candidate_spread, renew_candidates
from fastga.tsp.engine.graph import Graph, edge_excess, is_dummy
from fastga.tsp.engine.regions import cut_out, put_back
from fastga.tsp.engine.tour import new_tour
from fastga.tsp.params import (
    FEWEST_REGION_NODES,
    LONG_EXCESS,
    LONG_SHARE,
    MOST_LONG,
    RESTART_EXCESS,
)
from fastga.tsp.phases.eax import Eax
from fastga.tsp.phases.local_search import Descent
from fastga.tsp.phases.protocol import Plan, Workers, run_to_end


def _long_edges(graph: Graph, order: Nodes, threshold: float) -> Nodes:
    """Both ends of the longest edges that are not fixed."""
    following, excess = np.roll(order, -1), np.empty(len(order))
    edge_excess(graph, order, excess)
    long = np.flatnonzero(excess > threshold)
    long = long[~(is_dummy(graph, order[long]) | is_dummy(graph, following[long]))]
    long = long[np.argsort(-excess[long], kind="stable")]
    long = long[: min(MOST_LONG, int(LONG_SHARE * len(order)))]
    return np.union1d(order[long], following[long])


class LongEdges(Descent):
    """Solves the subproblem by EAX at once, and then descends from the nodes that it changed."""

    def __init__(self, graph: Graph, order: Nodes, plan: Plan, key: int, workers: Workers) -> None:
        spread = candidate_spread(graph, 1 + len(order) // 2000).mean()
        tour, ends = new_tour(order), _long_edges(graph, order, LONG_EXCESS * spread)
        before = tour.links[ends]
        if len(ends) >= FEWEST_REGION_NODES:
            region = cut_out(graph, tour, ends, np.full(len(order), NONE, np.uint32))
            renew_candidates(region.graph, workers.team)
            solved = run_to_end(Eax, region.graph, region.order, plan, key, team=workers.team)
            put_back(graph, tour, [(region, solved.order, solved.gain)])
        super().__init__(graph, tour.order, plan, key, workers)
        changed = ends[(tour.links[ends] != before).any(axis=1)]
        self.starts = np.union1d(changed, _long_edges(graph, tour.order, RESTART_EXCESS * spread))
